// The staged layout: a generation is several launches, and each LANES individuals
// have a crew of work-items. A member takes a STRETCH of genes at a time.

#define STRETCH 8
#define EACH_STRETCH(s) UNROLL_A_LITTLE FOR_MY_SHARE(s, 0, 1, (GENES + STRETCH - 1) / STRETCH)
#define GROUP_COLUMNS (GROUP / CREW * LANES)

// Each kernel does nothing past the demes or groups that it is told of, so that a
// launch with none can have it compiled.

// ponder_demes runs after the host has had the demes sorted, if they need that.
KERNEL ponder_demes(DEME_PARAMETERS, global real *champions, global outlook *outlooks, uint demes) {
  if (get_group_id(0) >= demes) return;
  OPEN_DEME(d, get_group_id(0));
  global real *champion = champions + (size_t)d.number * RECORD;
  fitness title = champion_fitness(champion);
  BARRIER();  // Every work-item has read the title, and the notes.
  const outlook o = ponder(&d, champion, &title);
  BARRIER();
  remember(&d);
  if (ITEM == 0) outlooks[d.number] = o;
}

// A work-group lies within one deme. Its columns past the size compute too,
// since they must reach the barriers.
#define OPEN_BIRTH(d, b, p, group, groups)                                 \
  if ((group) >= (groups)) return;                                         \
  OPEN_DEME(d, (group) / (CAPACITY / GROUP_COLUMNS));                      \
  const uint first_column = (group) % (CAPACITY / GROUP_COLUMNS) * GROUP_COLUMNS; \
  if (first_column >= d.size) return;                                      \
  relent(&d);                                                              \
  const birth b = birth_at(&d, first_column + ITEM / CREW * LANES);        \
  const outlook o = outlooks[d.number];                                    \
  const plan p = choose(&b, &o)

INLINE void put_stretch(const birth *b, uint from, const vreal genes[STRETCH]) {
#if IN_FOURS
  global real4 *fours = (global real4 *)b->deme->next + b->at * (WIDE / 4) + from / 4;
  fours[0] = (real4)(genes[0], genes[1], genes[2], genes[3]);
  if (WIDE % STRETCH == 0 || from + 4 < WIDE) fours[1] = (real4)(genes[4], genes[5], genes[6], genes[7]);
#else
  for (uint k = 0; k < min((uint)STRETCH, GENES - from); k++) put(b->deme, from + k, b->at, genes[k]);
#endif
}

#define IS_GENE(j) (GENES % STRETCH == 0 || (j) < GENES)

// A GPU's compiler merges the reads of neighbouring genes only if it sees k as a
// constant early on, which unrolling a loop is not.
#if IN_FOURS
#define ALONG_STRETCH(k, step) \
  { enum { k = 0 }; step; } { enum { k = 1 }; step; } { enum { k = 2 }; step; } { enum { k = 3 }; step; } \
  { enum { k = 4 }; step; } { enum { k = 5 }; step; } { enum { k = 6 }; step; } { enum { k = 7 }; step; }
#else
#define ALONG_STRETCH(k, step) _Pragma("nounroll") for (uint k = 0; k < STRETCH; k++) step
#endif

INLINE vreal child_gene(const birth *b, const plan *p, uint from, uint k, const luck *l) {
  if (!IS_GENE(from + k)) return 0;
  const vreal parent = own_gene(b->deme, from + k, b->at), child = gene(b, p, from + k, l, (GENES_PER_DRAW > STRETCH ? from % GENES_PER_DRAW : 0) + k);
  return is_unscored(b->incumbent) ? parent : child;
}

// vary writes the children's genes into the next table.
INLINE void vary(deme *d, const birth *b, const plan *p) {
  EACH_STRETCH(s) {
    const uint from = d->stretch = (uint)s * STRETCH;
    vreal genes[STRETCH];
    const luck l = draw(b, p, from - from % GENES_PER_DRAW);
    ALONG_STRETCH(k, genes[k] = child_gene(b, p, from, k, &l));
    put_stretch(b, from, genes);
  }
}

INLINE vreal survivor_gene(const birth *b, uint j, vmask placed) {
  if (!IS_GENE(j)) return 0;
  const vreal parent = own_gene(b->deme, j, b->at);
  return LANES == 1 ? parent : placed ? LOAD(b->deme->next + GENE_CELL(j, b->at)) : parent;
}

// survive puts the parents back where their children do not replace them.
INLINE void survive(deme *d, const birth *b, const plan *p, fitness score) {
  const vmask placed = place(b, p, score);
  if (!ANY(!placed)) return;
  EACH_STRETCH(s) {
    const uint from = d->stretch = (uint)s * STRETCH;
    vreal genes[STRETCH];
    ALONG_STRETCH(k, genes[k] = survivor_gene(b, from + k, placed));
    put_stretch(b, from, genes);
  }
}

#if HOSTED

// vary_all makes the children, and marks as unscored those that could take a
// column. The host then scores those, and survive_all places them.
GROUP_KERNEL vary_all(DEME_PARAMETERS, global const outlook *outlooks, uint groups) {
  OPEN_BIRTH(d, b, p, (uint)get_group_id(0), groups);
  vary(&d, &b, &p);
  const vmask wanted = accept(&b, &p, (fitness){(vreal)0, (vreal)-INFINITY}) | is_unscored(b.incumbent);
  put_once(&b, VIOLATION, unscored().violation);
  put_once(&b, COST, wanted ? unscored().cost : (vreal)INFINITY);
}

GROUP_KERNEL survive_all(DEME_PARAMETERS, global const outlook *outlooks, uint groups) {
  OPEN_BIRTH(d, b, p, (uint)get_group_id(0), groups);
  const fitness given = {LOAD(d.next + CELL(VIOLATION, b.at)), LOAD(d.next + CELL(COST, b.at))};
  const fitness score = either(is_unscored(given), given, judge(given.violation, given.cost));  // float32 may have overflowed.
  CREW_BARRIER();
  survive(&d, &b, &p, score);
  CREW_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

#else

// breed_all varies, evaluates and places in one launch, while the children are
// still in the cache. `values` is room to decode genes in, if they need that.
GROUP_KERNEL breed_all(DEME_PARAMETERS, global const outlook *outlooks, global const real *restrict data, global vreal *values,
                       uint first_group, uint groups) {
  local vreal parts[GROUP];
  OPEN_BIRTH(d, b, p, first_group + (uint)get_group_id(0), groups);
  vary(&d, &b, &p);
  CREW_BARRIER();
  const crew c = {parts + ITEM / CREW * CREW, values + (CODED ? ((size_t)d.number * CAPACITY + b.at) / LANES * GENES : 0)};
  const fitness score = objective((global const vreal *)(d.next + CELL(0, b.at)), data, &c);
  CREW_BARRIER();
  survive(&d, &b, &p, score);
  CREW_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

#endif
