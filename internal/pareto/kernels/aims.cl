// The selection of auto: a decomposition, as in MOEA/D (Zhang and Li, 2007), beside dominance.
//
// Costs are scaled so that the members span 0 to 1 in each. Each column has an aim, a point t in that
// space, and holds the point y whose excess over it is least. In a sharp epoch the excess is the
// largest of the y[k] - t[k]. In a smooth one it is their log-sum-exp, under which a point that is nearer
// to the front wins even if it lies a little to one side. Both are measured as exponentials:
//
//   the largest, or the sum, of  exp(s y[k]) exp(-s t[k])  =  key[k] weight[k]
//
// So comparing every child with every column takes one multiplication for each objective.
//
// The first columns have a weight for one objective only, and hold the ends of the front. From three objectives on,
// as many more have a weight for all but one. They hold its corners, without which the scale could shrink round a part of it.

// Each scaled cost is raised by this part of the sum of all, so a gain in one that costs 10,000 times as much in another is none.
#define LEAST_TRADE 1e-4f
#define UNFIT 0x1p110f  // the key of a point that breaks a constraint, above any other
#define REVIEW 16       // generations between changes of the scale and the neighbours

INLINE bool is_power_of_two(ulong n) { return (n & (n - 1)) == 0; }

// epsilon is the violation that counts as none (Takahama and Sakai, 2006). It falls to 0 over the first half
// of a life, so that a deme can cross an infeasible region, or spread along an equality.
INLINE real epsilon(const deme *d) {
  if (!CONSTRAINED || d->age >= d->life / 2) return 0;
  return NOTE(d)->first_epsilon * exp2(-48.0f * (uint)d->age / d->life);
}

// The first epsilon is some times the geometric mean of the first generation's violations.
INLINE void choose_epsilon(const deme *d) {
  float logs = 0, count = 0;
  for (uint i = CHILD(0); i < CHILD(SIZE); i++) {
    const float violation = row_of(d, VIOLATION)[i];
    if (violation > 1e-30f && violation < 1e30f) logs += log2(violation), count++;
  }
  NOTE(d)->first_epsilon = count > 0 ? 4 * exp2(logs / count) : 0;
}

INLINE vfloat scaled(const deme *d, uint k, uint at) {
  return TO(float, limit((own(d, COST(k), at) - NOTE(d)->low[k]) * NOTE(d)->per_range[k], -4, 4));
}

// least_part is how much of its first range an objective keeps on the scale. It falls to nothing, but slowly enough for the corners to be
// found. Otherwise an objective in which the early leaders happen to agree would be magnified until no child could afford to differ in it.
INLINE real least_part(const deme *d) {
  const real time = (real)d->age / 256;
  return OBJECTIVES > 2 ? exp2(-10 - time * time) : 0;
}

// rescale fits the scale to the feasible members, or if there is none, to the finite ones.
BODY void rescale(const deme *d) {
  global const real *violations = row_of(d, VIOLATION);
  SHARE(k, OBJECTIVES) {
    global const real *costs = row_of(d, COST(k));
    real low = INFINITY, high = -INFINITY;
    for (uint pass = 0; pass < 2 && low > high; pass++) {
      const real allowed = pass == 0 ? epsilon(d) : (real)MAXFLOAT;
      for (uint i = 0; i < SIZE; i++) {
        if (violations[i] <= allowed) low = min(low, costs[i]), high = max(high, costs[i]);
      }
    }
    if (low > high) low = high = 0;
    const real reach = high / 2 - low / 2, rounding = max(fabs(low) * (real)(BITS == 64 ? 0x1p-44f : 0x1p-20f), (real)LEAST_RANGE);
    if (d->age == 0) NOTE(d)->first_reach[k] = reach;
    NOTE(d)->low[k] = low, NOTE(d)->per_range[k] = (real)0.5f / max(max(reach, rounding), least_part(d) * NOTE(d)->first_reach[k]);
  }
}

// make_keys gives keys to the members, or if first is CHILD(0), to the children.
BODY void make_keys(const deme *d, uint first) {
  const real allowed = epsilon(d);
  EACH_BLOCK(block) {
    const uint at = first + block;
    const vint is_fit = NARROW(own(d, VIOLATION, at) <= allowed);
    vfloat y[OBJECTIVES], raise = 0;
    EACH_OBJECTIVE(k) y[k] = scaled(d, k, at), raise += LEAST_TRADE * y[k];
    EACH_OBJECTIVE(k) {
      const vfloat key = approx_exp2(within(SHARPNESS * (y[k] - 0.5f + raise), -62, 100));
      STORE(is_fit ? key : (vfloat)UNFIT, NOTE(d)->keys[k] + at);
    }
  }
}

BODY void note_places(const deme *d) {
  EACH_BLOCK(at) {
    EACH_OBJECTIVE(k) STORE(scaled(d, k, at), NOTE(d)->places[k] + at);
  }
}

