// A deme, as a work-item sees it. A team of work-items has one deme, and each takes LANES columns
// at a time. In a KERNEL the team is the whole work-group of ITEMS, which on a CPU is just one.
// Only evolve may split a work-group into smaller TEAMS, which then pass every barrier together.

#if ITEMS == 1
#define BARRIER()
#else
#define BARRIER() group_barrier()
#endif

#if LANES == 1 && !STAGED  // Shared loops then run once or twice, and unrolling them only wastes registers.
#define FEW_ITERATIONS _Pragma("nounroll")
#else
#define FEW_ITERATIONS
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// PoCL compiles three copies of whatever is in a kernel. So a kernel only opens its deme and
// calls a BODY, which stays outside it if it needs no barrier and no work-item's index.
#if ITEMS == 1 && GROUP == 1
#define BODY OUTLINE
#define RESTRICT_IF_ALONE restrict
#else
#define BODY INLINE
// Given a restrict deme, NVIDIA's compiler reads its tables through a cache that misses other
// work-items' writes.
#define RESTRICT_IF_ALONE
#endif

// TEAM is the number of work-items that have the deme d, and ITEM this one's place among them.
// They and the loops that use them need a pointer named d.
#if TEAMS
#define TEAM d->team
#define ITEM ((uint)get_local_id(0) & (d->team - 1))
#else
#define TEAM ITEMS
#define ITEM (ITEMS * GROUP == 1 ? 0u : (uint)get_local_id(0))
#endif
#define TEAM_START ((uint)get_local_id(0) - ITEM)

#define SHARE(i, n) FEW_ITERATIONS for (uint i = ITEM; i < (n); i += TEAM)
#define EACH_BLOCK(at, d) FEW_ITERATIONS for (uint at = ITEM * LANES; at < (d)->size; at += TEAM * LANES)

// What random numbers are for, which is part of the generator's counter. The low bits are free
// for the index of a gene or of a repeat.
enum purpose {
  TO_SEED = 0 << 24, TO_CHOOSE = 1 << 24, TO_VARY = 2 << 24, TO_MUTATE = 3 << 24,
  TO_REDRAW = 4 << 24, TO_SEND = 5 << 24, TO_REPLACE = 6 << 24, TO_BEGIN = 7 << 24
};

// scratch is the local memory of a work-group. Each team has its own columns of it.
typedef struct {
#if IN_LOCAL
  real4 table[TABLE / 4];
#endif
  real4 sums[ITEMS];
#if !STAGED
  uint subtotals[ITEMS], lists[3 * CAPACITY];
#endif
} scratch;

// Between launches, deme_state holds each deme's operator's STATE and then a header, padded to a multiple of four.
// The header is the operator's memory (two numbers), the initial epsilon, the best fitness of
// the search's first generation (two), and whether that whole generation was equally fit.
enum { HEADER_MEMORY, HEADER_EPSILON = 2, HEADER_FIRST_BEST, HEADER_FLAT = HEADER_FIRST_BEST + 2, HEADER };

typedef struct {
  uint number, size, team;
  uint top;                       // how many of the best current-to-pbest chooses from
  uint batches;                   // the generations over which CMA-ES samples one population
  uint started;                   // the generation of its last restart
  uint epsilon_generations;       // how long after that epsilon takes to reach 0
  real2 memory;                   // the operator's, from one generation to the next
  real epsilon, initial_epsilon;  // a violation up to epsilon counts as none
  global real *header, *state;
  SPACE real *now;
  NEXT_SPACE real *next;
  RANK_SPACE uint *rank;   // of each individual; 0 is the best
  RANK_SPACE uint *order;  // the individual of each rank
  RANK_SPACE uint *wheel;  // what scan adds up
  global uint *spare_list;
#if COPIES_DONORS
  global const real *donors;  // the genes of `now`, individual by individual
#endif
  uint chunk;  // the first gene of the current chunk; it lets the compiler merge the chunk's reads
  BOUND_SPACE real *bounds;
  constant real *rates;
  local real4 *sums;  // one for each work-item of the team
  local uint *subtotals;
  ulong seed, generation;
  uint slot;
} __attribute__((aligned(32))) deme;  // PoCL 3.1 misaligns each work-item's copy unless the size is a multiple.

