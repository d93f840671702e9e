// A (1+lambda) strategy. The best child replaces its parent unless it is worse,
// so a deme drifts through graphs that are equally good.

// A workspace is what a deme needs during a launch. Its three graphs are the parent, the best
// child so far, and the current child.
typedef struct {
  ushort4 cells[3][CELLS], instructions[CELLS];
  real constants[3][CONSTANTS + 1];  // An array may not be empty.
  ushort slot_of_cell[CELLS], spare_slots[CELLS];
} workspace;
typedef char host_allots_enough[sizeof(workspace) <= WORKSPACE_BYTES ? 1 : -1];

INLINE graph graph_of(WORK workspace *w, uint which) { return (graph){w->cells[which], w->constants[which]}; }

// COPY_GRAPH copies the part that a search uses. It is a macro so that it serves any address spaces.
#define COPY_GRAPH(from, to, span)                                                                                      \
  do {                                                                                                                  \
    for (uint cell = MEMBER; cell < TERMINALS + (span); cell += SUBGROUP_SIZE) (to).cells[cell] = (from).cells[cell];   \
    for (uint cell = FIRST_OUTPUT + MEMBER; cell < CELLS; cell += SUBGROUP_SIZE) (to).cells[cell] = (from).cells[cell]; \
    for (uint i = MEMBER; i < CONSTANTS; i += SUBGROUP_SIZE) (to).constants[i] = (from).constants[i];                   \
    SUBGROUP_BARRIER();                                                                                                 \
  } while (0)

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

BODY void evolve_deme(uint deme, local vreal *parts, local uint4 *decoded, local grain *in_local, WORK workspace *w,
                      global ushort4 *cells, global real *constants, global search *searches, global real *scores,
                      global const number *restrict numbers, uint all_tiles, uint screen_tiles, uint views,
                      ulong seed, uint slot, ulong generation, uint count, uint children) {
  const search settings = searches[deme];
  const table data = {numbers, ONE_TILE ? 1 : all_tiles, ONE_TILE || ABSOLUTE ? 0 : screen_tiles, settings.view, views};
  vnumber in_private[SLOTS][TILE];
  local grain *volatile own_local = in_local + MEMBER;  // Without volatile, NVIDIA's compiler recomputes it for every operand.
  store values = {.in_local = own_local, .in_private = in_private, .data = data};
  const subgroup sg = {parts, 0};
  real error = scores[3 * deme];
  uint nodes = scores[3 * deme + 1], fresh = settings.fresh, parent = 0;
  ulong executed = 0;
  const struct {
    global ushort4 *cells;
    global real *constants;
  } kept = {cells + (size_t)deme * CELLS, constants + (size_t)deme * CONSTANTS};  // the parent between launches
  for (uint cell = MEMBER; cell < TERMINALS + settings.span; cell += SUBGROUP_SIZE) w->slot_of_cell[cell] = INACTIVE;
  COPY_GRAPH(kept, graph_of(w, parent), settings.span);
  for (const ulong end = generation + count; generation < end; generation++) {
    stream s = open_stream(deme, seed, slot, generation);
    uint best = parent;
    _Pragma("nounroll") for (uint child = 0; child < children; child++, fresh = 0) {
      const uint which = best == parent ? (parent + 1) % 3 : 3 - parent - best;
      const graph g = graph_of(w, which);
      COPY_GRAPH(graph_of(w, parent), g, settings.span);
      if (MEMBER == 0) {
        if (fresh == 2) draw_graph(&s, g, &settings);
        if (fresh == 0) mutate(&s, g, &settings);
        const program p = decode(g, settings.span, settings.outputs, w->instructions, w->slot_of_cell, w->spare_slots);
        *decoded = (uint4)(p.fits ? p.first : FIRST_OUTPUT, p.nodes, p.fits, 0);
        for (uint k = 0; !p.fits && k < OUTPUTS; k++) w->instructions[FIRST_OUTPUT + k] = 0;
      }
      SUBGROUP_BARRIER();
      const program p = {w->instructions, decoded->x, decoded->y, decoded->z};
      const real to_beat = fresh ? INFINITY : selection_cost(error, nodes, &settings);
      uint tiles;
      values.constants = g.constants;
      real child_error = score(&p, settings.outputs, values, &sg, to_beat, &tiles);
      child_error = p.fits && child_error == child_error ? child_error : INFINITY;
      executed += p.fits ? (ulong)tiles * p.nodes : 0;
      if (selection_cost(child_error, p.nodes, &settings) <= to_beat) best = which, error = child_error, nodes = p.nodes;
      if (fresh) parent = best;
      SUBGROUP_BARRIER();
    }
    parent = best;
  }
  COPY_GRAPH(graph_of(w, parent), kept, settings.span);
  if (MEMBER == 0) {
    scores[3 * deme] = error, scores[3 * deme + 1] = nodes, scores[3 * deme + 2] = executed;
    searches[deme].fresh = fresh;
  }
}

// evolve takes every deme through `count` generations. scores has three numbers for each deme:
// its parent's error and active nodes, and the nodes that this launch has run, summed over
// tiles.
kernel __attribute__((reqd_work_group_size(SUBGROUP_SIZE, 1, 1))) void evolve(
    global ushort4 *cells, global real *constants, global workspace *workspaces, global search *searches,
    global const uint *order, global real *scores, global const number *restrict numbers, uint tiles, uint screen_tiles, uint views,
    ulong seed, uint slot, ulong generation, uint count, uint children) {
  local vreal parts[SUBGROUP_SIZE];
  local uint4 decoded;
  local grain in_local[LOCAL_SLOTS * TILE / GRAIN * SUBGROUP_SIZE + 1];
  const uint deme = order[get_group_id(0)];
#if LOCAL_WORKSPACE
  local workspace w[1];
#else
  global workspace *w = workspaces + deme;
#endif
  evolve_deme(deme, parts, &decoded, in_local, w, cells, constants, searches, scores, numbers, tiles, screen_tiles, views, seed, slot, generation, count, children);
}
