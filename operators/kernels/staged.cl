// The staged layout: a generation is several launches, and each LANES individuals have a
// sub-group of work-items. A member of it takes a CHUNK of genes at a time.

#define CHUNK 8
#define EACH_CHUNK(s) UNROLL_A_LITTLE FOR_MY_SHARE(s, 0, 1, (GENES + CHUNK - 1) / CHUNK)
#define GROUP_COLUMNS (GROUP / SUBGROUP_SIZE * LANES)

// Each kernel returns at once if it is given 0 demes or groups. The host launches it so at
// start-up, for drivers that compile a kernel at its first launch.

BODY void prepare_deme(deme *RESTRICT_IF_ALONE d, global real *best_so_far, global deme_plan *deme_plans) {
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

// PUT_CHUNK writes some of the genes of LANES individuals, in an address space.
#if IN_FOURS
#define PUT_CHUNK(space, to, from, genes)                                                                    \
  ((space real4 *)(to))[from / 4] = vload4(0, genes);                                                        \
  if (WIDE % CHUNK == 0 || from + 4 < WIDE) ((space real4 *)(to))[from / 4 + 1] = vload4(1, genes)
#else
#define PUT_CHUNK(space, to, from, genes) \
  for (uint k = 0; k < min((uint)CHUNK, GENES - from); k++) (to)[from + k] = genes[k]
#endif

// next_genes is where the genes of some columns belong in the next table.
INLINE global vreal *next_genes(const deme *d, uint at) { return (global vreal *)(d->next + GENE_CELL(0, at)); }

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

// vary writes the children's genes: into local memory if they fit there, or else into the next table.
INLINE void vary(deme *d, const breeding *b, const plan *p, GENE_SPACE vreal *child) {
  EACH_CHUNK(s) {
    const uint from = d->chunk = (uint)s * CHUNK;
    vreal genes[CHUNK];
    const variates v = draw(b, p, from - from % GENES_PER_DRAW);
    ALONG_CHUNK(k, genes[k] = child_gene(b, p, from, k, &v));
    PUT_CHUNK(GENE_SPACE, child, from, genes);
  }
}

INLINE vreal survivor_gene(const breeding *b, GENE_SPACE const vreal *child, uint j, vmask placed) {
  if (!IS_GENE(j)) return 0;
  const vreal parent = own_gene(b->deme, j, b->at);
  return LANES == 1 ? parent : placed ? child[j] : parent;
}

// survive leaves each column of the next table with its child, or else its parent.
INLINE void survive(deme *d, const breeding *b, const plan *p, GENE_SPACE const vreal *child, fitness score) {
  const vmask placed = place(b, p, score);
#if CHILDREN_IN_LOCAL
  global const real4 *parent = (global const real4 *)(d->now + GENE_CELL(0, b->at));
  UNROLL_SHARE FOR_MY_SHARE(s, 0, 1, WIDE / 4) ((global real4 *)next_genes(d, b->at))[s] = placed ? ((local const real4 *)child)[s] : parent[s];
#else
  if (!ANY(!placed)) return;
  EACH_CHUNK(s) {
    const uint from = d->chunk = (uint)s * CHUNK;
    vreal genes[CHUNK];
    ALONG_CHUNK(k, genes[k] = survivor_gene(b, child, from + k, placed));
    PUT_CHUNK(global, next_genes(d, b->at), from, genes);
  }
#endif
}

#if ON_HOST

// Children go to the host, and their scores come back, in lists that have `width` columns
// for each deme. That is enough for the present sizes, which may be far below the CAPACITY.

BODY void vary_columns(deme *RESTRICT_IF_ALONE d, uint at, deme_plan dp, global real *children) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  vary(d, &b, &p, next_genes(d, at));
  const vmask wanted = accept(&b, &p, (fitness){(vreal)0, (vreal)-INFINITY}) | is_unscored(b.incumbent);
  real flags[LANES];
  STORE(wanted ? (vreal)1 : (vreal)0, flags);
  _Pragma("nounroll") for (uint lane = 0; lane < LANES; lane++) {
    global real *child = children + (size_t)(at + lane) * (GENES + 1);
    EACH_CHUNK(s) {
      for (uint j = (uint)s * CHUNK; j < min(((uint)s + 1) * CHUNK, (uint)GENES); j++) child[j] = d->next[GENE_CELL(j, at + lane)];
    }
    if (MEMBER == 0) child[GENES] = flags[lane];
  }
}

// vary_all makes the children, and lists each one's genes and whether it could take
// a column. The host then scores those that could, and survive_all places them.
GROUP_KERNEL vary_all(DEME_PARAMETERS, global const deme_plan *deme_plans, global real *children, uint width, uint groups) {
  OPEN_GROUP(d, at, (uint)get_group_id(0), groups);
  vary_columns(&d, at, deme_plans[d.number], children + (size_t)d.number * width * (GENES + 1));
}

