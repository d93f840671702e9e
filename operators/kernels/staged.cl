// The staged layout: a generation is several launches, and each LANES individuals have a
// sub-group of work-items. A member of it takes a CHUNK of genes at a time.

#define CHUNK 8
#define EACH_CHUNK(s) UNROLL_A_LITTLE FOR_MY_SHARE(s, 0, 1, (GENES + CHUNK - 1) / CHUNK)
#define GROUP_COLUMNS (GROUP / SUBGROUP_SIZE * LANES)

// Each kernel returns at once if it is given 0 demes or groups. The host launches it so at
// start-up, for drivers that compile a kernel at its first launch.

BODY void prepare_deme(deme *restrict d, global real *best_so_far, global deme_plan *deme_plans) {
  fitness best_fitness = record_fitness(best_so_far);
  BARRIER();  // Every work-item has read the best-so-far and the header.
  const deme_plan dp = begin_generation(d, best_so_far, &best_fitness);
  BARRIER();
  save_header(d);
  if (ITEM == 0) deme_plans[d->number] = dp;
}

// prepare_demes runs after the host has had the demes sorted, if they need that.
KERNEL prepare_demes(DEME_PARAMETERS, global real *all_best_so_far, global deme_plan *deme_plans, uint demes) {
  if (get_group_id(0) >= demes) return;
  OPEN_DEME(d, get_group_id(0));
  prepare_deme(&d, all_best_so_far + (size_t)d.number * RECORD, deme_plans);
}

// A work-group lies within one deme. Its columns past the size compute too,
// since they must reach the barriers.
#define OPEN_GROUP(d, at, group, groups)                                          \
  if ((group) >= (groups)) return;                                                \
  OPEN_DEME(d, (group) / (CAPACITY / GROUP_COLUMNS));                             \
  const uint first_column = (group) % (CAPACITY / GROUP_COLUMNS) * GROUP_COLUMNS; \
  if (first_column >= d.size) return;                                             \
  update_epsilon(&d);                                                             \
  const uint at = first_column + ITEM / SUBGROUP_SIZE * LANES

INLINE void put_chunk(const breeding *b, uint from, const vreal genes[CHUNK]) {
#if IN_FOURS
  global real4 *fours = (global real4 *)b->deme->next + b->at * (WIDE / 4) + from / 4;
  fours[0] = (real4)(genes[0], genes[1], genes[2], genes[3]);
  if (WIDE % CHUNK == 0 || from + 4 < WIDE) fours[1] = (real4)(genes[4], genes[5], genes[6], genes[7]);
#else
  for (uint k = 0; k < min((uint)CHUNK, GENES - from); k++) put(b->deme, from + k, b->at, genes[k]);
#endif
}

#define IS_GENE(j) (GENES % CHUNK == 0 || (j) < GENES)

// A GPU's compiler merges the reads of neighbouring genes only if it sees k as a
// constant early on, which unrolling a loop is not.
#if IN_FOURS
#define ALONG_CHUNK(k, step) \
  { enum { k = 0 }; step; } { enum { k = 1 }; step; } { enum { k = 2 }; step; } { enum { k = 3 }; step; } \
  { enum { k = 4 }; step; } { enum { k = 5 }; step; } { enum { k = 6 }; step; } { enum { k = 7 }; step; }
#else
#define ALONG_CHUNK(k, step) _Pragma("nounroll") for (uint k = 0; k < CHUNK; k++) step
#endif

INLINE vreal child_gene(const breeding *b, const plan *p, uint from, uint k, const variates *v) {
  if (!IS_GENE(from + k)) return 0;
  const vreal parent = own_gene(b->deme, from + k, b->at), child = gene(b, p, from + k, v, (GENES_PER_DRAW > CHUNK ? from % GENES_PER_DRAW : 0) + k);
  return is_unscored(b->incumbent) ? parent : child;
}

