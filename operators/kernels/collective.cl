// What the work-items of a deme do together. All of them must make each call.

// Without constraints the costs say it all. An unscored one compares false.
INLINE vmask beats(const deme *d, fitness a, fitness b) { return CONSTRAINED ? outranks(d, a, b) : a.cost < b.cost; }
INLINE vmask matches(const deme *d, fitness a, fitness b) { return CONSTRAINED ? !outranks(d, b, a) : a.cost <= b.cost; }

// ABREAST is how many columns are taken together, in lanes or in a GPU's reads.
#define ABREAST (LANES == 1 ? 8 : LANES)

// Ties go to the lower index, which needs a look at the index only among those abreast.
enum side { BEFORE, BESIDE, AFTER };

INLINE vmask is_ahead(const deme *d, enum side side, fitness rival, vmask is_before, fitness mine) {
  return side == BEFORE ? matches(d, rival, mine) : beats(d, rival, mine) | (side == BESIDE ? matches(d, rival, mine) & is_before : (vmask)0);
}

// count_side counts those that are ahead in a range, which starts at a multiple of ABREAST.
INLINE vuint count_side(const deme *d, enum side side, uint from, uint to, vmask self, fitness mine) {
  vmask ahead = 0;
#if LANES == 1  // A GPU reads four numbers at once, and its comparisons can give 1.0.
  float many = 0;
  UNROLL_A_LITTLE for (; from + 8 <= to; from += 8) {
    SPACE const real4 *fours = (SPACE const real4 *)(d->now + OTHER_CELL(VIOLATION, from));
    real violations[8], costs[8];
    _Pragma("unroll") for (int k = 0; k < 2; k++) vstore4(fours[k], k, violations), vstore4(fours[CAPACITY / 4 + k], k, costs);
    _Pragma("unroll") for (int k = 0; k < 8; k++) many += is_ahead(d, side, (fitness){violations[k], costs[k]}, k < self - (int)from, mine) ? 1.0f : 0.0f;
  }
  ahead = many;
#endif
  _Pragma("nounroll") for (; from < to; from++) ahead += is_ahead(d, side, fitness_of(d, from), (MASK)from < self, mine) & 1;
  return TO(uint, ahead);
}

// count_ahead counts, for the columns from at on, those of a range of columns that rank above each.
INLINE vuint count_ahead(const deme *d, uint at, uint from, uint to) {
  fitness mine = own_fitness(d, at);
  mine.cost = is_unscored(mine) ? (vreal)INFINITY : mine.cost;
  const uint first = at / ABREAST * ABREAST, after = min(first + ABREAST, to);
  const vmask self = TO(MASK, at + LANE_IDS), is_worst = mine.cost == (real)INFINITY;
  vuint ahead = count_side(d, BEFORE, from, first, self, mine) + count_side(d, BESIDE, first, after, self, mine);
  if (ANY(is_worst)) {  // All before it are ahead, the unscored too.
    vmask others = self - (MASK)from;
    _Pragma("nounroll") for (uint other = first; other < after; other++) others += ((MASK)other > self) & beats(d, fitness_of(d, other), mine) & 1;
    ahead = NARROW(is_worst) ? TO(uint, others) : ahead;
  }
  return ahead + count_side(d, AFTER, first + ABREAST, to, self, mine);
}

// rank fills in the deme's rank and order. In the staged layout, the kernels of
// sort.cl have done that already.
INLINE void rank(const deme *d) {
#if !STAGED
  EACH_BLOCK(at, d) {
    STORE(count_ahead(d, at, 0, d->size), d->rank + at);
    for (uint lane = 0; lane < LANES && at + lane < d->size; lane++) d->order[d->rank[at + lane]] = at + lane;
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
