// A deme, as a work-item sees it. A work-group of ITEMS work-items has one deme, and each takes
// LANES columns at a time. On a CPU there is just one.
//
// A deme is a table, stored row by row, with a column for each individual. Its rows are the genes,
// the costs and the violation. The first CAPACITY columns are for the SIZE members, and as many
// more for their children. table.go must match this.

#define COST(k) (GENES + (k))
#define VIOLATION (GENES + OBJECTIVES)
#define ROWS (VIOLATION + 1)
#define CHILD(at) (CAPACITY + (at))
#define COLUMNS (2 * CAPACITY)
#define PITCH (COLUMNS + 8)  // from one row to the next: at a power of two, all would crowd into a few sets of a cache

// PoCL compiles three copies of whatever is in a kernel, so on a CPU each BODY stays outside it.
// All of a group's work-items call a BODY together. Each has the same columns in every EACH_BLOCK.
#if ITEMS == 1
#define BODY OUTLINE
#define ITEM 0u
#define BARRIER()
#else
#define BODY INLINE
#define ITEM ((uint)get_local_id(0))
#define BARRIER() group_barrier()
#endif

#define SHARE(i, n) _Pragma("nounroll") for (uint i = ITEM; i < (n); i += ITEMS)
#define EACH_BLOCK(at) _Pragma("nounroll") for (uint at = ITEM * LANES; at < SIZE; at += ITEMS * LANES)
#define EACH_OBJECTIVE(k) _Pragma("unroll") for (uint k = 0; k < OBJECTIVES; k++)

// What random numbers are for. The low bits are free for the index of a gene or an objective.
enum purpose { TO_SEED = 0 << 24, TO_PLAN = 1 << 24, TO_CHOOSE = 2 << 24, TO_VARY = 3 << 24, TO_AIM = 4 << 24, TO_SHIFT = 5 << 24 };

typedef struct {
  global real *table;
  global uint *notes;  // what the method keeps for it
  global const real *bounds, *rates;
  ulong seed, generation;
  ulong age;  // generations since it was seeded
  uint life;  // generations from one seeding to the next, or 0 if it is open, and so lives for ever
  uint number, slot;
} __attribute__((aligned(32))) deme;  // PoCL 3.1 misaligns each work-item's copy unless the size is a multiple.

// LEVELS is the number of values of a discrete variable, or 0.
#define LOWER(d, j) (d)->bounds[j]
#define UPPER(d, j) (d)->bounds[GENES + (j)]
#define LEVELS(d, j) (d)->bounds[2 * GENES + (j)]

INLINE global real *row_of(const deme *d, uint row) { return d->table + (size_t)row * PITCH; }

// own reads a row of the columns from at on, and theirs of any columns.
INLINE vreal own(const deme *d, uint row, uint at) { return LOAD(row_of(d, row) + at); }

INLINE vreal theirs(const deme *d, uint row, vuint who) {
  global const real *numbers = row_of(d, row);
  return GATHER(vreal, numbers, who);
}

INLINE void put(const deme *d, uint row, uint at, vreal value) { STORE(value, row_of(d, row) + at); }

// draw gives each of some individuals four random words.
INLINE void draw(vuint words[4], const deme *d, vuint who, uint purpose) {
  const rng stream = {.who = d->number * CAPACITY + who, .seed = d->seed, .generation = d->generation, .slot = d->slot};
  random_words(words, &stream, purpose);
}

// draw_once is a random word that is the same for the whole deme.
INLINE uint draw_once(const deme *d, uint purpose) {
  vuint words[4];
  uint lanes[LANES];
  draw(words, d, (vuint)0, purpose);
  STORE(words[0], lanes);
  return lanes[0];
}

// within is limit for floats, whatever the precision.
INLINE vfloat within(vfloat x, float low, float high) {
  x = x < low ? (vfloat)low : x;
  return x > high ? (vfloat)high : x;
}

// mutated moves gene j by a part of its range. A discrete gene moves by at least a level, and turns back at a bound.
INLINE vreal mutated(const deme *d, uint j, vreal x, vfloat part) {
  const vreal step = TO(REAL, part) * (UPPER(d, j) - LOWER(d, j));
  if (LEVELS(d, j) == 0) return x + step;
  const vreal level = limit(floor(x), 0, LEVELS(d, j) - 1) + (real)0.5f, levels = copysign(floor(fabs(step)) + (real)1, step);
  return (level + levels < (real)0) | (level + levels > LEVELS(d, j)) ? level - levels : level + levels;
}
