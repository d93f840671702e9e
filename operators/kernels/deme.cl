// A deme, as a work-item sees it. In a KERNEL, a work-group of ITEMS work-items
// has one deme, and each takes LANES columns at a time. On a CPU there is just one.

#if ITEMS == 1
#define BARRIER()
#else
#define BARRIER() meet()
#endif

#if LANES == 1 && !STAGED  // Shared loops then have a turn or two, and unrolling them only takes registers.
#define FEW_TURNS _Pragma("nounroll")
#else
#define FEW_TURNS
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define ITEM ((uint)get_local_id(0))
#define SHARE(i, n) FEW_TURNS for (uint i = ITEM; i < (n); i += ITEMS)
#define EACH_BLOCK(at, d) FEW_TURNS for (uint at = ITEM * LANES; at < (d)->size; at += ITEMS * LANES)

// What a roll of the dice is for. Its low bits count genes or rounds.
enum purpose {
  TO_SEED = 0 << 24, TO_CHOOSE = 1 << 24, TO_VARY = 2 << 24, TO_MUTATE = 3 << 24,
  TO_REDRAW = 4 << 24, TO_SEND = 5 << 24, TO_REPLACE = 6 << 24, TO_BEGIN = 7 << 24
};

// scratch is what the work-items of a deme tell one another.
typedef struct {
#if IN_LOCAL
  real4 table[TABLE / 4];
#endif
  real4 sums[ITEMS];
#if !STAGED
  uint subtotals[ITEMS], lists[3 * CAPACITY];
#endif
} scratch;

// Between launches a deme keeps these notes, and after them its operator's STATE.
enum { NOTE_MEMORY, NOTE_LENIENCY = 2, NOTE_OPENING, NOTE_FLAT = NOTE_OPENING + 2, NOTES };

typedef struct {
  uint number, size;
  uint top;            // how many of the best count as good
  uint born, lenient;  // the generation of its seeding, and the length of its lenient phase
  real2 memory;        // the operator's, from one generation to the next
  real leniency, first_leniency;  // the violation that counts as none
  global real *notes, *state;
  SPACE real *now;
  NEXT_SPACE real *next;
  RANK_SPACE uint *rank;   // of each individual; 0 is the best
  RANK_SPACE uint *order;  // the individual of each rank
  RANK_SPACE uint *wheel;  // what scan adds up
  global uint *spare_list;
  uint stretch;  // the first of the eight genes in hand, which shows a compiler that their reads coincide
  BOUND_SPACE real *bounds;
  constant real *rates;
  local scratch *scratch;
  ulong seed, generation;
  uint slot;
} __attribute__((aligned(32))) deme;  // PoCL 3.1 misaligns each work-item's copy unless the size is a multiple.

// Each gene has a lower bound, an upper one, and a number of levels, which is 0
// unless it counts a variable's values.
#define BOUND(d, which, j) (d)->bounds[(which) * GENES + (SAME_BOUNDS ? 0 : (j))]
#define LOWER(d, j) BOUND(d, 0, j)
#define UPPER(d, j) BOUND(d, 1, j)
#define LEVELS(d, j) BOUND(d, 2, j)

// Every kernel starts with these parameters, and opens its deme from them.
// `current` and `spare` each hold one table of every deme.
#define DEME_PARAMETERS                                                                     \
  global real *current, global real *spare, global const uint4 *shapes, global real *notes, \
      global uint *lists, BOUND_SPACE real *bounds, constant real *rates, ulong seed, uint slot, ulong generation
#define OPEN_DEME(d, which)                                                                 \
  local scratch shared;                                                                     \
  deme d = {.number = (which), .scratch = &shared, .bounds = bounds, .rates = rates,        \
            .seed = seed, .generation = generation, .slot = slot};                          \
  open_deme(&d, current, spare, shapes[d.number], notes, lists)

