BODY void admit_parcel(const deme *RESTRICT_IF_ALONE d, global const real *parcel, uint migrants) {
  rank(d);
  for (uint k = 0; k < migrants; k++) {
    const uint who = displaced(d, k, migrants);
    SHARE(field, RECORD) d->now[CELL(row_of(field), who)] = parcel[k * RECORD + field];
#ifdef ARRIVE
    if (ITEM == 0) ARRIVE(d, who);
#endif
  }
}

// admit puts migrants into the demes first, first + every, and so on. The inbox holds
// `parcels` parcels of `migrants` records each, and deme n takes parcel (n + offset) %
// parcels. A migrant inherits the strategy parameters of the individual that it replaces; an
// unscored one gets new ones in the next generation.
KERNEL admit(DEME_PARAMETERS, global const real *inbox, uint parcels, uint migrants, uint offset, uint first, uint every) {
  OPEN_DEME(d, first + every * (uint)get_group_id(0));
  admit_parcel(&d, inbox + (size_t)((d.number + offset) % parcels) * migrants * RECORD, migrants);
  close_deme(&d, current);
}