// Each gene has a lower bound, an upper bound, and a number of levels: the values of a
// discrete variable, or 0 for a continuous one.
#define BOUND(d, which, j) (d)->bounds[(which) * GENES + (SAME_BOUNDS ? 0 : (j))]
#define LOWER(d, j) BOUND(d, 0, j)
#define UPPER(d, j) BOUND(d, 1, j)
#define LEVELS(d, j) BOUND(d, 2, j)

// Every kernel starts with these parameters, and opens its deme from them.
// `current` and `spare` each hold one table of every deme.
#define DEME_PARAMETERS                                                                          \
  global real *current, global real *spare, global const uint *shapes, global real *deme_state, \
      global uint *lists, BOUND_SPACE real *bounds, constant real *rates, ulong seed, uint slot, ulong generation
#define OPEN_DEME(d, which) OPEN_FOR_TEAM(d, which, ITEMS)
#define OPEN_FOR_TEAM(d, which, items)                                            \
  local scratch shared;                                                           \
  deme d = {.number = (which), .team = (items), .bounds = bounds, .rates = rates, \
            .seed = seed, .generation = generation, .slot = slot};                \
  open_deme(&d, &shared, current, spare, shapes + d.number * SHAPE, deme_state, lists)

enum { SHAPE_SIZE, SHAPE_TOP, SHAPE_BATCHES, SHAPE_STARTED, SHAPE_EPSILON_GENERATIONS, SHAPE };

// COPY_COLUMNS copies each work-item's column of a table. There are no more columns than work-items.
#define COPY_COLUMNS(to, from) \
  if (ITEM < CAPACITY) _Pragma("unroll 16") for (uint row = 0; row <= COST; row++) (to)[CELL(row, ITEM)] = (from)[CELL(row, ITEM)]

INLINE void open_deme(deme *d, local scratch *shared, global real *current, global real *spare, global const uint *shape,
                      global real *deme_state, global uint *lists) {
  d->size = shape[SHAPE_SIZE], d->top = shape[SHAPE_TOP], d->batches = shape[SHAPE_BATCHES];
  d->started = shape[SHAPE_STARTED], d->epsilon_generations = shape[SHAPE_EPSILON_GENERATIONS];
  d->state = deme_state + (size_t)d->number * ((STATE + HEADER + 3) / 4 * 4), d->header = d->state + STATE;
  d->memory = vload2(0, d->header + HEADER_MEMORY), d->initial_epsilon = d->header[HEADER_EPSILON];
  const uint first = TEAMS ? TEAM_START : 0;
  d->sums = shared->sums + first;
#if STAGED
  d->rank = lists + (size_t)d->number * 4 * CAPACITY, d->spare_list = d->rank + 3 * CAPACITY;
#else
  d->rank = shared->lists + first, d->subtotals = shared->subtotals + first;
#endif
  d->order = d->rank + CAPACITY, d->wheel = d->order + CAPACITY;
  const size_t at = (size_t)d->number * TABLE;
#if IN_LOCAL
  d->now = (local real *)shared->table + first;
  COPY_COLUMNS(d->now, current + at);
  BARRIER();
#else
  d->now = current + at, d->next = spare + at;
#endif
}

// close_deme ends a kernel that has changed its deme, whose table belongs in
// `home`: the spare one after an odd number of generations.
INLINE void close_deme(const deme *d, global real *home) {
  BARRIER();
#if IN_LOCAL
  COPY_COLUMNS(home + (size_t)d->number * TABLE, d->now);
#endif
}

INLINE rng rng_of(const deme *d, vuint who) {
  return (rng){.who = d->number * SIZE + who, .seed = d->seed, .generation = d->generation, .slot = d->slot};
}

// draw_once is a random word that is the same for the whole deme.
INLINE uint draw_once(const deme *d, uint purpose) {
  const rng first = rng_of(d, (vuint)0);
  vuint words[4];
  uint lanes[LANES];
  random_words(words, &first, purpose);
  STORE(words[0], lanes);
  return lanes[0];
}