INLINE void open_deme(deme *d, global real *current, global real *spare, uint4 shape, global real *notes, global uint *lists) {
  d->size = shape.x, d->top = shape.y, d->born = shape.z, d->lenient = shape.w;
  d->notes = notes + (size_t)d->number * (NOTES + STATE), d->state = d->notes + NOTES;
  d->memory = vload2(0, d->notes + NOTE_MEMORY), d->first_leniency = d->notes[NOTE_LENIENCY];
#if STAGED
  d->rank = lists + (size_t)d->number * 4 * CAPACITY, d->spare_list = d->rank + 3 * CAPACITY;
#else
  d->rank = d->scratch->lists;
#endif
  d->order = d->rank + CAPACITY, d->wheel = d->order + CAPACITY;
  const size_t at = (size_t)d->number * TABLE;
#if IN_LOCAL
  d->now = (local real *)d->scratch->table;
  for (uint i = ITEM; i < TABLE / 4; i += ITEMS) d->scratch->table[i] = ((global real4 *)(current + at))[i];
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
  for (uint i = ITEM; i < TABLE / 4; i += ITEMS) ((global real4 *)(home + (size_t)d->number * TABLE))[i] = d->scratch->table[i];
#endif
}

INLINE dice dice_of(const deme *d, vuint who) {
  return (dice){.who = d->number * SIZE + who, .seed = d->seed, .generation = d->generation, .slot = d->slot};
}

// draw_once is a random word that is the same for the whole deme.
INLINE uint draw_once(const deme *d, uint purpose) {
  const dice first = dice_of(d, (vuint)0);
  vuint words[4];
  uint lanes[LANES];
  roll(words, &first, purpose);
  STORE(words[0], lanes);
  return lanes[0];
}

INLINE vmask alive(const deme *d, uint at) { return WIDEN(at + LANE_IDS < d->size); }

// their_gene reads a gene of any columns, own_gene of the columns from at on.
INLINE vreal their_gene(const deme *d, uint j, vuint who) {
#if IN_FOURS
  const real4 four = ((global const real4 *)(d->now + who * WIDE + d->stretch))[j / 4 % 2];
  return j % 4 == 0 ? four.x : j % 4 == 1 ? four.y : j % 4 == 2 ? four.z : four.w;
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

// put writes a number of the next generation, and overwrite one of this.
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

INLINE uint age(const deme *d) { return (uint)d->generation - d->born; }

// relent sets this generation's leniency, which shrinks to nothing.
INLINE void relent(deme *d) {
  const real left = CONSTRAINED && age(d) < d->lenient ? 1 - (real)age(d) / d->lenient : 0;
  d->leniency = d->first_leniency * left * (left * left) * (left * left);
}

// outranks is better, but for the violations that the deme overlooks for now
// (Takahama and Sakai's epsilon method, 2006). A search can then move along an
// equality, or cross between parts of the feasible region.
INLINE vmask outranks(const deme *d, fitness a, fitness b) {
#if CONSTRAINED
  a.violation = a.violation <= d->leniency ? (vreal)0 : a.violation;
  b.violation = b.violation <= d->leniency ? (vreal)0 : b.violation;
#endif
  return better(a, b);
}

INLINE real field_at_rank(const deme *d, uint row, uint rank) { return d->now[CELL(row, d->order[rank])]; }

INLINE real cost_at_rank(const deme *d, uint rank) { return field_at_rank(d, COST, rank); }

INLINE vuint at_rank(const deme *d, vuint rank) { return GATHER(vuint, d->order, rank); }

// among_best holds for those who rank above n.
INLINE vmask among_best(const deme *d, uint at, uint n) { return WIDEN(LOAD(d->rank + at) < n); }

// A record is one individual outside a table: its genes, violation and cost.
#define RECORD (GENES + 2)
INLINE uint row_of(uint field) { return field < GENES ? field : field + TRAITS; }

INLINE void copy_out(const deme *d, uint who, global real *record) {
  SHARE(field, RECORD) record[field] = d->now[CELL(row_of(field), who)];
}
