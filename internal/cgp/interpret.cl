// One interpreter for every program. A work-group has a deme. Its first
// work-item turns a graph into instructions; then all run each instruction
// together, a work-item over TILE vectors of rows.

#if CIRCUIT
#define NUMBER uint  // 32 rows
#else
#define NUMBER REAL
#endif
typedef NUMBER number;
typedef VEC(NUMBER) vnumber;

// These must match genome.Function, but for INPUT and CONSTANT, which occur only in
// instructions.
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
  bool fits;  // it needs no more than SLOTS slots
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

// decode makes one backward pass over the first `span` nodes. A cell is active if a later one
// has already given it a slot. of_cell is all zero before and after.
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

// A grain is the vectors of a tile that one instruction moves.
#if LANES == 1 && TILE % 4 == 0
#define GRAIN 4
#define GET_GRAIN(values, t) vload4(0, (values) + (t))
#define SET_GRAIN(values, t, from) vstore4(from, 0, (values) + (t))
typedef PASTE(NUMBER, 4) grain;
#else
#define GRAIN 1
#define GET_GRAIN(values, t) (values)[t]
#define SET_GRAIN(values, t, from) (values)[t] = (from)
typedef vnumber grain;
#endif
#define ALONG_TILE(t) _Pragma("unroll") for (int t = 0; t < TILE; t++)
#define EACH_GRAIN(t) _Pragma("unroll") for (int t = 0; t < TILE; t += GRAIN)

// A table is columns of so many tiles, one after another.
typedef struct {
  global const number *numbers;
  uint tiles, screen_tiles;
  uint view, views;  // the view that a search has, among all
} table;

INLINE global const number *column_of(table data, uint column) {
  return data.numbers + (size_t)column * (data.tiles * TILE * SUBGROUP_SIZE * LANES);
}

// In a tile, neighbouring work-items have neighbouring grains.
#define GRAIN_AT(grains, tile, t) (grains)[(size_t)(tile) * (TILE / GRAIN * SUBGROUP_SIZE) + (t) / GRAIN * SUBGROUP_SIZE]

INLINE void read_column(table data, uint column, uint tile, vnumber values[TILE]) {
  global const grain *grains = (global const grain *)column_of(data, column) + MEMBER;
  EACH_GRAIN(t) SET_GRAIN(values, t, GRAIN_AT(grains, tile, t));
}

// The slots' values for one tile. A GPU writes private arrays through to slow memory, so there
// the first LOCAL_SLOTS slots, which are enough for most programs, are in local memory.
typedef struct {
  local grain *in_local;
  vnumber (*in_private)[TILE];
} store;

#define LOCAL_CELL(s, slot, t) ((local vnumber *)&GRAIN_AT((s).in_local, slot, t))[(t) % GRAIN]

INLINE vnumber value(store s, uint slot, int t) { return (int)slot < LOCAL_SLOTS ? LOCAL_CELL(s, slot, t) : s.in_private[slot][t]; }

INLINE void fetch(store s, uint slot, vnumber values[TILE]) {
  if ((int)slot < LOCAL_SLOTS) {
    EACH_GRAIN(t) SET_GRAIN(values, t, GRAIN_AT(s.in_local, slot, t));
  } else {
    ALONG_TILE(t) values[t] = s.in_private[slot][t];
  }
}

INLINE void keep(store s, uint slot, const vnumber values[TILE]) {
  if ((int)slot < LOCAL_SLOTS) {
    EACH_GRAIN(t) GRAIN_AT(s.in_local, slot, t) = GET_GRAIN(values, t);
  } else {
    ALONG_TILE(t) s.in_private[slot][t] = values[t];
  }
}

// A QUICK function reads all of a tile before it writes any, so that the reads overlap.
#define QUICK(f, expression)                         \
  case f: {                                          \
    vnumber a[TILE], b[TILE];                        \
    if (f == INPUT) read_column(data, i.y, tile, a); \
    if (f < INPUT) fetch(s, i.y, a);                 \
    if (f < INPUT && f != NOT) fetch(s, i.z, b);     \
    ALONG_TILE(t) a[t] = expression;                 \
    keep(s, i.w, a);                                 \
  } break
#define SLOW(f, expression)                                                      \
  case f:                                                                        \
    _Pragma("nounroll") for (int t = 0; t < TILE && (FUNCTIONS >> f & 1); t++) { \
      const vnumber x = value(s, i.y, t), result = expression;                   \
      if ((int)i.w < LOCAL_SLOTS) LOCAL_CELL(s, i.w, t) = result;                \
      else s.in_private[i.w][t] = result;                                        \
    }                                                                            \
    break

INLINE void run(const program *p, graph g, table data, uint tile, store s) {
  global const uint2 *at = (global const uint2 *)p->instructions + p->first;  // Words are cheaper to take apart.
  uint2 next = *at;
  for (uint left = FIRST_OUTPUT - p->first; left > 0; left--) {
    const uint4 i = (uint4)(next.x & 0xFFFF, next.x >> 16, next.y & 0xFFFF, next.y >> 16);
    next = *++at;
    switch (i.x) {
      QUICK(INPUT, a[t]);
#if CIRCUIT
      QUICK(AND, a[t] & b[t]);
      QUICK(OR, a[t] | b[t]);
      QUICK(NOT, ~a[t]);
      QUICK(NAND, ~(a[t] & b[t]));
      QUICK(NOR, ~(a[t] | b[t]));
      QUICK(XOR, a[t] ^ b[t]);
#else
      QUICK(CONSTANT, (vreal)g.constants[i.y]);
      QUICK(ADD, a[t] + b[t]);
      QUICK(SUBTRACT, a[t] - b[t]);
      QUICK(MULTIPLY, a[t] * b[t]);
      QUICK(DIVIDE, a[t] / b[t]);
      QUICK(LESS, a[t] < b[t] ? (vreal)1 : (vreal)0);
      SLOW(SIN, sin_vreal(x));
      SLOW(COS, cos_vreal(x));
      SLOW(SQRT, sqrt(x));
      SLOW(EXP, exp_vreal(x));
      SLOW(LOG, log_vreal(x));
      SLOW(POW, pow_vreal(x, value(s, i.z, t)));
#endif
    }
  }
}

#define OUTPUT(p, k) (p)->instructions[FIRST_OUTPUT + (k)].x
