// What emitted formulas call. The macros serve scalars and vectors alike, and
// are only given plain values.
#ifndef FORMULA_SUPPORT
#define FORMULA_SUPPORT

#define OTHER_SIGN(r, b) ((r != (real)0) & ((r < (real)0) != (b < (real)0)))
#define MODULO(a, b) copysign(OTHER_SIGN(fmod(a, b), b) ? fmod(a, b) + b : fmod(a, b), b)
#define FLOOR_DIVIDE(a, b) rint((a - MODULO(a, b)) / b)

#define INSIDE(i, n) ((i >= (real)0) & (i < n) & (i == floor(i)))
#define RANGE_END(x) (x == floor(x) && fabs(x) <= (real)(1 << 30))

#define sin_real sin
#define cos_real cos
#define tan_real tan

// The sine of k pi x is much quicker from k x, which is easy to reduce. In
// float32 a Taylor series then does, to within 2e-7.
#if BITS == 32
#define HALF_TURNS(f, k, x, angle) f##_half_turns(k * x)

INLINE vreal cos_half_turns(vreal x) {
  const vreal a = fabs(x - 2.0f * rint(0.5f * x)), r = a > 0.5f ? 1.0f - a : a, q = r * r;
  const vreal y = 1.0f + q * (-4.9348022f + q * (4.0587121f + q * (-1.3352628f + q * (0.23533063f + q * (-0.025806891f + q * 0.0019295743f)))));
  return a > 0.5f ? -y : y;
}

INLINE vreal sin_half_turns(vreal x) {
  const vreal t = x - 2.0f * rint(0.5f * x), r = fabs(t) > 0.5f ? 1.0f - fabs(t) : fabs(t), q = r * r;
  const vreal y = r * (3.1415927f + q * (-5.1677128f + q * (2.550164f + q * (-0.59926453f + q * (0.082145887f + q * (-0.0073704309f + q * 0.00046630281f))))));
  return copysign(y > 1.0f ? (vreal)1 : y, t);
}
#elif LANES == 1
#define HALF_TURNS(f, k, x, angle) f##pi(k * x)
#else
#define HALF_TURNS(f, k, x, angle) f##_vreal(angle)
#endif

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
