// note_opening records how a ranked deme's first generation has turned out. Its
// lenient phase starts from the violation of the best fifth.
INLINE void note_opening(deme *d) {
  const real violation = field_at_rank(d, VIOLATION, d->size / 5);
  d->first_leniency = violation < (real)INFINITY ? violation : 0;
  if (ITEM == 0) {
    d->notes[NOTE_OPENING] = field_at_rank(d, VIOLATION, 0), d->notes[NOTE_OPENING + 1] = cost_at_rank(d, 0);
    d->notes[NOTE_FLAT] = !ANY(better(fitness_of(d, d->order[0]), fitness_of(d, d->order[d->size - 1])));
  }
}

// ponder is what a deme does as a whole before it breeds.
INLINE outlook ponder(deme *d, global real *champion, fitness *title) {
  relent(d);
  if (RANKED || age(d) == 1) {
    rank(d);
    crown(d, champion, title);
    if (age(d) == 1) note_opening(d), relent(d);
  }
  return prepare(d);
}

// remember keeps what pondering has changed, once every work-item has read it.
INLINE void remember(const deme *d) {
  if (ITEM == 0) {
    vstore2(d->memory, 0, d->notes + NOTE_MEMORY);
    d->notes[NOTE_LENIENCY] = d->first_leniency;
  }
}

INLINE birth birth_at(const deme *d, uint at) {
  return (birth){.deme = d, .at = at, .self = at + LANE_IDS, .dice = dice_of(d, at + LANE_IDS), .incumbent = own_fitness(d, at)};
}

// place decides whether each child takes its column, and puts the fitness of
// whoever then holds it. An unscored individual is its own child: that is how
// seeds and migrants from other islands are evaluated, with one copy of the
// objective in the program.
INLINE vmask place(const birth *b, const plan *p, fitness score) {
  const vmask placed = accept(b, p, score) | is_unscored(b->incumbent);
  const fitness kept = either(placed, score, b->incumbent);
  put_once(b, VIOLATION, kept.violation);
  put_once(b, COST, kept.cost);
  return placed;
}
