// The kernels. A method, in vary.cl and aims.cl or in nsga2.cl, defines
//
//   breed(deme *, at, child)  the genes of the children of the columns from at on, within their bounds
//   survive(deme *)           a BODY that picks the next members, and ends with a barrier. At the age of 0 there are only children.

INLINE void seed_genes(const deme *d, uint at, vreal child[GENES]) {
  vuint words[4];
  _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
    if (j % 4 == 0) draw(words, d, at + LANE_IDS, TO_SEED + j);
    child[j] = limit(LOWER(d, j) + uniform(words[j % 4]) * (UPPER(d, j) - LOWER(d, j)), LOWER(d, j), UPPER(d, j));
  }
}

// Guests take the places of some children: migrants the first columns, and visitors from another deme the last.
// Their genes are there already.
BODY void make_children(const deme *d, global const real *data, uint migrants, uint visitors) {
  EACH_BLOCK(at) {
    vreal child[GENES], values[GENES], costs[OBJECTIVES];
    if (d->age == 0) {
      seed_genes(d, at, child);
    } else {
      breed(d, at, child);
    }
    if (migrants + visitors > 0) {
      const vuint self = at + LANE_IDS;
      const vmask is_guest = WIDEN((self < migrants) | ((self >= SIZE - visitors) & (self < (uint)SIZE)));
      _Pragma("nounroll") for (uint j = 0; j < GENES; j++) child[j] = is_guest ? own(d, j, CHILD(at)) : child[j];
    }
    for (uint j = 0; j < GENES; j++) put(d, j, CHILD(at), child[j]);
    const subgroup alone = {.values = values};
    put(d, VIOLATION, CHILD(at), objectives(child, data, &alone, costs));
    EACH_OBJECTIVE(k) put(d, COST(k), CHILD(at), costs[k]);
  }
  BARRIER();
}

// evolve takes every deme through `count` generations. Every stride-th is open: those share out the migrants,
// and each has so many visitors, for the first generation. The others live for 1, 4 or 16 times the shortest life.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void evolve(
    global real *tables, global uint *notes, global const real *bounds, global const real *rates, global const real *data,
    ulong seed, uint slot, ulong generation, ulong born, uint count, uint stride, uint shortest_life, uint migrants, uint visitors) {
  const uint number = get_group_id(0), before = number / stride * SIZE, is_open = number % stride == 0;
  deme d = {.table = tables + (size_t)number * ROWS * PITCH, .notes = notes + (size_t)number * NOTES, .bounds = bounds, .rates = rates,
            .seed = seed, .life = is_open ? 0 : shortest_life << 2 * (number / stride % 3), .number = number, .slot = slot};
  const uint my_migrants = min(max(migrants, before) - before, (uint)SIZE);
  for (uint i = 0; i < count; i++) {
    const uint has_guests = is_open && i == 0;
    d.generation = generation + i, d.age = is_open ? d.generation - born : (d.generation - born) % d.life;
    make_children(&d, data, has_guests * my_migrants, has_guests * visitors);
    survive(&d);
  }
}

// visit gives each open deme its visitors: members of the deme that is offset places further on, from its column `first` on.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void visit(global real *tables, uint demes, uint stride, uint offset, uint first, uint visitors) {
  const uint number = get_group_id(0) * stride;
  global real *to = tables + (size_t)number * ROWS * PITCH + CHILD(SIZE - visitors);
  global const real *from = tables + (size_t)((number + offset) % demes) * ROWS * PITCH;
  _Pragma("nounroll") for (size_t j = 0; j < GENES; j++) {
    SHARE(i, visitors) to[j * PITCH + i] = from[j * PITCH + (first + i) % SIZE];
  }
}
