// One interpreter for every program. A work-group has a deme, and all its work-items run each
// instruction together, each over TILE vectors of rows.

#if CIRCUIT
#define NUMBER uint  // 32 rows
#else
#define NUMBER REAL
#endif
typedef NUMBER number;
typedef VEC(NUMBER) vnumber;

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

INLINE global const grain *own_grains(table data, uint column) { return (global const grain *)column_of(data, column) + MEMBER; }

INLINE void read_column(table data, uint column, uint tile, vnumber values[TILE]) {
  global const grain *grains = own_grains(data, column);
  EACH_GRAIN(t) SET_GRAIN(values, t, GRAIN_AT(grains, tile, t));
}

// A store is all that an operand can name, for one tile. A GPU writes private arrays through to slow
// memory, so there the first LOCAL_SLOTS slots, which are used most, are in local memory.
typedef struct {
  local grain *in_local;
  vnumber (*in_private)[TILE];
  WORK const real *constants;
  table data;
  uint tile;
} store;

#define LOCAL_CELL(s, slot, t) ((local vnumber *)&GRAIN_AT((s).in_local, slot, t))[(t) % GRAIN]

INLINE vnumber value(store s, uint operand, int t) {
  if ((int)operand < LOCAL_SLOTS) return LOCAL_CELL(s, operand, t);
  if (!is_direct(operand)) return s.in_private[operand][t];
  const uint cell = operand - SLOTS;
  if (!CIRCUIT && cell >= INPUTS) return (number)s.constants[cell - INPUTS];
  return ((global const vnumber *)&GRAIN_AT(own_grains(s.data, cell), s.tile, t))[t % GRAIN];
}

// fetch is value for the whole tile.
INLINE void fetch(store s, uint operand, vnumber values[TILE]) {
  const uint cell = operand - SLOTS;
  if ((int)operand < LOCAL_SLOTS) {
    EACH_GRAIN(t) SET_GRAIN(values, t, GRAIN_AT(s.in_local, operand, t));
  } else if (!CIRCUIT && is_direct(operand) && cell >= INPUTS) {
    ALONG_TILE(t) values[t] = (number)s.constants[cell - INPUTS];
  } else if (is_direct(operand)) {
    read_column(s.data, cell, s.tile, values);
  } else {
    ALONG_TILE(t) values[t] = s.in_private[operand][t];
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
#define QUICK(f, expression)                             \
  case f: {                                              \
    vnumber a[TILE], b[TILE];                            \
    if (f == INPUT) read_column(s.data, i.y, s.tile, a); \
    if (f < INPUT) fetch(s, i.y, a);                     \
    if (f < INPUT && f != NOT) fetch(s, i.z, b);         \
    ALONG_TILE(t) a[t] = expression;                     \
    keep(s, i.w, a);                                     \
  } break
#define SLOW(f, expression)                                                      \
  case f:                                                                        \
    _Pragma("nounroll") for (int t = 0; t < TILE && (FUNCTIONS >> f & 1); t++) { \
      const vnumber x = value(s, i.y, t), result = expression;                   \
      if ((int)i.w < LOCAL_SLOTS) LOCAL_CELL(s, i.w, t) = result;                \
      else s.in_private[i.w][t] = result;                                        \
    }                                                                            \
    break

// Arithmetic is most of a program. On a GPU, where a fetch has four branches, it pays for the four functions to share theirs.
#if !CIRCUIT && SUBGROUP_SIZE > 1
#define SHARED_FETCHES
INLINE void calculate(uint4 i, store s) {
  vreal a[TILE], b[TILE];
  fetch(s, i.z, b), fetch(s, i.y, a);
  if (i.x <= SUBTRACT) {
    const real sign = i.x == ADD ? 1 : -1;
    ALONG_TILE(t) a[t] += sign * b[t];
  } else if (i.x == MULTIPLY) {
    ALONG_TILE(t) a[t] *= b[t];
  } else {
    ALONG_TILE(t) a[t] /= b[t];
  }
  keep(s, i.w, a);
}
#endif

INLINE void run(const program *p, store s) {
  WORK const uint2 *at = (WORK const uint2 *)p->instructions + p->first;  // Words are cheaper to take apart.
  uint2 next = *at;
  for (uint left = FIRST_OUTPUT - p->first; left > 0; left--) {
    const uint4 i = (uint4)(next.x & 0xFFFF, next.x >> 16, next.y & 0xFFFF, next.y >> 16);
    next = *++at;
#ifdef SHARED_FETCHES
    if (i.x <= DIVIDE) {
      calculate(i, s);
      continue;
    }
#endif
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
      QUICK(CONSTANT, (vreal)s.constants[i.y]);
#ifndef SHARED_FETCHES
      QUICK(ADD, a[t] + b[t]);
      QUICK(SUBTRACT, a[t] - b[t]);
      QUICK(MULTIPLY, a[t] * b[t]);
      QUICK(DIVIDE, a[t] / b[t]);
#endif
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
