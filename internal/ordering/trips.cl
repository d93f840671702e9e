// Iterated 3-opt on a round trip (Lin, 1965; Martin, Otto and Felten, 1991), one trip for each
// work-item. Moves are sought only among near places, and only round the legs that have
// changed (Bentley, 1992). The host defines PLACES, NEIGHBOURS and SYMMETRIC.

#define JOURNAL 256    // reversals that can be taken back
#define KICK_REACH 50  // the longest stretch that a kick moves
#define LOOK 24        // the work of a look from one place, in exchanges of two places

// A gain must be more than rounding could explain.
#if BITS == 64
#define ROUNDING 1e-13
#else
#define ROUNDING 1e-6f
#endif

typedef struct {
  global const real *legs;
  global const uint *nearest;

  ushort order[PLACES], position[PLACES];
  bool backwards;  // the trip runs down the array

  ushort queue[PLACES];  // of the places to look from
  bool is_queued[PLACES];
  uint head, queued;

  ushort journal[JOURNAL][2];  // the reversals since the last kick: where in the array, and how long
  uint reversals;
  real gain;  // since the last kick
  int work;   // that is left
} trip;

INLINE real leg(const trip *t, uint from, uint to) { return t->legs[from * PLACES + to]; }
INLINE uint wrap(uint i) { return i >= PLACES ? i - PLACES : i; }
INLINE uint after(const trip *t, uint place, uint steps) { return t->order[wrap(t->position[place] + (t->backwards ? PLACES - steps : steps))]; }
INLINE uint next(const trip *t, uint place) { return after(t, place, 1); }
INLINE uint previous(const trip *t, uint place) { return after(t, place, PLACES - 1); }

// steps_to counts the legs along the trip from one place to another.
INLINE uint steps_to(const trip *t, uint from, uint to) {
  return t->backwards ? wrap(PLACES + t->position[from] - t->position[to]) : wrap(PLACES + t->position[to] - t->position[from]);
}

INLINE void enqueue(trip *t, uint place) {
  if (t->is_queued[place]) return;
  t->queue[wrap(t->head + t->queued++)] = place;
  t->is_queued[place] = true;
}

INLINE uint dequeue(trip *t) {
  const uint place = t->queue[t->head];
  t->head = wrap(t->head + 1), t->queued--, t->is_queued[place] = false;
  return place;
}

OUTLINE void reverse_array(trip *t, uint first, uint length) {
  uint last = wrap(first + length - 1);
  for (uint n = length / 2; n > 0; n--) {
    const uint a = t->order[first], b = t->order[last];
    t->order[first] = b, t->position[b] = first;
    t->order[last] = a, t->position[a] = last;
    first = wrap(first + 1), last = wrap(last + PLACES - 1);
  }
  t->work -= length / 2;
}

// reverse turns round the stretch from one place to another. If that is most of the trip, it
// turns round the rest and the trip's direction, which comes to the same.
OUTLINE void reverse(trip *t, uint from, uint to) {
  enqueue(t, previous(t, from)), enqueue(t, from), enqueue(t, to), enqueue(t, next(t, to));
  uint first = t->position[t->backwards ? to : from], length = steps_to(t, from, to) + 1;
  if (2 * length > PLACES) first = wrap(first + length), length = PLACES - length, t->backwards = !t->backwards;
  if (length < 2) return;
  reverse_array(t, first, length);
  if (t->reversals < JOURNAL) t->journal[t->reversals][0] = first, t->journal[t->reversals][1] = length;
  t->reversals++;
}

// pays books a move's gain, if it is one. `removed` is the size of the numbers that it was worked out from.
INLINE bool pays(trip *t, real gain, real removed) {
  if (!(gain > ROUNDING * removed)) return false;
  t->gain += gain;
  return true;
}

// In both kinds of move below, the leg from a to b has given way to one from a to c, for `gain`. Then d,
// a neighbour of c, is joined to a place e that is near it, and f, a neighbour of e, is joined to b.

// move_stretch cuts out the stretch from b up to c, and puts it in elsewhere, either way round.
INLINE bool move_stretch(trip *t, uint a, uint b, uint c, real gain) {
  const uint d = previous(t, c), rest = steps_to(t, c, a);
  const real size = fabs(leg(t, a, b)) + fabs(leg(t, d, c));
  gain += leg(t, d, c);
  for (uint k = 0; k < NEIGHBOURS; k++) {
    const uint e = t->nearest[d * NEIGHBOURS + k];
    const real open = gain - leg(t, d, e);
    if (open <= 0) break;
    if (steps_to(t, c, e) > rest) continue;
    uint f = previous(t, e);
    if (e != c && pays(t, open + leg(t, f, e) - leg(t, f, b), size + fabs(leg(t, f, e)))) {
      reverse(t, b, f), reverse(t, f, c), reverse(t, d, b);
      return true;
    }
    f = next(t, e);
    if (SYMMETRIC && e != a && pays(t, open + leg(t, e, f) - leg(t, f, b), size + fabs(leg(t, e, f)))) {
      reverse(t, b, e), reverse(t, e, c);
      return true;
    }
  }
  return false;
}

