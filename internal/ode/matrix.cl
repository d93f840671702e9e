// The Jacobian of the rates, and the linear equations of a Rosenbrock step. device.go defines
// STATES, ENTRIES, DIRECTIONS, USES_TIME and DENSE, and unless DENSE, the tables that are named here.
//
// The matrix lies row by row, with room for what elimination fills in. There is no pivoting, which would
// part the lanes: a small pivot spoils only one step, and a shorter one has a larger diagonal.

#if DENSE  // Only with constant indices can a GPU keep arrays in registers.
#define UNROLL_IF_SMALL UNROLL_ON_GPU
#define ROW_START(i) ((i) * STATES)
#define DIAGONAL(i) ((i) * STATES + (i))
#define COLUMN(at) ((at) % STATES)
#define FIRST_SLOPE(direction) ((direction) * STATES)
#define SLOPE_ROW(slope) ((slope) % STATES)
#define SLOPE_ENTRY(slope) ((slope) % STATES * STATES + (slope) / STATES)
#else
#define UNROLL_IF_SMALL _Pragma("nounroll")
#define ROW_START(i) row_starts[i]
#define DIAGONAL(i) diagonals[i]
#define COLUMN(at) columns[at]
#define FIRST_SLOPE(direction) first_slopes[direction]
#define SLOPE_ROW(slope) slope_rows[slope]
#define SLOPE_ENTRY(slope) slope_entries[slope]
#endif

#define EACH(i, from, to) UNROLL_IF_SMALL for (int i = from; i < to; i++)
#define EACH_STATE(i) EACH(i, 0, STATES)
// A direction moves states that no rate has two of. After those comes one for the time, if the rates use it.
#define EACH_DIRECTION(d) EACH(d, 0, DIRECTIONS + USES_TIME)

typedef struct { vreal entries[ENTRIES], by_time[STATES]; } jacobian;

// A slope that is not finite, as a root's is at 0, counts as none. That costs one step its order.
INLINE vreal finite_slope(vreal slope) { return fabs(slope) < (real)INFINITY ? slope : (vreal)0; }

// store_slopes takes the slopes of all rates along a direction. The entries are their negatives.
INLINE void store_slopes(jacobian *m, int direction, const vreal *slopes) {
  if (!DENSE && direction == 0) EACH(at, 0, ENTRIES) m->entries[at] = 0;
  if (USES_TIME && direction == DIRECTIONS) {
    EACH_STATE(i) m->by_time[i] = finite_slope(slopes[i]);
  } else {
    EACH(s, FIRST_SLOPE(direction), FIRST_SLOPE(direction + 1)) m->entries[SLOPE_ENTRY(s)] = -finite_slope(slopes[SLOPE_ROW(s)]);
  }
}

// decompose adds a shift to the diagonal, and leaves the factors L and U with the reciprocals
// of U's diagonal. It returns the sign of the determinant. `row` is scratch, for all states.
INLINE vreal decompose(jacobian *m, vreal shift, vreal *row) {
  vreal sign = 1;
  EACH_STATE(i) {
    EACH(at, ROW_START(i), ROW_START(i + 1)) row[COLUMN(at)] = m->entries[at];
    row[i] += shift;
    EACH(at, ROW_START(i), DIAGONAL(i)) {
      const int j = COLUMN(at);
      const vreal multiple = row[j] * m->entries[DIAGONAL(j)];
      row[j] = multiple;
      EACH(above, DIAGONAL(j) + 1, ROW_START(j + 1)) row[COLUMN(above)] -= multiple * m->entries[above];
    }
    sign = row[i] < (real)0 ? -sign : sign;
    row[i] = (real)1 / row[i];
    EACH(at, ROW_START(i), ROW_START(i + 1)) m->entries[at] = row[COLUMN(at)];
  }
  return sign;
}

// solve replaces the right-hand side x by the solution.
INLINE void solve(const jacobian *m, vreal *x) {
  EACH_STATE(i) {
    vreal rest = x[i];
    EACH(at, ROW_START(i), DIAGONAL(i)) rest -= m->entries[at] * x[COLUMN(at)];
    x[i] = rest;
  }
  EACH_STATE(from_last) {
    const int i = STATES - 1 - from_last;
    vreal rest = x[i];
    EACH(at, DIAGONAL(i) + 1, ROW_START(i + 1)) rest -= m->entries[at] * x[COLUMN(at)];
    x[i] = rest * m->entries[DIAGONAL(i)];
  }
}
