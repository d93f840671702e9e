// The resident layout: a team of work-items has a deme, and a lane has an individual.

// Only with constant indices can a GPU keep an array in registers.
#if IN_LOCAL
#define UNROLL_IN_LOCAL _Pragma("unroll")
#else
#define UNROLL_IN_LOCAL
#endif

// breed makes and scores the children of the columns from at on, and returns
// which take their columns. It writes every row of the next generation except the genes.
INLINE vmask breed(const deme *d, const deme_plan *dp, uint at, global const real *data, vreal child[GENES]) {
  const breeding b = breeding_at(d, at);
  const plan p = choose(&b, dp);
  UNROLL_IN_LOCAL for (uint from = 0; from < GENES; from += GENES_PER_DRAW) {
    const variates v = draw(&b, &p, from);
    UNROLL_ON_GPU for (uint k = 0; k < GENES_PER_DRAW; k++) {
      if (from + k >= GENES) break;
      child[from + k] = gene(&b, &p, from + k, &v, k);
    }
  }
  const vmask waiting = is_unscored(b.incumbent);
  if (ANY(waiting)) {
    if (IN_LOCAL) mem_fence(CLK_LOCAL_MEM_FENCE);  // Otherwise the compiler keeps the parent in registers for this rare case.
    UNROLL_IN_LOCAL for (uint j = 0; j < GENES; j++) child[j] = waiting ? own_gene(d, j, at) : child[j];
  }
  vreal values[GENES];
  const subgroup alone = {.values = values};
  return place(&b, &p, objective(child, data, &alone));
}

#if IN_LOCAL

// Each work-item has at most one column.
INLINE void replace_generation(deme *d, const deme_plan *dp, global const real *data) {
  real column[COST + 1], child[GENES];
  d->next = column;
  const bool is_alive = ITEM < d->size, placed = is_alive && breed(d, dp, ITEM, data, child);
  BARRIER();
  if (placed) {
    UNROLL_IN_LOCAL for (uint j = 0; j < GENES; j++) overwrite(d, j, ITEM, child[j]);
  }
  if (is_alive) {
    UNROLL_IN_LOCAL for (uint row = GENES; row <= COST; row++) overwrite(d, row, ITEM, column[row]);
  }
}

#else

INLINE void replace_generation(deme *d, const deme_plan *dp, global const real *data) {
  EACH_BLOCK(at, d) {
    vreal child[GENES];
    const vmask placed = breed(d, dp, at, data, child);
    for (uint j = 0; j < GENES; j++) put(d, j, at, placed ? child[j] : own_gene(d, j, at));
  }
  global real *written = d->next;
  d->next = d->now, d->now = written;
}

#endif

BODY void evolve_deme(deme *RESTRICT_IF_ALONE d, global real *RESTRICT_IF_ALONE state, global real *best_so_far,
                      global const real *RESTRICT_IF_ALONE data, uint count) {
  d->state = state;  // The same address, now known to overlap no table. CMA-ES gains a tenth by it.
  fitness best_fitness = record_fitness(best_so_far);
  for (const ulong end = d->generation + count; d->generation < end; d->generation++) {
    const deme_plan dp = begin_generation(d, best_so_far, &best_fitness);
    replace_generation(d, &dp, data);
    BARRIER();
  }
}

// evolve takes every deme through `count` generations: variation, evaluation
// and selection in one launch. With TEAMS, the roster gives each SMALLEST_TEAM work-items their deme, and the size of its team.
KERNEL evolve(DEME_PARAMETERS, global real *all_best_so_far, global const real *restrict data, global const uint2 *roster, uint count) {
  const uint2 post = TEAMS ? roster[get_global_id(0) / SMALLEST_TEAM] : (uint2)(get_group_id(0), ITEMS);
  OPEN_FOR_TEAM(d, post.x, post.y);
  evolve_deme(&d, d.state, all_best_so_far + (size_t)d.number * RECORD, data, count);
  close_deme(&d, count % 2 ? spare : current);
  save_header(&d);
}
