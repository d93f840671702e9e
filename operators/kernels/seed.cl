// How a deme is seeded, as in restarts.go.
enum { ANYWHERE, NEAR_BEST, IN_BOX, FROM_CENTRE };

// Every column is filled, since a lane past `size` computes too.
BODY void seed_deme(deme *RESTRICT_IF_ALONE d, global const real *best_so_far, global const real *box, uint seeding) {
  const bool near = seeding == NEAR_BEST, in_box = seeding >= IN_BOX;
  for (uint at = ITEM * LANES; at < CAPACITY; at += TEAM * LANES) {
    const rng fresh = rng_of(d, at + LANE_IDS);
    const vreal reach = TO(REAL, approx_exp2(-M_LN10_F / M_LN2_F * (1.0f + 5.0f / d->size * TO(float, min(at + LANE_IDS, (vuint)d->size)))));
    _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
      vuint words[4];
      random_words(words, &fresh, TO_SEED + j);
      const vreal nearby = best_so_far[j] + reach * (uniform(words[0]) - (real)0.5f) * (UPPER(d, j) - LOWER(d, j));
      const real from = in_box ? max(LOWER(d, j), CENTRE(box, j) - REACH(box, j)) : LOWER(d, j);
      const real to = in_box ? min(UPPER(d, j), CENTRE(box, j) + REACH(box, j)) : UPPER(d, j);
      vreal x = near ? nearby : from + uniform(words[0]) * (to - from);
      if (seeding == FROM_CENTRE) x = WIDEN(at + LANE_IDS == 0u) ? (vreal)CENTRE(box, j) : x;
      overwrite(d, j, at, limit(x, LOWER(d, j), UPPER(d, j)));
    }
    for (int k = 0; k < STRATEGY_PARAMS; k++) overwrite(d, STRATEGY_PARAM(k), at, (vreal)(INITIAL_STRATEGY_PARAM(d)));
    overwrite(d, VIOLATION, at, unscored().violation);
    overwrite(d, COST, at, unscored().cost);
  }
  d->memory = 0.5f;
#ifdef BEGIN
  BEGIN(d, near, in_box, box, (draw_once(d, TO_BEGIN) >> 8) * 0x1p-24f);
#endif
  SHARE(i, HEADER) d->header[i] = i == HEADER_MEMORY ? d->memory.x : i == HEADER_MEMORY + 1 ? d->memory.y : 0;
}

// seed_demes restarts demes with unscored individuals. Each entry of the list is a deme, and how to seed
// it: uniformly within the bounds or the entry's box, or near its best-so-far (at distances from 0.1 to 1e-6 of the range).
KERNEL seed_demes(DEME_PARAMETERS, global const real *all_best_so_far, global const uint2 *listed,
                  global const real *boxes) {
  const uint2 entry = listed[get_group_id(0)];
  OPEN_DEME(d, entry.x);
  BARRIER();  // Every work-item has read the header.
  seed_deme(&d, all_best_so_far + (size_t)d.number * RECORD, boxes + get_group_id(0) * 2 * GENES, entry.y);
  close_deme(&d, current);
}
