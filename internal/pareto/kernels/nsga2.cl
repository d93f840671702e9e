// NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002). The members stand in the order of its crowded comparison.

enum { RATE_CROSSOVER, RATE_ETA, RATE_MUTATION };
#define MUTATION_ETA 20.0f

// method.go must allow for the size of this.
typedef struct {
  real spare[ROWS][CAPACITY];
  uint fronts[COLUMNS], next_fronts[COLUMNS];
  uint ranks[OBJECTIVES][COLUMNS];   // how many of the pool have a lower cost
  uint ties[OBJECTIVES][COLUMNS];    // how many of each rank have a place so far
  uint places[OBJECTIVES][COLUMNS];  // in the order of that cost, with ties in the order of the columns
  uint orders[OBJECTIVES][COLUMNS];  // the column of each place
  float crowding[COLUMNS];
  uint survivors[CAPACITY];
} notebook;

#define NOTE(d) ((global notebook *)(d)->notes)

// x is positive, or 0.
INLINE vfloat power(vfloat x, float exponent) {
  const vfloat bits = exponent * approx_log2(x + 0x1p-100f);
  return approx_exp2(bits > -120.0f ? bits : (vfloat)-120);
}

// cross is simulated binary crossover within bounds. It gives the lower or the upper of the two children.
INLINE vreal cross(const deme *d, uint j, vreal mother, vreal father, vfloat u, vmask is_upper) {
  const float order = (float)d->rates[RATE_ETA] + 1;
  const vreal low = mother < father ? mother : father, high = mother < father ? father : mother, gap = high - low;
  const vreal room = is_upper ? UPPER(d, j) - high : low - LOWER(d, j);
  const vfloat inverse_beta = TO(float, gap > (real)0 ? gap / (gap + (real)2 * room) : (vreal)0);
  const vfloat drawn = u * (2.0f - power(inverse_beta, order));
  const vreal reach = TO(REAL, power(drawn <= 1.0f ? drawn : 1.0f / (2.0f - drawn), 1 / order)) * gap / (real)2;
  return low + gap / (real)2 + (is_upper ? reach : -reach);
}

// polynomial_step is a part of the range, which keeps the gene within it.
INLINE vfloat polynomial_step(const deme *d, uint j, vreal x, vuint word) {
  const vint is_down = AS(int, word) < 0;
  const vreal behind = WIDEN(is_down) ? UPPER(d, j) - x : x - LOWER(d, j);
  const vfloat u = uniform_float(word << 1), part = TO(float, behind > (real)0 ? behind / (UPPER(d, j) - LOWER(d, j)) : (vreal)0);
  return flip(1.0f - power(u + (1.0f - u) * power(part, MUTATION_ETA + 1), 1 / (MUTATION_ETA + 1)), word);
}

// Two neighbouring columns draw the same numbers, and get the two children of one pair of parents.
INLINE void breed(const deme *d, uint at, vreal child[GENES]) {
  const vuint self = at + LANE_IDS, pair = self & ~1u;
  const vint is_second = self != pair;
  vuint words[4];
  draw(words, d, pair, TO_CHOOSE);
  const vuint first = min(below(words[0], SIZE), below(words[1], SIZE)), second = min(below(words[2], SIZE), below(words[3], SIZE));
  const vuint mother = is_second ? second : first, father = is_second ? first : second;
  draw(words, d, pair, TO_CHOOSE + 1);
  const vint crosses = bernoulli(words[0], d->rates[RATE_CROSSOVER]);
  _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
    draw(words, d, pair, TO_VARY + j);
    vreal x = theirs(d, j, mother);
    const vreal crossed = cross(d, j, x, theirs(d, j, father), uniform_float(words[0]), WIDEN(((words[0] ^ self) & 1u) != 0u));
    x = limit(WIDEN(crosses & ((words[0] & 2u) != 0u)) ? crossed : x, LOWER(d, j), UPPER(d, j));
    const vint mutates = bernoulli(is_second ? words[1] : words[2], d->rates[RATE_MUTATION]);
    if (ANY(mutates)) x = WIDEN(mutates) ? mutated(d, j, x, polynomial_step(d, j, x, is_second ? words[3] << 16 | words[3] >> 16 : words[3])) : x;
    child[j] = limit(x, LOWER(d, j), UPPER(d, j));
  }
}

