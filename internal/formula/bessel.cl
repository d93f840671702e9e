// The Bessel functions J0 and J1, which OpenCL lacks.
#ifndef FORMULA_BESSEL
#define FORMULA_BESSEL

// Bessel's integral over a quarter of a turn (DLMF 10.9.1 and 10.9.2). The midpoint rule is
// exact for it but for J of about four times the number of nodes.
INLINE vreal bessel_near(int order, vreal x) {
  const int nodes = BY_BITS(7, 14);
  const vreal turns = x * BY_BITS(M_1_PI_F, M_1_PI) / 2;
  vreal sum = 0;
  _Pragma("nounroll") for (int k = 0; k < nodes; k++) {
    const vreal sine = sin_turns((vreal)((real)(2 * k + 1) / (8 * nodes)));
    sum += order == 0 ? cos_turns(turns * sine) : sine * sin_turns(turns * sine);
  }
  return sum / (real)nodes;
}

// Hankel's expansion for a large positive x (DLMF 10.17.3).
INLINE vreal bessel_far(int order, vreal x) {
  const vreal step = (real)0.125f / x;
  vreal p = 1, q = 0, term = 1;
  _Pragma("nounroll") for (int k = 1; k < BY_BITS(10, 22); k += 2) {
    term *= step * ((real)(4 * order - (2 * k - 1) * (2 * k - 1)) / k);
    q += term;
    term *= step * ((real)((2 * k + 1) * (2 * k + 1) - 4 * order) / (k + 1));
    p += term;
  }
  const vreal sine = sin_vreal(x), cosine = cos_vreal(x), sum = sine + cosine, difference = sine - cosine;
  return (order == 0 ? p * sum - q * difference : p * difference + q * sum) * sqrt(BY_BITS(M_1_PI_F, M_1_PI) / x);
}

INLINE vreal bessel_vreal(int order, vreal x) {
  const vmask near = fabs(x) < BY_BITS(10, 20);
  vreal y = 0;
  if (ANY(!near)) y = bessel_far(order, fabs(x)) * (order == 0 ? (vreal)1 : sign(x));
  if (ANY(near)) y = near ? bessel_near(order, x) : y;
  return y;
}

#define bessel_real(order, x) FIRST_LANE(bessel_vreal(order, (vreal)(x)))

#endif
