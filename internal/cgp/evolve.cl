// A (1+lambda) strategy. The best child replaces its parent unless it is worse,
// so a deme drifts through graphs that are equally good.

// A deme has three graphs: the parent, the best child so far, and the child in hand.
INLINE graph graph_of(global ushort4 *cells, global real *constants, uint which) {
  return (graph){cells + which * CELLS, constants + which * CONSTANTS};
}

INLINE void copy_graph(graph from, graph to, const life *l) {
  for (uint cell = MEMBER; cell < TERMINALS + l->span; cell += CREW) to.cells[cell] = from.cells[cell];
  for (uint cell = FIRST_OUTPUT + MEMBER; cell < CELLS; cell += CREW) to.cells[cell] = from.cells[cell];
  for (uint i = MEMBER; i < CONSTANTS; i += CREW) to.constants[i] = from.constants[i];
  CREW_BARRIER();
}

// merit is what selection goes by. A circuit's size counts only once it is right.
INLINE real merit(real error, uint nodes, const life *l) {
#if CIRCUIT
  return error > 0 ? error : nodes / (NODES + (real)1);
#else
  return error * (1 + nodes * (error == FLOOR ? (real)0.01f : l->pressure * (real)1e-6f));
#endif
}

// A standing is the parent's error and nodes, and the nodes that the launch has run over a tile.
kernel __attribute__((reqd_work_group_size(CREW, 1, 1))) void evolve(
    global ushort4 *cells, global real *constants, global ushort4 *instructions, global ushort *scratch, global life *lives,
    global const uint *order, global real *standings, global const number *restrict data,
    ulong seed, uint slot, ulong generation, uint count, uint children) {
  local vreal parts[CREW];
  local uint4 decoded;
  local grain near[NEAR * TILE / GRAIN * CREW + 1];
  vnumber far[SLOTS][TILE];
  local grain *volatile own_near = near + MEMBER;  // Or NVIDIA's compiler works it out again for every operand.
  const store values = {own_near, far};
  const uint deme = order[get_group_id(0)];
  const crew c = {parts, 0};
  const life l = lives[deme];
  real error = standings[3 * deme];
  uint nodes = standings[3 * deme + 1], fresh = l.fresh, parent = 0;
  ulong executed = 0;
  cells += (size_t)deme * 3 * CELLS, constants += (size_t)deme * 3 * CONSTANTS, instructions += (size_t)deme * CELLS;
  for (const ulong end = generation + count; generation < end; generation++) {
    stream s = open_stream(deme, seed, slot, generation);
    uint best = parent;
    _Pragma("nounroll") for (uint child = 0; child < children; child++, fresh = 0) {
      const uint which = best == parent ? (parent + 1) % 3 : 3 - parent - best;
      const graph g = graph_of(cells, constants, which);
      copy_graph(graph_of(cells, constants, parent), g, &l);
      if (MEMBER == 0) {
        if (fresh == 2) draw_graph(&s, g, &l);
        if (fresh == 0) mutate(&s, g, &l);
        const program p = decode(g, l.span, l.outputs, instructions, scratch + (size_t)deme * 2 * CELLS);
        decoded = (uint4)(p.fits ? p.first : FIRST_OUTPUT, p.nodes, p.fits, 0);
        for (uint k = 0; !p.fits && k < OUTPUTS; k++) instructions[FIRST_OUTPUT + k] = 0;
      }
      CREW_BARRIER();
      const program p = {instructions, decoded.x, decoded.y, decoded.z};
      const real to_beat = fresh ? INFINITY : merit(error, nodes, &l);
      uint tiles;
      real its = score(&p, g, l.outputs, data, values, &c, to_beat, &tiles);
      its = p.fits && its == its ? its : INFINITY;
      executed += p.fits ? (ulong)tiles * p.nodes : 0;
      if (merit(its, p.nodes, &l) <= to_beat) best = which, error = its, nodes = p.nodes;
      if (fresh) parent = best;
      CREW_BARRIER();
    }
    parent = best;
  }
  copy_graph(graph_of(cells, constants, parent), graph_of(cells, constants, 0), &l);
  if (MEMBER == 0) {
    standings[3 * deme] = error, standings[3 * deme + 1] = nodes, standings[3 * deme + 2] = executed;
    lives[deme].fresh = fresh;
  }
}
