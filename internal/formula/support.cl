// What emitted formulas call. The macros serve scalars and vectors alike, and
// are only given plain values.
#ifndef FORMULA_SUPPORT
#define FORMULA_SUPPORT

#define INSIDE(i, n) ((i >= (real)0) & (i < n) & (i == floor(i)))
#define RANGE_END(x) (x == floor(x) && fabs(x) <= (real)(1 << 30))

// The prelude has these for a vreal.
#define sin_real sin
#define cos_real cos
#define tan_real tan
#define exp_real exp
#define log_real log
#define pow_real pow
#define fmod_real fmod

#if LANES == 1
#define FIRST_LANE(x) (x)
#else
#define FIRST_LANE(x) (x).s0
#endif

// The remainder has the sign of its divisor.
#define DEFINE_MODULO(T)                                                                 \
  INLINE T modulo_##T(T a, T b) {                                                        \
    const T r = fmod_##T(a, b);                                                          \
    return copysign(((r != (real)0) & ((r < (real)0) != (b < (real)0))) ? r + b : r, b); \
  }
DEFINE_MODULO(real)
DEFINE_MODULO(vreal)

// Each lane reads its own element. The offsets are already inside the array;
// the clamp holds even if float32 has rounded one.
INLINE vreal genes_at(GENE_SPACE const vreal *x, vreal offsets) {
  real at[LANES], found[LANES], gene[LANES];
  STORE(offsets, at);
  for (int lane = 0; lane < LANES; lane++) {
    STORE(x[clamp((int)at[lane], 0, GENES - 1)], gene);
    found[lane] = gene[lane];
  }
  return LOAD(found);
}

// carry moves the part of a long sum into its total, and keeps what rounding
// loses for the next time (Kahan, 1965).
INLINE void carry(vreal *part, vreal *total, vreal *lost) {
  const vreal term = *part - *lost, sum = *total + term;
  *lost = fabs(sum) < (real)INFINITY ? (sum - *total) - term : (vreal)0;
  *total = sum, *part = 0;
}

INLINE vreal data_at(global const real *data, int length, vreal offsets) {
  const vint at = clamp(TO(int, offsets), (vint)0, (vint)(length - 1));
  return GATHER(vreal, data, at);
}

#endif