// vary writes the children's genes into the next table.
INLINE void vary(deme *d, const breeding *b, const plan *p) {
  EACH_CHUNK(s) {
    const uint from = d->chunk = (uint)s * CHUNK;
    vreal genes[CHUNK];
    const variates v = draw(b, p, from - from % GENES_PER_DRAW);
    ALONG_CHUNK(k, genes[k] = child_gene(b, p, from, k, &v));
    put_chunk(b, from, genes);
  }
}

INLINE vreal survivor_gene(const breeding *b, uint j, vmask placed) {
  if (!IS_GENE(j)) return 0;
  const vreal parent = own_gene(b->deme, j, b->at);
  return LANES == 1 ? parent : placed ? LOAD(b->deme->next + GENE_CELL(j, b->at)) : parent;
}

// survive puts the parents back where their children do not replace them.
INLINE void survive(deme *d, const breeding *b, const plan *p, fitness score) {
  const vmask placed = place(b, p, score);
  if (!ANY(!placed)) return;
  EACH_CHUNK(s) {
    const uint from = d->chunk = (uint)s * CHUNK;
    vreal genes[CHUNK];
    ALONG_CHUNK(k, genes[k] = survivor_gene(b, from + k, placed));
    put_chunk(b, from, genes);
  }
}

#if ON_HOST

BODY void vary_columns(deme *restrict d, uint at, deme_plan dp) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  vary(d, &b, &p);
  const vmask wanted = accept(&b, &p, (fitness){(vreal)0, (vreal)-INFINITY}) | is_unscored(b.incumbent);
  put_once(&b, VIOLATION, unscored().violation);
  put_once(&b, COST, wanted ? unscored().cost : (vreal)INFINITY);
}

// vary_all makes the children, and marks as unscored those that could take a
// column. The host then scores those, and survive_all places them.
GROUP_KERNEL vary_all(DEME_PARAMETERS, global const deme_plan *deme_plans, uint groups) {
  OPEN_GROUP(d, at, (uint)get_group_id(0), groups);
  vary_columns(&d, at, deme_plans[d.number]);
}

BODY void survive_columns(deme *restrict d, uint at, deme_plan dp) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  const fitness given = {LOAD(d->next + CELL(VIOLATION, at)), LOAD(d->next + CELL(COST, at))};
  const fitness score = select_fitness(is_unscored(given), given, make_fitness(given.violation, given.cost));  // float32 may have overflowed.
  SUBGROUP_BARRIER();
  survive(d, &b, &p, score);
  SUBGROUP_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

GROUP_KERNEL survive_all(DEME_PARAMETERS, global const deme_plan *deme_plans, uint groups) {
  OPEN_GROUP(d, at, (uint)get_group_id(0), groups);
  survive_columns(&d, at, deme_plans[d.number]);
}

#else

BODY void breed_columns(deme *restrict d, uint at, deme_plan dp, global const real *restrict data, subgroup sg) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  vary(d, &b, &p);
  SUBGROUP_BARRIER();
  const fitness score = objective((global const vreal *)(d->next + CELL(0, at)), data, &sg);
  SUBGROUP_BARRIER();
  survive(d, &b, &p, score);
  SUBGROUP_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

// breed_all varies, evaluates and places in one launch, while the children are
// still in the cache. `values` is room to decode genes in, if they need that.
GROUP_KERNEL breed_all(DEME_PARAMETERS, global const deme_plan *deme_plans, global const real *restrict data, global vreal *values,
                       uint first_group, uint groups) {
  local vreal parts[GROUP];
  OPEN_GROUP(d, at, first_group + (uint)get_group_id(0), groups);
  const subgroup sg = {parts + ITEM / SUBGROUP_SIZE * SUBGROUP_SIZE, values + (CODED ? ((size_t)d.number * CAPACITY + at) / LANES * GENES : 0)};
  breed_columns(&d, at, deme_plans[d.number], data, sg);
}

#endif
