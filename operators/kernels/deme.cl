// A deme, as one work-group sees it in the resident layout.
//
// It is a table with a column for each individual, stored row by row, so that
// neighbouring lanes read neighbouring numbers. The rows are the GENES genes,
// the operator's TRAITS, the violation and the cost. There are two such tables:
// a generation reads one and writes the other. Where they fit in local memory
// (IN_LOCAL), a kernel works on copies there.
//
// CAPACITY columns are compiled in; the first `size` are alive. Each of the
// ITEMS work-items takes LANES columns at a time. On a CPU there is just one.

#define TRAIT(k) (GENES + (k))
#define VIOLATION (GENES + TRAITS)
#define COST (VIOLATION + 1)
#define TABLE ((COST + 1) * CAPACITY)

#if IN_LOCAL
#define SPACE local
#else
#define SPACE global
#endif

#if ITEMS == 1
#define BARRIER()
#else
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
#define ITEM ((uint)get_local_id(0))
#define SHARE(i, n) for (uint i = ITEM; i < (n); i += ITEMS)
#define EACH_BLOCK(at, d) for (uint at = ITEM * LANES; at < (d)->size; at += ITEMS * LANES)

// What a roll of the dice is for. Its low bits count genes or rounds.
enum purpose {
  TO_SEED = 0 << 24, TO_CHOOSE = 1 << 24, TO_VARY = 2 << 24, TO_MUTATE = 3 << 24,
  TO_REDRAW = 4 << 24, TO_SEND = 5 << 24, TO_REPLACE = 6 << 24, TO_BEGIN = 7 << 24
};

// scratch is what the work-items of a deme tell one another.
typedef struct {
#if IN_LOCAL
  real tables[2 * TABLE];
#endif
  real4 sums[ITEMS];
  uint subtotals[ITEMS];
  uint rank[CAPACITY];   // of each individual; 0 is the best
  uint order[CAPACITY];  // the individual of each rank
  uint wheel[CAPACITY];  // what scan adds up
} scratch;

// Between launches a deme keeps these notes, and after them its operator's STATE.
enum { NOTE_MEMORY, NOTE_LENIENCY = 2, NOTE_OPENING, NOTE_FLAT = NOTE_OPENING + 2, NOTES };

typedef struct {
  uint number, size;
  uint top;      // how many of the best count as good
  real2 memory;  // the operator's, from one generation to the next
  real leniency;  // the violation that counts as none
  global real *notes, *state;
  SPACE real *now, *next;
  constant real *lower, *upper, *levels, *rates;  // levels is 0 unless a gene counts a variable's values
  local scratch *scratch;
  ulong seed, generation;
  uint slot;
} deme;

// Every kernel starts with these parameters, and opens its deme from them.
// `current` and `spare` each hold one table of every deme. A shape is a size, a
// top, the generation of birth, and the length of the lenient phase.
#define DEME_PARAMETERS                                                                        \
  global real *current, global real *spare, global const uint4 *shapes, global real *notes,    \
      constant real *bounds, constant real *rates, ulong seed, uint slot, ulong generation
#define OPEN_DEME(d, which)                                                                    \
  local scratch shared;                                                                        \
  deme d = {.number = (which), .size = shapes[which].x, .top = shapes[which].y,                \
            .notes = notes + (size_t)(which) * (NOTES + STATE), .scratch = &shared,            \
            .lower = bounds, .upper = bounds + GENES, .levels = bounds + 2 * GENES,            \
            .rates = rates, .seed = seed, .generation = generation, .slot = slot};             \
  open_deme(&d, current, spare)

INLINE void open_deme(deme *d, global real *current, global real *spare) {
  const size_t at = (size_t)d->number * TABLE;
  d->state = d->notes + NOTES;
#if IN_LOCAL
  d->now = d->scratch->tables, d->next = d->now + TABLE;
  SHARE(i, TABLE) d->now[i] = current[at + i];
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
  SHARE(i, TABLE) home[(size_t)d->number * TABLE + i] = d->now[i];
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

// own reads a row for the columns from at on, theirs for any columns.
INLINE vreal own(const deme *d, uint row, uint at) { return LOAD(d->now + row * CAPACITY + at); }

INLINE vreal theirs(const deme *d, uint row, vuint who) {
  SPACE const real *numbers = d->now + row * CAPACITY;
  return GATHER(vreal, numbers, who);
}

INLINE void put(const deme *d, uint row, uint at, vreal value) { STORE(value, d->next + row * CAPACITY + at); }

INLINE fitness own_fitness(const deme *d, uint at) { return (fitness){own(d, VIOLATION, at), own(d, COST, at)}; }

INLINE fitness their_fitness(const deme *d, vuint who) {
  return (fitness){theirs(d, VIOLATION, who), theirs(d, COST, who)};
}

// fitness_of has one individual's fitness in every lane.
INLINE fitness fitness_of(const deme *d, uint who) {
  return (fitness){(vreal)d->now[VIOLATION * CAPACITY + who], (vreal)d->now[COST * CAPACITY + who]};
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

INLINE real field_at_rank(const deme *d, uint row, uint rank) { return d->now[row * CAPACITY + d->scratch->order[rank]]; }

INLINE real cost_at_rank(const deme *d, uint rank) { return field_at_rank(d, COST, rank); }

INLINE vuint at_rank(const deme *d, vuint rank) { return GATHER(vuint, d->scratch->order, rank); }

// among_best holds for those who rank above n.
INLINE vmask among_best(const deme *d, uint at, uint n) { return WIDEN(LOAD(d->scratch->rank + at) < n); }

// A record is one individual outside a table: its genes, violation and cost.
#define RECORD (GENES + 2)
INLINE uint row_of(uint field) { return field < GENES ? field : field + TRAITS; }

INLINE void copy_out(const deme *d, uint who, global real *record) {
  SHARE(field, RECORD) record[field] = d->now[row_of(field) * CAPACITY + who];
}
