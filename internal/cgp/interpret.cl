// One interpreter for every program. A work-group has a deme. Its first
// work-item turns a graph into instructions; then all run each instruction
// together, a work-item over TILE vectors of rows.

#if CIRCUIT
typedef uint number;  // 32 rows
typedef vuint vnumber;
#else
typedef real number;
typedef vreal vnumber;
#endif

// The twin is genome.Function. The last three are only ever instructions.
enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, SIN, COS, SQRT, EXP, LOG, POW, LESS, AND, OR, NOT, NAND, NOR, XOR, INPUT, CONSTANT };

// A graph is a cell for each input, constant, node and output, in that order:
// a function, the two cells that it reads, and whether it is active.
#define TERMINALS (INPUTS + CONSTANTS)
#define FIRST_OUTPUT (TERMINALS + NODES)
#define CELLS (FIRST_OUTPUT + OUTPUTS)

typedef struct {
  global ushort4 *cells;
  global real *constants;
} graph;

// An instruction is a function, the slots that it reads, and the slot that it
// writes. A program lies at the end of its buffer, before an entry for each output.
typedef struct {
  global ushort4 *instructions;
  uint first, nodes;
  bool fits;  // in the slots that there are
} program;

INLINE bool is_unary(uint f) { return (f >= SIN && f <= LOG) || f == NOT; }

// A slot is in use from its cell's instruction to the last that reads it.
typedef struct {
  global ushort *of_cell, *spare;  // a cell's slot plus 1, or 0
  uint spares, used;
} slots;

INLINE ushort slot_of(slots *s, uint cell) {
  if (s->of_cell[cell] == 0) s->of_cell[cell] = s->spares > 0 ? s->spare[--s->spares] : ++s->used;
  return s->of_cell[cell] - 1;
}

// decode goes backwards through the first `span` nodes, once. A cell that has a
// slot by its turn is active. of_cell is all zero before and after.
INLINE program decode(graph g, uint span, uint outputs, global ushort4 *instructions, global ushort *of_cell) {
  slots s = {of_cell, of_cell + CELLS, 0, 0};
  program p = {instructions, FIRST_OUTPUT, 0, true};
  for (uint i = 0; i < outputs; i++) instructions[FIRST_OUTPUT + i] = (ushort4)slot_of(&s, g.cells[FIRST_OUTPUT + i].y);
  for (int cell = TERMINALS + span - 1; cell >= 0; cell--) {
    const ushort slot = of_cell[cell];
    ((global ushort *)(g.cells + cell))[3] = slot;
    if (slot == 0) continue;
    of_cell[cell] = 0, s.spare[s.spares++] = slot;
    ushort4 instruction = (ushort4)(cell < INPUTS ? INPUT : CONSTANT, cell < INPUTS ? cell : cell - INPUTS, 0, slot - 1);
    if (cell >= TERMINALS) {
      const ushort4 node = g.cells[cell];
      instruction.x = node.x, instruction.y = slot_of(&s, node.y);
      instruction.z = is_unary(node.x) ? instruction.y : slot_of(&s, node.z);
      p.nodes++;
    }
    instructions[--p.first] = instruction;
  }
  p.fits = s.used <= SLOTS;
  return p;
}

// A column is ROOM numbers long. In a tile, neighbouring lanes have neighbouring rows.
#define TILE_ROWS (TILE * CREW * LANES)
#define ROOM (TILES * TILE_ROWS)
#define ROW(tile, t) ((tile) * TILE_ROWS + ((t) * CREW + MEMBER) * LANES)
#define COLUMN(data, column, tile, t) LOAD((data) + (size_t)(column) * ROOM + ROW(tile, t))

// All of a tile is read before any is written, so that the reads overlap.
#define QUICK(f, expression)                                                              \
  case f: {                                                                               \
    vnumber results[TILE];                                                                \
    _Pragma("unroll") for (int t = 0; t < TILE; t++) results[t] = expression;             \
    _Pragma("unroll") for (int t = 0; t < TILE; t++) slot[i.w][t] = results[t];           \
  } break
#define SLOW(f, expression) \
  case f:                   \
    _Pragma("nounroll") for (int t = 0; t < TILE; t++) if (HAS(f)) slot[i.w][t] = expression; \
    break
#define HAS(f) (FUNCTIONS >> (f) & 1)
#define A slot[i.y][t]
#define B slot[i.z][t]

INLINE void run(const program *p, graph g, global const number *data, uint tile, vnumber slot[SLOTS][TILE]) {
  for (uint at = p->first; at < FIRST_OUTPUT; at++) {
    const ushort4 i = p->instructions[at];
    switch (i.x) {
      QUICK(INPUT, COLUMN(data, i.y, tile, t));
#if CIRCUIT
      QUICK(AND, A & B);
      QUICK(OR, A | B);
      QUICK(NOT, ~A);
      QUICK(NAND, ~(A & B));
      QUICK(NOR, ~(A | B));
      QUICK(XOR, A ^ B);
#else
      QUICK(CONSTANT, (vreal)g.constants[i.y]);
      QUICK(ADD, A + B);
      QUICK(SUBTRACT, A - B);
      QUICK(MULTIPLY, A * B);
      QUICK(DIVIDE, A / B);
      QUICK(LESS, A < B ? (vreal)1 : (vreal)0);
      SLOW(SIN, sin_vreal(A));
      SLOW(COS, cos_vreal(A));
      SLOW(SQRT, sqrt(A));
      SLOW(EXP, exp(A));
      SLOW(LOG, log(A));
      SLOW(POW, pow(A, B));
#endif
    }
  }
}

#undef A
#undef B
#define OUTPUT(p, k, t) slot[(p)->instructions[FIRST_OUTPUT + (k)].x][t]
