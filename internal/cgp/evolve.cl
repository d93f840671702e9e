// A (1+lambda) strategy. The best child replaces its parent unless it is worse,
// so a deme drifts through graphs that are equally good.

// A deme has three graphs: the parent, the best child so far, and the current child.
INLINE graph graph_of(global ushort4 *cells, global real *constants, uint which) {
  return (graph){cells + which * CELLS, constants + which * CONSTANTS};
}

INLINE void copy_graph(graph from, graph to, const search *settings) {
  for (uint cell = MEMBER; cell < TERMINALS + settings->span; cell += SUBGROUP_SIZE) to.cells[cell] = from.cells[cell];
  for (uint cell = FIRST_OUTPUT + MEMBER; cell < CELLS; cell += SUBGROUP_SIZE) to.cells[cell] = from.cells[cell];
  for (uint i = MEMBER; i < CONSTANTS; i += SUBGROUP_SIZE) to.constants[i] = from.constants[i];
  SUBGROUP_BARRIER();
}

// selection_cost is the error with a penalty for size. A circuit's size counts only once it is
// correct.
INLINE real selection_cost(real error, uint nodes, const search *settings) {
#if CIRCUIT
  return error > 0 ? error : nodes / (NODES + (real)1);
#else
  return error * (1 + nodes * (error == FLOOR ? (real)0.01f : settings->parsimony * (real)1e-6f));
#endif
}

// PoCL compiles three copies of whatever is in a kernel, but only one of a function that it calls.
#if SUBGROUP_SIZE == 1
#define BODY OUTLINE
#else
#define BODY INLINE
#endif

BODY void evolve_deme(uint deme, local vreal *parts, local uint4 *decoded, local grain *in_local,
                      global ushort4 *cells, global real *constants, global ushort4 *instructions, global ushort *scratch, global search *searches,
                      global real *scores, global const number *restrict numbers, uint all_tiles, uint screen_tiles, uint views,
                      ulong seed, uint slot, ulong generation, uint count, uint children) {
  const search settings = searches[deme];
  const table data = {numbers, ONE_TILE ? 1 : all_tiles, ONE_TILE || ABSOLUTE ? 0 : screen_tiles, settings.view, views};
  vnumber in_private[SLOTS][TILE];
  local grain *volatile own_local = in_local + MEMBER;  // Without volatile, NVIDIA's compiler recomputes it for every operand.
  const store values = {own_local, in_private};
  const subgroup sg = {parts, 0};
  real error = scores[3 * deme];
  uint nodes = scores[3 * deme + 1], fresh = settings.fresh, parent = 0;
  ulong executed = 0;
  cells += (size_t)deme * 3 * CELLS, constants += (size_t)deme * 3 * CONSTANTS, instructions += (size_t)deme * CELLS;
  for (const ulong end = generation + count; generation < end; generation++) {
    stream s = open_stream(deme, seed, slot, generation);
    uint best = parent;
    _Pragma("nounroll") for (uint child = 0; child < children; child++, fresh = 0) {
      const uint which = best == parent ? (parent + 1) % 3 : 3 - parent - best;
      const graph g = graph_of(cells, constants, which);
      copy_graph(graph_of(cells, constants, parent), g, &settings);
      if (MEMBER == 0) {
        if (fresh == 2) draw_graph(&s, g, &settings);
        if (fresh == 0) mutate(&s, g, &settings);
        const program p = decode(g, settings.span, settings.outputs, instructions, scratch + (size_t)deme * 2 * CELLS);
        *decoded = (uint4)(p.fits ? p.first : FIRST_OUTPUT, p.nodes, p.fits, 0);
        for (uint k = 0; !p.fits && k < OUTPUTS; k++) instructions[FIRST_OUTPUT + k] = 0;
      }
      SUBGROUP_BARRIER();
      const program p = {instructions, decoded->x, decoded->y, decoded->z};
      const real to_beat = fresh ? INFINITY : selection_cost(error, nodes, &settings);
      uint tiles;
      real child_error = score(&p, g, settings.outputs, data, values, &sg, to_beat, &tiles);
      child_error = p.fits && child_error == child_error ? child_error : INFINITY;
      executed += p.fits ? (ulong)tiles * p.nodes : 0;
      if (selection_cost(child_error, p.nodes, &settings) <= to_beat) best = which, error = child_error, nodes = p.nodes;
      if (fresh) parent = best;
      SUBGROUP_BARRIER();
    }
    parent = best;
  }
  copy_graph(graph_of(cells, constants, parent), graph_of(cells, constants, 0), &settings);
  if (MEMBER == 0) {
    scores[3 * deme] = error, scores[3 * deme + 1] = nodes, scores[3 * deme + 2] = executed;
    searches[deme].fresh = fresh;
  }
}

// evolve takes every deme through `count` generations. scores has three numbers for each deme:
// its parent's error and active nodes, and the nodes that this launch has run, summed over
// tiles.
kernel __attribute__((reqd_work_group_size(SUBGROUP_SIZE, 1, 1))) void evolve(
    global ushort4 *cells, global real *constants, global ushort4 *instructions, global ushort *scratch, global search *searches,
    global const uint *order, global real *scores, global const number *restrict numbers, uint tiles, uint screen_tiles, uint views,
    ulong seed, uint slot, ulong generation, uint count, uint children) {
  local vreal parts[SUBGROUP_SIZE];
  local uint4 decoded;
  local grain in_local[LOCAL_SLOTS * TILE / GRAIN * SUBGROUP_SIZE + 1];
  evolve_deme(order[get_group_id(0)], parts, &decoded, in_local, cells, constants, instructions, scratch, searches,
              scores, numbers, tiles, screen_tiles, views, seed, slot, generation, count, children);
}
