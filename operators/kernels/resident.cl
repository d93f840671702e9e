// The resident layout: a work-group has a deme, and a lane has an individual.

// breed makes, scores and places the children of the columns from at on.
INLINE void breed(const deme *d, const outlook *o, uint at, global const real *data) {
  const birth b = birth_at(d, at);
  const plan p = choose(&b, o);
  vreal child[GENES], values[GENES];
  for (uint first = 0; first < GENES; first += GENES_PER_ROLL) {
    vuint words[4];
    roll(words, &b.dice, TO_VARY + first);
    UNROLL_ON_GPU for (uint k = 0; k < GENES_PER_ROLL; k++) {
      if (first + k < GENES) child[first + k] = gene(&b, &p, first + k, words, k);
    }
  }
  const vmask waiting = is_unscored(b.incumbent);
  if (ANY(waiting)) {
    for (uint j = 0; j < GENES; j++) child[j] = waiting ? own_gene(d, j, at) : child[j];
  }
  const crew alone = {.values = values};
  const vmask placed = place(&b, &p, objective(child, data, &alone));
  for (uint j = 0; j < GENES; j++) put(d, j, at, placed ? child[j] : own_gene(d, j, at));
}

// evolve takes every deme through `count` generations: variation, evaluation
// and selection in one launch.
KERNEL evolve(DEME_PARAMETERS, global real *champions, global const real *restrict data, uint count) {
  OPEN_DEME(d, get_group_id(0));
  global real *champion = champions + (size_t)d.number * RECORD;
  fitness title = champion_fitness(champion);
  for (; d.generation < generation + count; d.generation++) {
    const outlook o = ponder(&d, champion, &title);
    EACH_BLOCK(at, &d) breed(&d, &o, at, data);
    SPACE real *written = d.next;
    d.next = d.now, d.now = written;
    BARRIER();
  }
  close_deme(&d, count % 2 ? spare : current);
  remember(&d);
}
