// Collective operations of the work-items of a deme. All of them must make each call.

// Without constraints only the costs are compared. An unscored cost is NaN, and so compares
// false.
INLINE vmask beats(const deme *d, fitness a, fitness b) { return CONSTRAINED ? outranks(d, a, b) : a.cost < b.cost; }
INLINE vmask matches(const deme *d, fitness a, fitness b) { return CONSTRAINED ? !outranks(d, b, a) : a.cost <= b.cost; }

// BATCH is how many columns are taken together, in lanes or in a GPU's reads.
#define BATCH (LANES == 1 ? 8 : LANES)

// Ties go to the lower index. Indices need comparing only within an individual's own batch
// (BESIDE): in a tie, earlier batches win and later ones lose.
enum side { BEFORE, BESIDE, AFTER };

INLINE vmask is_ahead(const deme *d, enum side side, fitness rival, vmask is_before, fitness mine) {
  return side == BEFORE ? matches(d, rival, mine) : beats(d, rival, mine) | (side == BESIDE ? matches(d, rival, mine) & is_before : (vmask)0);
}

// count_side counts those that are ahead in a range, which starts at a multiple of BATCH.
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
  const uint first = at / BATCH * BATCH, after = min(first + BATCH, to);
  const vmask self = TO(MASK, at + LANE_IDS), is_worst = mine.cost == (real)INFINITY;
  vuint ahead = count_side(d, BEFORE, from, first, self, mine) + count_side(d, BESIDE, first, after, self, mine);
  if (ANY(is_worst)) {  // Everyone with a lower index ranks above the worst fitness, even the unscored.
    vmask others = self - (MASK)from;
    _Pragma("nounroll") for (uint other = first; other < after; other++) others += ((MASK)other > self) & beats(d, fitness_of(d, other), mine) & 1;
    ahead = NARROW(is_worst) ? TO(uint, others) : ahead;
  }
  return ahead + count_side(d, AFTER, first + BATCH, to, self, mine);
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

// reduce returns the sum of every work-item's part. A team's size is a power of two.
INLINE real4 reduce(const deme *d, real4 part) {
  local real4 *sums = d->sums;
  sums[ITEM] = part;
  BARRIER();
  for (uint reach = TEAM / 2; reach > 0; reach /= 2) {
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
// work-item adds up a chunk, and the chunks' totals are scanned in log
// time (Hillis and Steele, 1986). In the staged layout scan_wheels does it, afterwards.
INLINE void scan(const deme *d, uint n) {
#if !STAGED
  local uint *wheel = d->wheel, *subtotals = d->subtotals;
  const uint chunk = (n + TEAM - 1) / TEAM, from = ITEM * chunk, to = min(from + chunk, n);
  BARRIER();
  uint subtotal = 0;
  for (uint i = from; i < to; i++) wheel[i] = subtotal += wheel[i];
  uint through = subtotal;
  for (uint reach = 1; reach < TEAM; reach *= 2) {
    subtotals[ITEM] = through;
    BARRIER();
    if (ITEM >= reach) through += subtotals[ITEM - reach];
    BARRIER();
  }
  for (uint i = from; i < to; i++) wheel[i] += through - subtotal;
  BARRIER();
#endif
}

// A deme's best-so-far is a record of the best individual that it has ever held.
INLINE fitness record_fitness(global const real *best_so_far) {
  return (fitness){(vreal)best_so_far[GENES], (vreal)best_so_far[GENES + 1]};
}

// update_best_so_far replaces the best-so-far if the best of a ranked deme is better.
// best_fitness is each work-item's own copy of its fitness, read before the ranking.
INLINE void update_best_so_far(const deme *d, global real *best_so_far, fitness *best_fitness) {
  const uint best = d->order[0];
  if (ANY(better(fitness_of(d, best), *best_fitness))) {
    *best_fitness = fitness_of(d, best);
    copy_out(d, best, best_so_far);
  }
}