// The pool is the members and the children. POOLED is the column of its nth.
#define POOL (2 * SIZE)
#define POOLED(n) ((n) < SIZE ? (n) : CHILD((n) - SIZE))
#define EACH_POOLED(i) for (uint part = 0; part < COLUMNS; part += CAPACITY) for (uint i = part; i < part + SIZE; i++)
#define EACH_POOLED_BLOCK(at) _Pragma("nounroll") for (uint part_of_##at = 0; part_of_##at < COLUMNS; part_of_##at += CAPACITY) \
  _Pragma("nounroll") for (uint at = part_of_##at + ITEM * LANES; at < part_of_##at + SIZE; at += ITEMS * LANES)

// A comparison of vectors gives -1 where it holds, and one of scalars 1.
#define HOLDS (LANES == 1 ? 1 : -1)

// count_below counts the numbers of the pool in a row that are less than those of the columns from at on.
INLINE vuint count_below(const deme *d, uint row, uint at) {
  global const real *numbers = row_of(d, row);
  const vreal mine = LOAD(numbers + at);
  vmask count = 0;
  EACH_POOLED(i) count += numbers[i] < mine;
  return AS(uint, NARROW(count) * HOLDS);
}

// A feasible point's front is UNSORTED until sort_fronts reaches it. The others follow, in the order of their violations.
#define UNSORTED ((uint)POOL)

BODY void sort_by_costs(const deme *d) {
  global notebook *note = NOTE(d);
  EACH_POOLED_BLOCK(at) {
    _Pragma("nounroll") for (uint k = 0; k < OBJECTIVES; k++) STORE(count_below(d, COST(k), at), note->ranks[k] + at);
    const vint is_feasible = NARROW(own(d, VIOLATION, at) == (real)0);
    vuint front = UNSORTED;
    if (ANY(is_feasible == 0)) front = is_feasible ? front : UNSORTED + 1u + count_below(d, VIOLATION, at);
    STORE(front, note->fronts + at);
  }
  BARRIER();
  SHARE(k, OBJECTIVES) {
    for (uint rank = 0; rank < POOL; rank++) note->ties[k][rank] = 0;
    EACH_POOLED(i) {
      const uint rank = note->ranks[k][i], place = rank + note->ties[k][rank]++;
      note->orders[k][place] = i, note->places[k][i] = place;
    }
  }
  BARRIER();
}

// sort_fronts peels off fronts until they hold SIZE points. Every work-item counts them, so all stop together.
BODY void sort_fronts(const deme *d) {
  global notebook *note = NOTE(d);
  for (uint front = 0;; front++) {
    uint sorted = 0, left = 0;
    EACH_POOLED(i) sorted += note->fronts[i] < UNSORTED, left += note->fronts[i] == UNSORTED;
    if (sorted >= SIZE || left == 0) break;
    EACH_POOLED_BLOCK(at) {
      vint ranks[OBJECTIVES], is_dominated = 0;
      EACH_OBJECTIVE(k) ranks[k] = AS(int, LOAD(note->ranks[k] + at));
      EACH_POOLED(i) {
        if (note->fronts[i] != UNSORTED) continue;
        vint leads = 0;  // negative if any is, and 0 if all are
        EACH_OBJECTIVE(k) leads |= ranks[k] - (int)note->ranks[k][i];
        is_dominated |= leads > 0;
      }
      const vuint old = LOAD(note->fronts + at);
      STORE((old == UNSORTED) & (is_dominated == 0) ? (vuint)front : old, note->next_fronts + at);
    }
    BARRIER();
    SHARE(n, POOL) note->fronts[POOLED(n)] = note->next_fronts[POOLED(n)];
    BARRIER();
  }
  BARRIER();
}

// next_in_front is the first column of a front in the order of a cost, from a place on, by steps of 1 or -1. It is COLUMNS if there is none.
INLINE uint next_in_front(global const notebook *note, uint k, uint front, uint place, int step) {
  for (; place < POOL; place += step) {
    if (note->fronts[note->orders[k][place]] == front) return note->orders[k][place];
  }
  return COLUMNS;
}

// A point's crowding distance adds up the gaps between its neighbours in its front, as parts of that front's range.
// It is infinite at the ends, and 0 outside the fronts that were sorted.
BODY void measure_crowding(const deme *d) {
  global notebook *note = NOTE(d);
  SHARE(n, POOL) {
    const uint i = POOLED(n), front = note->fronts[i];
    float distance = 0;
    _Pragma("nounroll") for (uint k = 0; k < OBJECTIVES && front < UNSORTED; k++) {
      global const real *costs = row_of(d, COST(k));
      const uint place = note->places[k][i], before = next_in_front(note, k, front, place - 1, -1), after = next_in_front(note, k, front, place + 1, 1);
      if (before == COLUMNS || after == COLUMNS) {
        distance = INFINITY;
        break;
      }
      const real range = costs[next_in_front(note, k, front, POOL - 1, -1)] / 2 - costs[next_in_front(note, k, front, 0, 1)] / 2;
      if (range > 0) distance += (float)((costs[after] / 2 - costs[before] / 2) / range);
    }
    note->crowding[i] = distance;
  }
  BARRIER();
}

// keep_best makes the first SIZE of the pool the members: by front, then by crowding distance, and then the youngest.
BODY void keep_best(const deme *d) {
  global notebook *note = NOTE(d);
  EACH_POOLED_BLOCK(at) {
    const vint self = AS(int, at + LANE_IDS), front = AS(int, LOAD(note->fronts + at));
    const vfloat distance = LOAD(note->crowding + at);
    vint ahead = 0;
    EACH_POOLED(i) {
      const vint is_roomier = (note->crowding[i] > distance) | ((note->crowding[i] == distance) & ((int)i > self));
      ahead += ((int)note->fronts[i] < front) | (((int)note->fronts[i] == front) & is_roomier);
    }
    int places[LANES];
    STORE(ahead * HOLDS, places);
    for (uint lane = 0; lane < LANES; lane++) {
      if ((at + lane) % CAPACITY < SIZE && places[lane] < SIZE) note->survivors[places[lane]] = at + lane;
    }
  }
  BARRIER();
  EACH_BLOCK(at) {
    const vuint survivors = LOAD(note->survivors + at);
    _Pragma("nounroll") for (uint row = 0; row < ROWS; row++) STORE(theirs(d, row, survivors), note->spare[row] + at);
  }
  BARRIER();
  EACH_BLOCK(at) {
    _Pragma("nounroll") for (uint row = 0; row < ROWS; row++) put(d, row, at, LOAD(note->spare[row] + at));
  }
  BARRIER();
}

// The members of a new deme are the worst possible, and so all yield.
BODY void survive(const deme *d) {
  sort_by_costs(d);
  sort_fronts(d);
  measure_crowding(d);
  keep_best(d);
}