// turn_stretch reverses the stretch from b to c, and if that alone does not pay, a second one.
INLINE bool turn_stretch(trip *t, uint a, uint b, uint c, real gain) {
  const uint d = next(t, c), turned = steps_to(t, b, c);
  const real size = fabs(leg(t, a, b)) + fabs(leg(t, c, d));
  if (d == a) return false;
  gain += leg(t, c, d);
  if (pays(t, gain - leg(t, d, b), size)) {
    reverse(t, b, c);
    return true;
  }
  for (uint k = 0; k < NEIGHBOURS; k++) {
    const uint e = t->nearest[d * NEIGHBOURS + k];
    const real open = gain - leg(t, d, e);
    if (open <= 0) break;
    const bool is_turned = steps_to(t, b, e) < turned;
    const uint f = is_turned ? next(t, e) : previous(t, e);
    if (e == b || e == c || !pays(t, open + leg(t, e, f) - leg(t, f, b), size + fabs(leg(t, e, f)))) continue;
    reverse(t, b, c);
    reverse(t, is_turned ? e : d, is_turned ? b : f);
    return true;
  }
  return false;
}

// look makes the first move that pays of those that remove the leg after a.
INLINE bool look(trip *t, uint a) {
  const uint b = next(t, a);
  for (uint k = 0; k < NEIGHBOURS; k++) {
    const uint c = t->nearest[a * NEIGHBOURS + k];
    const real gain = leg(t, a, b) - leg(t, a, c);
    if (gain <= 0) break;
    if ((SYMMETRIC && turn_stretch(t, a, b, c, gain)) || move_stretch(t, a, b, c, gain)) return true;
  }
  return false;
}

// improve_next looks from the next place in the queue, both ways if the legs are symmetric.
OUTLINE void improve_next(trip *t) {
  const uint a = dequeue(t);
  t->work -= LOOK;
  _Pragma("nounroll") for (int way = 0; way <= SYMMETRIC; way++) {
    if (look(t, a)) return;
    t->backwards ^= SYMMETRIC;
  }
}

// kick is a double bridge: three short stretches come in the opposite order, each as it was. No 3-opt move undoes that.
OUTLINE void kick(trip *t, const uint words[4]) {
  const uint reach = min(KICK_REACH, (PLACES - 2) / 3), before = below(words[3], PLACES);
  uint first[3], last[3], end = before;
  for (int k = 0; k < 3; k++) {
    first[k] = next(t, end);
    last[k] = end = after(t, first[k], below(words[k], reach));
  }
  const uint beyond = next(t, end);
  t->gain = leg(t, before, first[0]) + leg(t, last[0], first[1]) + leg(t, last[1], first[2]) + leg(t, last[2], beyond) -
            (leg(t, before, first[2]) + leg(t, last[2], first[1]) + leg(t, last[1], first[0]) + leg(t, last[0], beyond));
  reverse(t, first[0], last[2]);
  for (int k = 0; k < 3; k++) reverse(t, last[k], first[k]);
}

// kick_and_descend keeps the outcome unless it is longer.
OUTLINE void kick_and_descend(trip *t, const uint words[4]) {
  const bool backwards = t->backwards;
  t->reversals = 0;
  kick(t, words);
  while (t->queued > 0 && t->reversals + 3 <= JOURNAL) improve_next(t);
  while (t->queued > 0) dequeue(t);
  if (t->gain >= 0) return;
  while (t->reversals-- > 0) reverse_array(t, t->journal[t->reversals][0], t->journal[t->reversals][1]);
  t->backwards = backwards;
}

OUTLINE void shorten(global uint *order, global const real *legs, global const uint *nearest, uint looks, rng random) {
  trip t;
  t.legs = legs, t.nearest = nearest, t.backwards = false, t.head = t.queued = t.reversals = 0, t.gain = 0, t.work = looks * LOOK;
  for (uint i = 0; i < PLACES; i++) t.order[i] = order[i], t.position[order[i]] = i, t.is_queued[i] = false;
  for (uint i = 0; i < PLACES; i++) enqueue(&t, t.order[i]);
  while (t.queued > 0 && t.work > 0) improve_next(&t);
  for (uint kicks = 0; t.work > 0; kicks++) {
    uint words[4];
    random_words(words, &random, kicks);
    kick_and_descend(&t, words);
  }
  for (uint i = 0; i < PLACES; i++) order[i] = t.order[t.backwards ? PLACES - 1 - i : i];
}

// shorten_trips gives each trip so many looks, or their like in reversals.
kernel void shorten_trips(global uint *orders, global const real *legs, global const uint *nearest, uint trips, uint looks, ulong seed, uint slot,
                          ulong generation) {
  const uint who = get_global_id(0);
  if (who < trips) shorten(orders + (size_t)who * PLACES, legs, nearest, looks, (rng){who, seed, generation, slot});
}
