// Elementary functions that are cheaper than a driver's. docs/kernels.md states
// their accuracy. The polynomials are minimax fits on the reduced ranges.

#if BITS == 64
#define BY_BITS(single, twice) (twice)
#define WORD long
#define UWORD ulong
#else
#define BY_BITS(single, twice) (single)
#define WORD int
#define UWORD uint
#endif
#define FRACTION_BITS BY_BITS(23, 52)
#define BIAS BY_BITS(127, 1023)
typedef VEC(WORD) vword;

// A number of this size has no bits for a fraction, so adding it rounds.
#define ROUNDER BY_BITS(0x1p23f, 0x1p52)

// nearest rounds a number of modest size to a multiple of a unit, which is a power
// of two. The multiple's low bits are then those of `*bits`.
INLINE vreal nearest(vreal x, real unit, vword *bits) {
  const real rounder = (real)1.5f * unit * ROUNDER;
  const vreal sum = x + rounder;
  *bits = AS(WORD, sum);
  return sum - rounder;
}

INLINE vreal negate_if_odd(vreal x, vword n) { return AS(REAL, AS(UWORD, x) + (AS(UWORD, n) << BITS - 1)); }

// cos_turns and sin_turns take an angle in whole turns, which is easy to reduce.
// One so large that it has no bits for eighths of a turn gives some number from -1 to 1.
INLINE vreal cos_turns(vreal x) {
#if BITS == 32 && LANES == 1 && defined(__NV_CL_C_VERSION)  // Within half a turn of 0, NVIDIA's instruction is good to 4.2e-7.
  vword turns;
  return native_cos((x - nearest(x, 1, &turns)) * (2 * M_PI_F));
#endif
  vword halves;
  const vreal r = x - nearest(x, 0.5f, &halves), q = r * r > (real)0.0625f ? (vreal)0.0625f : r * r;
  const vreal y = (real)1 + q * BY_BITS(-19.7391821f + q * (64.9352215f + q * (-85.2540075f + q * 56.3406486f)),
      -19.73920880217871 + q * (64.93939402266471 + q * (-85.45681720605853 + q * (60.244641317372725 +
      q * (-26.42625419538652 + q * (7.903464726166408 + q * (-1.7132389566805217 + q * 0.272023567975917)))))));
  return negate_if_odd(y, halves);
}

INLINE vreal sin_turns(vreal x) {
  vword halves;
  const vreal r = x - nearest(x, 0.5f, &halves), q = r * r;
  const vreal y = r * BY_BITS(6.28318527f + q * (-41.3416775f + q * (81.6022312f + q * (-76.5749922f + q * 39.710918f))),
      6.283185307179586 + q * (-41.341702240399755 + q * (81.60524927607341 + q * (-76.7058597527985 + q * (42.058693923785185 +
      q * (-15.094641620508193 + q * (3.819927050444659 + q * (-0.7177235798084587 + q * 0.10085632934611695))))))));
  return negate_if_odd(y > (real)1 ? (vreal)1 : y < (real)-1 ? (vreal)-1 : y, halves);
}

#if LANES == 1  // A GPU's own are quick.

#define sin_vreal sin
#define cos_vreal cos
#define tan_vreal tan
#define exp_vreal exp
#define log_vreal log
#define pow_vreal pow
#define fmod_vreal fmod

#else

// WITH_FALLBACK leaves the lanes that are not `usual` to the driver, one at a time. They
// are rare, and in PoCL 3.1 one huge float32 lane would spoil the sine of the others.
#define WITH_FALLBACK(usual, quick, slow)                   \
  const vmask fine = usual;                                 \
  const vreal result = quick;                               \
  if (!ANY(!fine)) return result;                           \
  real xs[LANES], results[LANES];                           \
  WORD fines[LANES];                                        \
  STORE(x, xs), STORE(result, results), STORE(fine, fines); \
  _Pragma("nounroll") for (int i = 0; i < LANES; i++) {     \
    if (!fines[i]) results[i] = slow;                       \
  }                                                         \
  return LOAD(results)

#define IS_MODEST(angle) (fabs(angle) < BY_BITS(3e4f, 3e7))

// in_turns takes whole turns off a modest angle, in parts whose products are exact (Cody and Waite, 1980).
INLINE vreal in_turns(vreal x) {
  const real per_radian = BY_BITS(0.159154943f, 0.15915494309189535);
  vword unused;
  const vreal n = nearest(x * per_radian, 1, &unused);
  return per_radian * BY_BITS(x - n * 0x1.92p2f - n * 0x1.fb4p-10f - n * 3.01991598e-7f,
                              x - n * 0x1.921fb548p2 + n * 0x1.de973dc8p-29 + n * 1.401373759235972e-18);
}

INLINE vreal sin_vreal(vreal x) { WITH_FALLBACK(IS_MODEST(x), sin_turns(in_turns(x)), sin(xs[i])); }
INLINE vreal cos_vreal(vreal x) { WITH_FALLBACK(IS_MODEST(x), cos_turns(in_turns(x)), cos(xs[i])); }
INLINE vreal tan_vreal(vreal x) { WITH_FALLBACK(IS_MODEST(x), tan(fine ? x : (vreal)0), tan(xs[i])); }

