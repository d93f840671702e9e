// What the work-items of a deme do together. All of them must make each call.

INLINE vreal key(fitness f) { return is_unscored(f) ? (vreal)INFINITY : f.cost; }

// count_ahead counts, for the columns from at on, those of a range of columns
// that rank above each. Ties go to the lower index.
INLINE vuint count_ahead(const deme *d, uint at, uint from, uint to) {
  const fitness mine = own_fitness(d, at);
  const vreal self = TO(REAL, TO(int, at + LANE_IDS));
  vmask ahead = 0;
  for (uint other = from; other < to; other++) {
    const fitness rival = fitness_of(d, other);
#if CONSTRAINED
    ahead += (outranks(d, rival, mine) | (!outranks(d, mine, rival) & ((real)other < self))) & 1;
#else  // Then the costs say it all.
    ahead += ((key(rival) < key(mine)) | ((key(rival) == key(mine)) & ((real)other < self))) & 1;
#endif
  }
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

// count_finite is the number of individuals with a finite cost, who rank first;
// or if there is none, of all.
INLINE uint count_finite(const deme *d) {
  real4 part = 0;
  EACH_BLOCK(at, d) part.x += sum_lanes(alive(d, at) & (own(d, COST, at) < (real)INFINITY) ? (vreal)1 : (vreal)0);
  const uint finite = (uint)reduce(d, part).x;
  return finite > 0 ? finite : d->size;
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