// find_neighbours gives each member, from each eighth of the others, the nearest that differs from it.
BODY void find_neighbours(const deme *d) {
  global notebook *note = NOTE(d);
  EACH_BLOCK(at) {
    vfloat place[OBJECTIVES];
    EACH_OBJECTIVE(k) place[k] = LOAD(note->places[k] + at);
    _Pragma("nounroll") for (uint n = 0; n < NEIGHBOURS; n++) {
      vfloat least = INFINITY;
      vuint nearest = n % SIZE;
      for (uint i = n; i < SIZE; i += NEIGHBOURS) {
        vfloat squares = 0;
        EACH_OBJECTIVE(k) squares += (place[k] - note->places[k][i]) * (place[k] - note->places[k][i]);
        const vint is_nearer = (squares < least) & (squares > 0.0f);
        least = is_nearer ? squares : least, nearest = is_nearer ? (vuint)i : nearest;
      }
      STORE(nearest, note->neighbours[n] + at);
    }
  }
}

// spread_aims gives points of the simplex whose corners are the unit vectors. They follow Roberts's low-discrepancy
// sequence, so any run of columns covers it evenly. They reach a little past its edges, to find those of the front.
INLINE void spread_aims(const deme *d, vuint self, vfloat aim[OBJECTIVES]) {
  const uint strides[] = {STRIDES};
  vfloat left = 1 + OBJECTIVES * MARGIN;
  _Pragma("nounroll") for (uint k = 0; k < OBJECTIVES - 1; k++) {
    const vfloat u = uniform_float(draw_once(d, TO_SHIFT + k) + self * strides[k]);
    const vfloat rest = left * approx_exp2(approx_log2(u) / (float)(OBJECTIVES - 1 - k));
    aim[k] = left - rest - MARGIN, left = rest;
  }
  aim[OBJECTIVES - 1] = left - MARGIN;
}

// take_aim gives the columns new aims. A third are spread over the simplex, and suit a front that comes to a point
// where one objective is worst. A third are mirror images of such aims, for one that does so where it is best.
// The rest lie near members, once those show where the front is, and suit any other shape.
BODY void take_aim(const deme *d) {
  global notebook *note = NOTE(d);
  EACH_BLOCK(at) {
    const vuint self = at + LANE_IDS, kind = self % 3u;
    vuint words[4];
    vfloat aim[OBJECTIVES], lowest = INFINITY;
    spread_aims(d, self, aim);
    draw(words, d, self, TO_AIM);
    const vuint member = below(words[0], SIZE);
    _Pragma("nounroll") for (uint k = 0; k < OBJECTIVES; k++) {
      draw(words, d, self, TO_AIM + 1 + k);
      if (OBJECTIVES > 2) aim[k] = kind == 1u ? 1.0f - aim[k] : aim[k];
      if (d->age > 0) aim[k] = kind == 2u ? GATHER(vfloat, note->places[k], member) + JITTER * normal(words[0]).first : aim[k];
      lowest = aim[k] < lowest ? aim[k] : lowest;
    }
    if (d->age == 0) STORE((vfloat)LARGEST_STEP, note->steps + at);
    _Pragma("nounroll") for (uint k = 0; k < OBJECTIVES; k++) {
      const vfloat weight = approx_exp2(within(SHARPNESS * (lowest - aim[k]), -62, 0));
      const vint counts = self < (uint)OBJECTIVES ? self == k : self != OBJECTIVES + k;
      STORE(self >= (uint)EXTREMES ? weight : counts ? (vfloat)1 : (vfloat)0, note->weights[k] + at);
    }
  }
}

// An open deme takes new aims at the start of each epoch. Epochs double in length, up to LONGEST_EPOCH.
// Any other keeps its aims for life.
#define FIRST_EPOCH 128

INLINE bool starts_epoch(const deme *d) {
  return d->life == 0 && d->age >= FIRST_EPOCH && (d->age % LONGEST_EPOCH == 0 || is_power_of_two(d->age));
}

// A smooth epoch converges sooner, and a sharp one reaches into the dents of a front. Open demes have them in turn.
INLINE bool is_sharp(const deme *d) { return d->life == 0 && d->age > 0 && ((d->age - 1) / LONGEST_EPOCH + d->number / 2) % 2 == 1; }

INLINE vfloat excess(const deme *d, const vfloat weights[OBJECTIVES], uint at, bool sharp) {
  vfloat total = 0;
  EACH_OBJECTIVE(k) {
    const vfloat term = weights[k] * LOAD(NOTE(d)->keys[k] + at);
    total = sharp ? (term > total ? term : total) : total + term;
  }
  return total;
}

