// admit puts migrants into the demes first, first + every, and so on. The
// post holds `parcels` parcels of `migrants` records, and a deme takes the one
// `shift` places on from its own number. A migrant takes over the traits of
// the individual that it replaces; an unscored one then gets a child's.
KERNEL admit(DEME_PARAMETERS, global const real *post, uint parcels, uint migrants, uint shift, uint first, uint every) {
  OPEN_DEME(d, first + every * (uint)get_group_id(0));
  global const real *parcel = post + (size_t)((d.number + shift) % parcels) * migrants * RECORD;
  rank(&d);
  for (uint k = 0; k < migrants; k++) {
    const uint who = displaced(&d, k, migrants);
    SHARE(field, RECORD) d.now[CELL(row_of(field), who)] = parcel[k * RECORD + field];
#ifdef ARRIVE
    if (ITEM == 0) ARRIVE(&d, who);
#endif
  }
  close_deme(&d, current);
}
