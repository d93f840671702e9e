// spread is the standard deviation of a ranked deme's costs, or NaN if one is
// not finite. It is taken on a scale of 0 to 1, where no square overflows.
INLINE real spread(const deme *d) {
  const real best = cost_at_rank(d, 0) / 2, range = cost_at_rank(d, d->size - 1) / 2 - best;
  real4 part = 0;
  SHARE(who, d->size) {
    const real x = (d->now[CELL(COST, who)] / 2 - best) / (range == 0 ? 1 : range);
    part.xy += (real2)(x, x * x);
  }
  const real2 mean = reduce(d, part).xy / (real)d->size;
  return 2 * fabs(range) * sqrt(fabs(mean.y - mean.x * mean.x));
}

// is_permutation checks that order[rank[i]] == i for every individual. It counts the matches,
// so that it also fails on a driver that cuts loops short.
INLINE bool is_permutation(const deme *d) {
  real4 right = 0;
  SHARE(who, d->size) right.x += d->order[min(d->rank[who], d->size - 1)] == who ? 1 : 0;
  return reduce(d, right).x == (real)d->size;
}

BODY void survey_deme(const deme *RESTRICT_IF_ALONE d, global real *best_so_far, global real *stats, global real *leader, global real *parcel,
                      uint migrants) {
  fitness best_fitness = record_fitness(best_so_far);
  BARRIER();  // Every work-item has read the best-so-far.
  rank(d);
  const bool is_ranked = is_permutation(d);
  update_best_so_far(d, best_so_far, &best_fitness);
  copy_out(d, d->order[0], leader);
  for (uint k = 0; k < migrants; k++) copy_out(d, emigrant(d, k, migrants), parcel + (size_t)k * RECORD);
  const real deviation = spread(d);
  if (ITEM == 0) {
    stats[0] = field_at_rank(d, VIOLATION, 0), stats[1] = cost_at_rank(d, 0);
    stats[2] = field_at_rank(d, VIOLATION, d->size - 1), stats[3] = cost_at_rank(d, d->size - 1);
    stats[4] = best_so_far[GENES], stats[5] = best_so_far[GENES + 1];
    stats[6] = is_ranked ? deviation : -1;
    for (int i = HEADER_EPSILON; i < HEADER; i++) stats[7 + i - HEADER_EPSILON] = d->header[i];
  }
}

// survey writes each deme's statistics for the host (readSurvey in survey.go), and copies
// its leader, and its emigrants to its part of the outbox. It changes no individual. A spread of -1 means that
// the ranks are wrong.
KERNEL survey(DEME_PARAMETERS, global real *all_best_so_far, global real *all_stats, global real *leaders, global real *outbox, uint migrants) {
  OPEN_DEME(d, get_group_id(0));
  survey_deme(&d, all_best_so_far + (size_t)d.number * RECORD, all_stats + d.number * 11, leaders + (size_t)d.number * RECORD,
              outbox + (size_t)d.number * migrants * RECORD, migrants);
}