BODY void survive_columns(deme *RESTRICT_IF_ALONE d, uint at, deme_plan dp, global const real *violations, global const real *costs) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  const fitness given = {LOAD(violations + at), LOAD(costs + at)};
  const fitness score = select_fitness(is_unscored(given), given, make_fitness(given.violation, given.cost));  // float32 may have overflowed.
  SUBGROUP_BARRIER();
  survive(d, &b, &p, next_genes(d, at), score);
  SUBGROUP_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

// scores has the violations of each deme, followed by its costs.
GROUP_KERNEL survive_all(DEME_PARAMETERS, global const deme_plan *deme_plans, global const real *scores, uint width, uint groups) {
  OPEN_GROUP(d, at, (uint)get_group_id(0), groups);
  global const real *violations = scores + (size_t)d.number * 2 * width;
  survive_columns(&d, at, deme_plans[d.number], violations, violations + width);
}

#if ITEMS == 1 && GROUP == 1

BODY void rank_deme(deme *RESTRICT_IF_ALONE d) {
  if (!RANKED && age(d) != 1) return;
  update_epsilon(d);
  EACH_BLOCK(at, d) write_ranks(d, at, at + LANE_IDS, count_ahead(d, at, 0, d->size), d->order);
}

// turn_demes does in one launch all that lies between two calls on the host: it places the children of
// the generation before, if they are `scored`, and if it `goes_on`, ranks, prepares and varies for this one.
KERNEL turn_demes(DEME_PARAMETERS, global real *all_best_so_far, global deme_plan *deme_plans, global real *children,
                  global const real *scores, uint width, uint scored, uint goes_on) {
  OPEN_DEME(d, get_group_id(0));
  if (scored) {
    deme before = d;
    before.now = d.next, before.next = d.now, before.generation--;
    update_epsilon(&before);
    global const real *violations = scores + (size_t)d.number * 2 * width;
    EACH_BLOCK(at, &d) survive_columns(&before, at, deme_plans[d.number], violations, violations + width);
  }
  if (!goes_on) return;
  rank_deme(&d);
  prepare_deme(&d, all_best_so_far + (size_t)d.number * RECORD, deme_plans);
  update_epsilon(&d);
  EACH_BLOCK(at, &d) vary_columns(&d, at, deme_plans[d.number], children + (size_t)d.number * width * (GENES + 1));
}

#endif

#else

BODY void breed_columns(deme *RESTRICT_IF_ALONE d, uint at, deme_plan dp, global const real *RESTRICT_IF_ALONE data, GENE_SPACE vreal *child,
                        subgroup sg) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, &dp);
  vary(d, &b, &p, child);
  SUBGROUP_BARRIER();
  const fitness score = objective(child, data, &sg);
  SUBGROUP_BARRIER();
  survive(d, &b, &p, child, score);
  SUBGROUP_BARRIER();  // Without it, PoCL 3.1 takes the first work-item's branches for all.
}

#if COPIES_DONORS

BODY void copy_columns(const deme *restrict d, uint at, global real *restrict donors) {
  for (uint who = at; who < at + LANES; who++) {
    for (uint j = 0; j < GENES; j++) donors[(size_t)who * GENES + j] = d->now[GENE_CELL(j, who)];
  }
}

// In a table, a random individual has each gene in another line of a CPU's cache. That is slow once
// a deme outgrows the cache, so copy_donors puts each one's genes side by side before every generation.
GROUP_KERNEL copy_donors(DEME_PARAMETERS, global real *all_donors, uint places) {
  OPEN_PLACES(d, at);
  copy_columns(&d, at, all_donors + (size_t)d.number * CAPACITY * GENES);
}

#endif

// breed_all varies, evaluates and places in one launch, while the children are
// still in the cache. `all_values` is room to decode genes in, if they need that and local memory has none.
GROUP_KERNEL breed_all(DEME_PARAMETERS, global const deme_plan *deme_plans, global const real *restrict data, global vreal *all_values,
                       global const real *all_donors, uint first_group, uint groups) {
  local vreal parts[GROUP];
#if CHILDREN_IN_LOCAL
  local real4 room[GROUP_COLUMNS][(1 + CODED) * WIDE / 4 | 1];  // An odd length spreads the individuals over the banks.
#endif
  OPEN_GROUP(d, at, first_group + (uint)get_group_id(0), groups);
#if COPIES_DONORS
  d.donors = all_donors + (size_t)d.number * CAPACITY * GENES;
#endif
#if CHILDREN_IN_LOCAL
  local real *child = (local real *)room[ITEM / SUBGROUP_SIZE], *values = child + WIDE;
#else
  global vreal *child = next_genes(&d, at), *values = all_values + (CODED ? ((size_t)d.number * CAPACITY + at) / LANES * GENES : 0);
#endif
  breed_columns(&d, at, deme_plans[d.number], data, child, (subgroup){parts + ITEM / SUBGROUP_SIZE * SUBGROUP_SIZE, values});
}

#endif
