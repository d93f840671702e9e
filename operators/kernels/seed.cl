// Every column is filled, since a lane past `size` computes too.
BODY void seed_deme(deme *RESTRICT_IF_ALONE d, global const real *best_so_far, bool near) {
  for (uint at = ITEM * LANES; at < CAPACITY; at += ITEMS * LANES) {
    const rng fresh = rng_of(d, at + LANE_IDS);
    const vreal reach = TO(REAL, approx_exp2(-M_LN10_F / M_LN2_F * (1.0f + 5.0f / d->size * TO(float, min(at + LANE_IDS, (vuint)d->size)))));
    _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
      vuint words[4];
      random_words(words, &fresh, TO_SEED + j);
      const vreal nearby = best_so_far[j] + reach * (uniform(words[0]) - (real)0.5f) * (UPPER(d, j) - LOWER(d, j));
      overwrite(d, j, at, near ? limit(nearby, LOWER(d, j), UPPER(d, j)) : uniform_gene(d, j, words[0]));
    }
    for (int k = 0; k < STRATEGY_PARAMS; k++) overwrite(d, STRATEGY_PARAM(k), at, (vreal)(INITIAL_STRATEGY_PARAM(d)));
    overwrite(d, VIOLATION, at, unscored().violation);
    overwrite(d, COST, at, unscored().cost);
  }
  d->memory = 0.5f;
#ifdef BEGIN
  BEGIN(d, near, (draw_once(d, TO_BEGIN) >> 8) * 0x1p-24f);
#endif
}

// seed_demes restarts demes with unscored individuals. Each entry of the list is a deme, and
// whether to seed it near its best-so-far (at distances from 0.1 to 1e-6 of the range) or
// uniformly within the bounds.
KERNEL seed_demes(DEME_PARAMETERS, global const real *all_best_so_far, global const uint2 *listed) {
  const uint2 entry = listed[get_group_id(0)];
  OPEN_DEME(d, entry.x);
  BARRIER();
  seed_deme(&d, all_best_so_far + (size_t)d.number * RECORD, entry.y);
  close_deme(&d, current);
  SHARE(i, HEADER) d.header[i] = i == HEADER_MEMORY ? d.memory.x : i == HEADER_MEMORY + 1 ? d.memory.y : 0;
}