// search_children finds those whose excess is below the least so far. sharp must be a constant.
INLINE void search_children(const deme *d, const vfloat weights[OBJECTIVES], vfloat least, vuint *winner, bool sharp) {
  global const notebook *note = NOTE(d);
  vuint best = *winner;
  _Pragma("unroll 2") for (uint i = CHILD(0); i < CHILD(SIZE); i++) {
    vfloat total = weights[0] * note->keys[0][i];
    _Pragma("unroll") for (uint k = 1; k < OBJECTIVES; k++) {
      const vfloat term = weights[k] * note->keys[k][i];
      total = sharp ? (term > total ? term : total) : total + term;
    }
    best = total < least ? (vuint)i : best, least = total < least ? total : least;
  }
  *winner = best;
}

// take_columns copies each winner to its column, from at on. Most are there already.
INLINE void take_columns(const deme *d, uint at, vuint winner) {
  uint winners[LANES], to[LANES], from[LANES], count = 0;
  STORE(winner, winners);
  for (uint lane = 0; lane < LANES; lane++) to[count] = at + lane, from[count] = winners[lane], count += winners[lane] != at + lane;
  if (count > LANES / 4) {
    _Pragma("nounroll") for (uint row = 0; row < ROWS; row++) put(d, row, at, theirs(d, row, winner));
  } else {
    _Pragma("nounroll") for (uint n = 0; n < count; n++) {
      for (uint row = 0; row < ROWS; row++) row_of(d, row)[to[n]] = row_of(d, row)[from[n]];
    }
  }
  _Pragma("nounroll") for (uint n = 0; n < count; n++) {
    EACH_OBJECTIVE(k) NOTE(d)->keys[k][to[n]] = NOTE(d)->keys[k][from[n]];
  }
}

// select_children lets each column's own child take it, and with from_all, any other that suits it better.
// Dominance decides where it can, since it is exact. A member that breaks a constraint yields only to its own child,
// or the first feasible point would take every column; but with new aims it yields to any feasible one.
BODY void select_children(const deme *d, bool from_all, bool is_new_aim) {
  const real allowed = epsilon(d);
  const bool sharp = is_sharp(d), scatters = !is_new_aim && choose_variation(d) == SCATTER;
  EACH_BLOCK(at) {
    const vuint self = at + LANE_IDS;
    vfloat weights[OBJECTIVES];
    vmask some_better = 0, some_worse = 0;
    EACH_OBJECTIVE(k) {
      const vreal old = own(d, COST(k), at), young = own(d, COST(k), CHILD(at));
      weights[k] = LOAD(NOTE(d)->weights[k] + at), some_better |= young < old, some_worse |= young > old;
    }
    const vfloat old = excess(d, weights, at, sharp), young = excess(d, weights, CHILD(at), sharp);
    const vreal violation = own(d, VIOLATION, at), its_violation = own(d, VIOLATION, CHILD(at));
    const vint is_fit = NARROW(violation <= allowed), suits = (NARROW(some_worse) == 0) | (NARROW(some_better) & (young <= old));
    const vint is_taken = is_fit ? NARROW(its_violation <= allowed) & suits : NARROW(its_violation <= violation);
    vuint winner = is_taken ? CHILD(self) : self;
    if (from_all) {
      const vfloat held = is_taken ? young : old, least = is_new_aim ? held : is_fit ? held : (vfloat)0;
      if (sharp) {
        search_children(d, weights, least, &winner, true);
      } else {
        search_children(d, weights, least, &winner, false);
      }
    }
    if (scatters) adapt_steps(d, at, is_taken & NARROW(some_better | (its_violation < violation)));
    take_columns(d, at, winner);
  }
}

BODY void copy_columns(const deme *d, uint to, uint from) {
  EACH_BLOCK(at) {
    _Pragma("nounroll") for (uint row = 0; row < ROWS; row++) put(d, row, to + at, own(d, row, from + at));
  }
}

// In an open deme a good child takes every column that it suits, which is quick. In the others each column
// sees only its own child, until the last quarter of a life, which keeps them from settling early.
//
// No barrier is in a branch: PoCL would compile all that follows once for each way through.
BODY void survive(const deme *d) {
  const bool is_new = d->age == 0, is_review = d->age % REVIEW == 0 || is_power_of_two(d->age), is_new_epoch = starts_epoch(d);
  if (is_new) copy_columns(d, 0, CHILD(0)), take_aim(d);
  if (is_new && ITEM == 0) choose_epsilon(d);
  BARRIER();
  if (is_review) rescale(d);
  BARRIER();
  if (is_review || (CONSTRAINED && d->age <= d->life / 2)) make_keys(d, 0);
  make_keys(d, CHILD(0));
  BARRIER();
  select_children(d, d->age >= d->life / 4 * 3, false);
  if (is_review) note_places(d);
  BARRIER();
  if (is_review) find_neighbours(d);
  // With new aims, the members compete for the columns as if they were the children.
  if (is_new_epoch) take_aim(d), copy_columns(d, CHILD(0), 0), make_keys(d, CHILD(0));
  BARRIER();
  if (is_new_epoch) select_children(d, true, true);
  BARRIER();
}
