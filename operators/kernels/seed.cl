// seed_demes starts each listed deme afresh, with unscored individuals anywhere in
// the bounds. It fills every column, since a lane past `size` computes too.
KERNEL seed_demes(DEME_PARAMETERS, global real2 *memories, global const uint *listed) {
  OPEN_DEME(d, listed[get_group_id(0)]);
  d.next = d.now;
  for (uint at = ITEM * LANES; at < CAPACITY; at += ITEMS * LANES) {
    const dice fresh = dice_of(&d, at + LANE_IDS);
    _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
      vuint words[4];
      roll(words, &fresh, TO_SEED + j);
      put(&d, j, at, anywhere(&d, j, words[0]));
    }
    for (int k = 0; k < TRAITS; k++) put(&d, TRAIT(k), at, (vreal)(FIRST_TRAIT(&d)));
    put(&d, VIOLATION, at, unscored().violation);
    put(&d, COST, at, unscored().cost);
  }
  if (ITEM == 0) memories[d.number] = (real2)0.5f;
}