INLINE vmask alive(const deme *d, uint at) { return WIDEN(at + LANE_IDS < d->size); }

// their_gene reads a gene of any columns, own_gene of the columns from at on.
INLINE vreal their_gene(const deme *d, uint j, vuint who) {
#if IN_FOURS
  const real4 four = ((global const real4 *)(d->now + who * WIDE + d->chunk))[j / 4 % 2];
  return j % 4 == 0 ? four.x : j % 4 == 1 ? four.y : j % 4 == 2 ? four.z : four.w;
#elif COPIES_DONORS
  global const real *row = d->donors + j;
  const vuint cells = who * GENES;
  return GATHER(vreal, row, cells);
#else
  SPACE const real *row = d->now + GENE_CELL(j, 0);
  const vuint cells = GENE_COLUMN(who);
  return GATHER(vreal, row, cells);
#endif
}

INLINE vreal own_gene(const deme *d, uint j, uint at) { return LANES == 1 ? their_gene(d, j, (vuint)at) : LOAD(d->now + GENE_CELL(j, at)); }

// own and theirs do the same for the other rows.
INLINE vreal own(const deme *d, uint row, uint at) { return LOAD(d->now + OTHER_CELL(row, at)); }

INLINE vreal theirs(const deme *d, uint row, vuint who) {
  SPACE const real *numbers = d->now + OTHER_CELL(row, 0);
  return GATHER(vreal, numbers, who);
}

// put writes a number into the next generation's table, and overwrite into the current one.
INLINE void put(const deme *d, uint row, uint at, vreal value) { STORE(value, NEXT(d, CELL, row, at)); }
INLINE void overwrite(const deme *d, uint row, uint at, vreal value) { STORE(value, d->now + CELL(row, at)); }

INLINE fitness own_fitness(const deme *d, uint at) { return (fitness){own(d, VIOLATION, at), own(d, COST, at)}; }

INLINE fitness their_fitness(const deme *d, vuint who) {
  return (fitness){theirs(d, VIOLATION, who), theirs(d, COST, who)};
}

// fitness_of has one individual's fitness in every lane.
INLINE fitness fitness_of(const deme *d, uint who) {
  return (fitness){(vreal)d->now[CELL(VIOLATION, who)], (vreal)d->now[CELL(COST, who)]};
}

INLINE uint age(const deme *d) { return (uint)d->generation - d->started; }

// update_epsilon sets this generation's epsilon, which falls to 0 over epsilon_generations.
INLINE void update_epsilon(deme *d) {
  const real left = CONSTRAINED && age(d) < d->epsilon_generations ? 1 - (real)age(d) / d->epsilon_generations : 0;
  d->epsilon = d->initial_epsilon * left * (left * left) * (left * left);
}

// outranks compares like better, but counts a violation up to epsilon as none (Takahama and
// Sakai's epsilon method, 2006). A search can then move along an equality constraint, or cross
// between parts of the feasible region.
INLINE vmask outranks(const deme *d, fitness a, fitness b) {
#if CONSTRAINED
  a.violation = a.violation <= d->epsilon ? (vreal)0 : a.violation;
  b.violation = b.violation <= d->epsilon ? (vreal)0 : b.violation;
#endif
  return better(a, b);
}

INLINE real field_at_rank(const deme *d, uint row, uint rank) { return d->now[CELL(row, d->order[rank])]; }

INLINE real cost_at_rank(const deme *d, uint rank) { return field_at_rank(d, COST, rank); }

INLINE vuint at_rank(const deme *d, vuint rank) { return GATHER(vuint, d->order, rank); }

// among_best is true for the columns whose individuals are among the n best.
INLINE vmask among_best(const deme *d, uint at, uint n) { return WIDEN(LOAD(d->rank + at) < n); }

// A record is one individual outside a table: its genes, violation and cost.
#define RECORD (GENES + 2)
INLINE uint row_of(uint field) { return field < GENES ? field : field + STRATEGY_PARAMS; }

INLINE void copy_out(const deme *d, uint who, global real *record) {
  SHARE(field, RECORD) record[field] = d->now[CELL(row_of(field), who)];
}
