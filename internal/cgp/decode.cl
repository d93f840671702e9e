// Graphs, and how the first work-item of a group turns one into a program. Both lie in the
// deme's workspace.

#if LOCAL_WORKSPACE
#define WORK local
#else
#define WORK global
#endif

// These must match genome.Function, but for INPUT and CONSTANT, which occur only in
// instructions.
enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, SIN, COS, SQRT, EXP, LOG, POW, LESS, AND, OR, NOT, NAND, NOR, XOR, INPUT, CONSTANT };

// A graph is a cell for each input, constant, node and output, in that order:
// a function, the two cells that it reads, and a mark that is not 0 if it is active. decode
// sets the marks, for mutate.
#define TERMINALS (INPUTS + CONSTANTS)
#define FIRST_OUTPUT (TERMINALS + NODES)
#define CELLS (FIRST_OUTPUT + OUTPUTS)

typedef struct {
  WORK ushort4 *cells;
  WORK real *constants;
} graph;

// An instruction is a function, its two operands, and the slot that it writes. INPUT and CONSTANT
// have the input's or constant's number in place of operands.
// A program lies at the end of its buffer, before an entry for each output.
typedef struct {
  WORK ushort4 *instructions;
  uint first, nodes;
  bool fits;  // it needs no more than SLOTS slots
} program;

INLINE bool is_unary(uint f) { return (f >= SIN && f <= LOG) || f == NOT; }

// In a GPU's groups, the outputs and the last DIRECT_NODES nodes read inputs and constants where they lie,
// so that a short program needs few slots. Such an operand is SLOTS plus its cell.
#define DIRECT_NODES (SUBGROUP_SIZE > 1 ? 32 : 0)
INLINE bool is_direct(uint operand) { return DIRECT_NODES > 0 && operand >= SLOTS; }

// A slot is in use from its cell's instruction to the last that reads it.
typedef struct {
  WORK ushort *of_cell, *spare;  // a cell's slot plus 1, or INACTIVE, or READ_DIRECTLY
  uint spares, used;
} slots;
enum { INACTIVE = 0, READ_DIRECTLY = 0xFFFF };

INLINE ushort operand_for(slots *s, uint cell, int later_nodes) {
  if (cell < TERMINALS && later_nodes < DIRECT_NODES) {
    s->of_cell[cell] = READ_DIRECTLY;
    return SLOTS + cell;
  }
  ushort slot = s->of_cell[cell];
  if (slot == INACTIVE || slot == READ_DIRECTLY) s->of_cell[cell] = slot = s->spares > 0 ? s->spare[--s->spares] : ++s->used;
  return slot - 1;
}

// decode makes one backward pass over the first `span` nodes. A cell is active if a later one
// reads it. of_cell is all INACTIVE before and after.
INLINE program decode(graph g, uint span, uint outputs, WORK ushort4 *instructions, WORK ushort *of_cell, WORK ushort *spare) {
  slots s = {of_cell, spare, 0, 0};
  program p = {instructions, FIRST_OUTPUT, 0, true};
  for (uint i = 0; i < outputs; i++) instructions[FIRST_OUTPUT + i] = (ushort4)operand_for(&s, g.cells[FIRST_OUTPUT + i].y, 0);
  for (int cell = TERMINALS + span - 1; cell >= 0; cell--) {
    const ushort slot = of_cell[cell];
    ((WORK ushort *)(g.cells + cell))[3] = slot;
    if (slot == INACTIVE) continue;
    of_cell[cell] = INACTIVE;
    if (slot == READ_DIRECTLY) continue;
    s.spare[s.spares++] = slot;
    ushort4 instruction = (ushort4)(cell < INPUTS ? INPUT : CONSTANT, cell < INPUTS ? cell : cell - INPUTS, 0, slot - 1);
    if (cell >= TERMINALS) {
      const ushort4 node = g.cells[cell];
      instruction.x = node.x, instruction.y = operand_for(&s, node.y, p.nodes);
      instruction.z = is_unary(node.x) ? instruction.y : operand_for(&s, node.z, p.nodes);
      p.nodes++;
    }
    instructions[--p.first] = instruction;
  }
  p.fits = s.used <= SLOTS;
  return p;
}

// OUTPUT is the operand that holds a program's k-th output.
#define OUTPUT(p, k) (p)->instructions[FIRST_OUTPUT + (k)].x
