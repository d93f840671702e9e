// Ranking and scanning in the staged layout, by the whole device, so that a deme
// may have any size. A work-item takes LANES places of one deme.

#define OPEN_PLACES(d, at)                                             \
  if (get_global_id(0) >= places) return;                              \
  OPEN_DEME(d, (uint)get_global_id(0) / (CAPACITY / LANES));           \
  const uint at = (uint)get_global_id(0) % (CAPACITY / LANES) * LANES; \
  if (at >= d.size) return

// write_ranks records each lane's rank, and enters its individual at that place in a list. It
// skips lanes past the deme's size.
INLINE void write_ranks(const deme *d, uint at, vuint who, vuint place, global uint *list) {
  uint whose[LANES], ranks[LANES];
  STORE(who, whose);
  STORE(place, ranks);
  for (uint lane = 0; lane < min((uint)LANES, d->size - at); lane++) list[ranks[lane]] = whose[lane], d->rank[whose[lane]] = ranks[lane];
}

BODY void sort_places(const deme *RESTRICT_IF_ALONE d, uint at, global uint *list) {
  const uint from = at / RUN * RUN;
  write_ranks(d, at, at + LANE_IDS, from + count_ahead(d, at, from, min(from + RUN, d->size)), list);
}

// sort_runs orders each RUN individuals among themselves. It, and each merge,
// writes into the order or the spare list, as the host says.
GROUP_KERNEL sort_runs(DEME_PARAMETERS, uint use_epsilon, uint into_order, uint places) {
  OPEN_PLACES(d, at);
  if (use_epsilon) update_epsilon(&d);
  sort_places(&d, at, into_order ? d.order : d.spare_list);
}

// An individual finds, by binary search, how many of the other run go before it. Ties go to the
// earlier run.
BODY void merge_places(const deme *RESTRICT_IF_ALONE d, uint at, uint width, bool into_order) {
  global const uint *list = into_order ? d->spare_list : d->order;
  const uint start = at / width * width, other = start ^ width, length = other < d->size ? min(width, d->size - other) : 0;
  const vuint place = min(at + LANE_IDS, (vuint)(d->size - 1)), who = GATHER(vuint, list, place);
  const fitness mine = their_fitness(d, who);
  vuint ahead = 0;
  for (uint step = length > 0 ? width : 0; step > 0; step /= 2) {
    const vuint probe = other - 1 + min(ahead + step, (vuint)length);
    const fitness rival = their_fitness(d, GATHER(vuint, list, probe));
    const vmask goes_first = other < start ? !outranks(d, mine, rival) : outranks(d, rival, mine);
    ahead = NARROW(goes_first) & (ahead + step <= length) ? ahead + step : ahead;
  }
  write_ranks(d, at, who, min(start, other) + (place - start) + ahead, into_order ? d->order : d->spare_list);
}

// merge_runs joins each two ordered runs of a width.
GROUP_KERNEL merge_runs(DEME_PARAMETERS, uint use_epsilon, uint into_order, uint width, uint places) {
  OPEN_PLACES(d, at);
  if (use_epsilon) update_epsilon(&d);
  merge_places(&d, at, width, into_order);
}

// scan_wheels is one step of Hillis and Steele's scan (1986).
GROUP_KERNEL scan_wheels(DEME_PARAMETERS, uint into_wheel, uint reach, uint places) {
  OPEN_PLACES(d, at);
  global uint *from = into_wheel ? d.spare_list : d.wheel, *to = into_wheel ? d.wheel : d.spare_list;
  for (uint i = at; i < min(at + LANES, d.size); i++) to[i] = from[i] + (i >= reach ? from[i - reach] : 0);
}
