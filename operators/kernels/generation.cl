// record_first_generation saves the best fitness of a search's first generation, and whether
// all were equally fit. Epsilon starts at the violation a fifth of the way down the ranking.
INLINE void record_first_generation(deme *d) {
  const real violation = field_at_rank(d, VIOLATION, d->size / 5);
  d->initial_epsilon = violation < (real)INFINITY ? violation : 0;
  if (ITEM == 0) {
    d->header[HEADER_FIRST_BEST] = field_at_rank(d, VIOLATION, 0), d->header[HEADER_FIRST_BEST + 1] = cost_at_rank(d, 0);
    d->header[HEADER_FLAT] = !ANY(better(fitness_of(d, d->order[0]), fitness_of(d, d->order[d->size - 1])));
  }
}

// begin_generation is the work on a whole deme that comes before breeding.
INLINE deme_plan begin_generation(deme *d, global real *best_so_far, fitness *best_fitness) {
  update_epsilon(d);
  if (RANKED || TEAMS || age(d) == 1) {  // Teams differ in age, and must pass the same barriers.
    rank(d);
    update_best_so_far(d, best_so_far, best_fitness);
    if (age(d) == 1) record_first_generation(d), update_epsilon(d);
  }
  return prepare(d);
}

// save_header stores what begin_generation has changed. Every work-item must have read the
// header by then.
INLINE void save_header(const deme *d) {
  if (ITEM == 0) {
    vstore2(d->memory, 0, d->header + HEADER_MEMORY);
    d->header[HEADER_EPSILON] = d->initial_epsilon;
  }
}

INLINE breeding breeding_at(const deme *d, uint at) {
  return (breeding){.deme = d, .at = at, .self = at + LANE_IDS, .rng = rng_of(d, at + LANE_IDS), .incumbent = own_fitness(d, at)};
}

// place decides whether each child takes its column, and writes the fitness of whoever then
// holds it. An unscored individual is copied unchanged as its own child, and always placed.
// That is how seeds and migrants from other islands are evaluated with only one copy of the
// objective in the program.
INLINE vmask place(const breeding *b, const plan *p, fitness score) {
  const vmask placed = accept(b, p, score) | is_unscored(b->incumbent);
  const fitness kept = select_fitness(placed, score, b->incumbent);
  put_once(b, VIOLATION, kept.violation);
  put_once(b, COST, kept.cost);
  return placed;
}
