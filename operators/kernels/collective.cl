// What the work-items of a deme do together. All of them must make each call.

// Without constraints the costs say it all. An unscored one compares false.
INLINE vmask beats(const deme *d, fitness a, fitness b) { return CONSTRAINED ? outranks(d, a, b) : a.cost < b.cost; }
INLINE vmask matches(const deme *d, fitness a, fitness b) { return CONSTRAINED ? !outranks(d, b, a) : a.cost <= b.cost; }

// ABREAST is how many columns a device takes in step, in lanes or in a warp.
#define ABREAST (LANES == 1 ? 32 : LANES)

// count_ahead counts, for the columns from at on, those of a range of columns
// that rank above each. Ties go to the lower index, which needs a look at the
// index only among those abreast.
INLINE vuint count_ahead(const deme *d, uint at, uint from, uint to) {
  fitness mine = own_fitness(d, at);
  mine.cost = is_unscored(mine) ? (vreal)INFINITY : mine.cost;
  const uint first = at / ABREAST * ABREAST, after = min(first + ABREAST, to);
  const vmask self = TO(MASK, at + LANE_IDS), is_worst = mine.cost == (real)INFINITY;
  vmask ahead = 0;
  UNROLL_BY_EIGHT for (uint other = from; other < first; other++) ahead += matches(d, fitness_of(d, other), mine) & 1;
  UNROLL_BY_EIGHT for (uint other = first; other < after; other++) {
    const fitness rival = fitness_of(d, other);
    ahead += (beats(d, rival, mine) | (matches(d, rival, mine) & ((MASK)other < self))) & 1;
  }
  if (ANY(is_worst)) {  // All before it are ahead, the unscored too.
    ahead = is_worst ? self - (MASK)from : ahead;
    for (uint other = first; other < after; other++) ahead += is_worst & ((MASK)other > self) & beats(d, fitness_of(d, other), mine) & 1;
  }
  UNROLL_BY_EIGHT for (uint other = after; other < to; other++) ahead += beats(d, fitness_of(d, other), mine) & 1;
  return TO(uint, ahead);
}

// rank fills in the deme's rank and order. In the staged layout, the kernels of
// sort.cl have done that already.
INLINE void rank(const deme *d) {
#if !STAGED
  EACH_BLOCK(at, d) {
    STORE(count_ahead(d, at, 0, d->size), d->rank + at);
    for (uint who = at; who < min(at + LANES, d->size); who++) d->order[d->rank[who]] = who;
  }
  BARRIER();
#endif
}

// reduce returns the sum of every work-item's part. ITEMS is a power of two.
INLINE real4 reduce(const deme *d, real4 part) {
  local real4 *sums = d->scratch->sums;
  sums[ITEM] = part;
  BARRIER();
  for (uint reach = ITEMS / 2; reach > 0; reach /= 2) {
    if (ITEM < reach) sums[ITEM] += sums[ITEM + reach];
    BARRIER();
  }
  const real4 sum = sums[0];
  BARRIER();
  return sum;
}

// count_finite is how many of a ranked deme's best `most` have a finite cost;
// or if none has, `most`.
INLINE uint count_finite(const deme *d, uint most) {
  uint finite = 0, beyond = most;
  for (uint probe = most - 1; finite < beyond; probe = (finite + beyond) / 2) {
    if (cost_at_rank(d, probe) < (real)INFINITY) finite = probe + 1;
    else beyond = probe;
  }
  return finite > 0 ? finite : most;
}

// scan turns the first n numbers of the wheel into their running totals. Each
// work-item adds up a stretch, and the stretches' totals are scanned in log
// time (Hillis and Steele, 1986). In the staged layout scan_wheels does it, afterwards.
INLINE void scan(const deme *d, uint n) {
#if !STAGED
  local uint *wheel = d->wheel, *subtotals = d->scratch->subtotals;
  const uint stretch = (n + ITEMS - 1) / ITEMS, from = ITEM * stretch, to = min(from + stretch, n);
  BARRIER();
  uint subtotal = 0;
  for (uint i = from; i < to; i++) wheel[i] = subtotal += wheel[i];
  uint through = subtotal;
  for (uint reach = 1; reach < ITEMS; reach *= 2) {
    subtotals[ITEM] = through;
    BARRIER();
    if (ITEM >= reach) through += subtotals[ITEM - reach];
    BARRIER();
  }
  for (uint i = from; i < to; i++) wheel[i] += through - subtotal;
  BARRIER();
#endif
}

// A deme's champion is the best individual that it has ever held.
INLINE fitness champion_fitness(global const real *champion) {
  return (fitness){(vreal)champion[GENES], (vreal)champion[GENES + 1]};
}

// crown lets the best of a ranked deme challenge the champion, whose fitness
// each work-item has read before the ranking and keeps up to date.
INLINE void crown(const deme *d, global real *champion, fitness *title) {
  const uint leader = d->order[0];
  if (ANY(better(fitness_of(d, leader), *title))) {
    *title = fitness_of(d, leader);
    copy_out(d, leader, champion);
  }
}