// ln 2 in two parts, of which the first has an exact product with any exponent.
#define LN2_HIGH BY_BITS(0x1.62ep-1f, 0x1.62e42ffp-1)
#define LN2_LOW BY_BITS(3.19461849e-5f, -4.2009150726810846e-11)

// The power of two is applied in halves, so that it can underflow and overflow.
INLINE vreal exp_vreal(vreal x) {
  x = limit(x, BY_BITS(-110, -750), BY_BITS(90, 715));
  vword whole, part;
  const vreal n = nearest(x * BY_BITS(M_LOG2E_F, M_LOG2E), 1, &whole), r = x - n * LN2_HIGH - n * LN2_LOW;
  nearest(n * (real)0.5f, 1, &part);
  const vreal y = (real)1 + (r + r * r * BY_BITS(0.500000003f + r * (0.166665766f + r * (0.0416663741f + r * (0.00836323506f + r * 0.00139412184f))),
      0.5000000000000001 + r * (0.16666666666666674 + r * (0.04166666666662382 + r * (0.008333333333322127 + r * (0.0013888888917368719 +
      r * (0.0001984126988683847 + r * (2.480152105568603e-05 + r * (2.755724205732427e-06 + r * (2.762020249996609e-07 + r * 2.511015500601476e-08))))))))));
  return y * AS(REAL, (part + BIAS) << FRACTION_BITS) * AS(REAL, (whole - part + BIAS) << FRACTION_BITS);
}

#define IS_PLAIN(x) ((x >= BY_BITS(FLT_MIN, DBL_MIN)) & (x < (real)INFINITY))

// plain_log splits a positive normal number into 2^n and a factor from sqrt(1/2) to sqrt(2).
INLINE vreal plain_log(vreal x) {
  const vword least = AS(WORD, (vreal)BY_BITS(M_SQRT1_2_F, M_SQRT1_2)), shifted = AS(WORD, x) + (AS(WORD, (vreal)1) - least);
  const vreal n = AS(REAL, (shifted >> FRACTION_BITS & 2 * BIAS + 1) | AS(WORD, (vreal)ROUNDER)) - (ROUNDER + BIAS);
  const vreal f = AS(REAL, (shifted & ((WORD)1 << FRACTION_BITS) - 1) + least) - (real)1, s = f / (f + (real)2), q = s * s;
  const vreal rest = q * BY_BITS(0.666667767f + q * (0.399774956f + q * 0.298730731f),
      0.6666666666666735 + q * (0.39999999999411096 + q * (0.2857142874326253 + q * (0.2222219847600579 +
      q * (0.18183569738681835 + q * (0.15313903277172927 + q * 0.14797507392305292))))));
  // The small terms come first, so that only the last sum rounds at full size.
  const vreal bend = (real)0.5f * f * f;
  return n * LN2_HIGH + (f - (bend - (s * (bend + rest) + n * LN2_LOW)));
}

// Negative and NaN arguments are common, so they give NaN without the slow fallback.
INLINE vreal log_vreal(vreal x) { WITH_FALLBACK(IS_PLAIN(x) | !(x >= (real)0), x > (real)0 ? plain_log(x) : (vreal)NAN, log(xs[i])); }

// On AVX-512, PoCL 3.1's pow and fmod of eight doubles are wrong in half the lanes, and
// fmod may never return. There PIECEWISE gives them four at a time, which is slower.
#if BITS == 32 || !defined(__AVX512F__)
#define PIECEWISE(f, x, y) f(x, y)
#elif LANES == 8
#define PIECEWISE(f, x, y) (vreal)(f(x.lo, y.lo), f(x.hi, y.hi))
#else
#define PIECEWISE(f, x, y) (vreal)(f(x.lo.lo, y.lo.lo), f(x.lo.hi, y.lo.hi), f(x.hi.lo, y.hi.lo), f(x.hi.hi, y.hi.hi))
#endif

INLINE vreal fmod_vreal(vreal x, vreal y) { return PIECEWISE(fmod, x, y); }

// The error grows with the result's logarithm, which is therefore kept small.
// The driver's pow takes the cases that may have an exact result: exponents such as 3 and 0.5,
// and results close to a number with few digits, such as 81^0.25.
// A negative base is common, as on the side of a choice that is not taken. With a fraction for
// an exponent it gives NaN without the driver.
INLINE vreal pow_vreal(vreal x, vreal y) {
  vword unused;
  const vreal logarithm = y * plain_log(x), quick = exp_vreal(logarithm);
  const vmask has_digits = (AS(WORD, quick) + BY_BITS(32, 256) & BY_BITS(0x7FFF, 0xFFFFFFFFL)) > BY_BITS(64, 512);
  const vmask modest = IS_PLAIN(x) & (fabs(logarithm) < BY_BITS(12, 48)) & (nearest(y, 0.5f, &unused) != y) & has_digits;
  const vmask undefined = !(x >= (real)0) & (x != (real)-INFINITY) & (y != floor(y)), known = modest | undefined;
  const vreal result = undefined ? (vreal)NAN : quick;
  return ANY(!known) ? (known ? result : PIECEWISE(pow, x, y)) : result;
}

#endif
