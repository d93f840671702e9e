// breed makes, scores and places the children of the columns from at on.
// An unscored individual is its own child: that is how seeds and migrants from
// other islands are evaluated, with one copy of the objective in the program.
INLINE void breed(const deme *d, const outlook *o, uint at, global const real *data) {
  const birth b = {.deme = d, .at = at, .self = at + LANE_IDS, .dice = dice_of(d, at + LANE_IDS),
                   .incumbent = own_fitness(d, at)};
  const plan p = choose(&b, o);
  vreal child[GENES];
  for (uint first = 0; first < GENES; first += GENES_PER_ROLL) {
    vuint words[4];
    roll(words, &b.dice, TO_VARY + first);
    UNROLL_ON_GPU for (uint k = 0; k < GENES_PER_ROLL; k++) {
      if (first + k < GENES) child[first + k] = gene(&b, &p, first + k, words, k);
    }
  }
  const vmask waiting = is_unscored(b.incumbent);
  if (ANY(waiting)) {
    for (uint j = 0; j < GENES; j++) child[j] = waiting ? own(d, j, at) : child[j];
  }

  const fitness score = objective(child, data);

  const vmask placed = accept(&b, &p, score) | waiting;
  for (uint j = 0; j < GENES; j++) put(d, j, at, placed ? child[j] : own(d, j, at));
  const fitness kept = either(placed, score, b.incumbent);
  put(d, VIOLATION, at, kept.violation);
  put(d, COST, at, kept.cost);
}

// open notes how a ranked deme's first generation has turned out, and returns
// the violation that its lenient phase starts from: that of the best fifth.
INLINE real open(const deme *d) {
  const real violation = field_at_rank(d, VIOLATION, d->size / 5), leniency = violation < (real)INFINITY ? violation : 0;
  if (ITEM == 0) {
    d->notes[NOTE_OPENING] = field_at_rank(d, VIOLATION, 0), d->notes[NOTE_OPENING + 1] = cost_at_rank(d, 0);
    d->notes[NOTE_FLAT] = !ANY(better(fitness_of(d, d->scratch->order[0]), fitness_of(d, d->scratch->order[d->size - 1])));
  }
  return leniency;
}

// evolve takes every deme through `count` generations: variation, evaluation
// and selection in one launch.
KERNEL evolve(DEME_PARAMETERS, global real *champions, global const real *restrict data, uint count) {
  OPEN_DEME(d, get_group_id(0));
  global real *champion = champions + (size_t)d.number * RECORD;
  fitness title = champion_fitness(champion);
  const uint born = shapes[d.number].z, lenient = shapes[d.number].w;
  real leniency = d.notes[NOTE_LENIENCY];
  d.memory = vload2(0, d.notes + NOTE_MEMORY);
  for (; d.generation < generation + count; d.generation++) {
    const uint age = (uint)d.generation - born;
#if CONSTRAINED
    const real left = age < lenient ? 1 - (real)age / lenient : 0;
    d.leniency = leniency * left * (left * left) * (left * left);
#endif
    if (RANKED || age == 1) {
      rank(&d);
      crown(&d, champion, &title);
      if (age == 1) leniency = open(&d);
    }
    const outlook o = prepare(&d);
    EACH_BLOCK(at, &d) breed(&d, &o, at, data);
    SPACE real *written = d.next;
    d.next = d.now, d.now = written;
    BARRIER();
  }
  close_deme(&d, count % 2 ? spare : current);
  if (ITEM == 0) {
    vstore2(d.memory, 0, d.notes + NOTE_MEMORY);
    d.notes[NOTE_LENIENCY] = leniency;
  }
}
