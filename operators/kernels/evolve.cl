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

// evolve takes every deme through `count` generations: variation, evaluation
// and selection in one launch.
KERNEL evolve(DEME_PARAMETERS, global real2 *memories, global real *champions, global const real *restrict data, uint count) {
  OPEN_DEME(d, get_group_id(0));
  global real *champion = champions + (size_t)d.number * RECORD;
  fitness title = champion_fitness(champion);
  d.memory = memories[d.number];
  for (; d.generation < generation + count; d.generation++) {
#if RANKED
    rank(&d);
    crown(&d, champion, &title);
#endif
    const outlook o = prepare(&d);
    EACH_BLOCK(at, &d) breed(&d, &o, at, data);
    SPACE real *written = d.next;
    d.next = d.now, d.now = written;
    BARRIER();
  }
  close_deme(&d, count % 2 ? spare : current);
  if (ITEM == 0) memories[d.number] = d.memory;
}
