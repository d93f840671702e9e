// The real part of the Faddeeva function, as voigt.go has it.
#ifndef FORMULA_VOIGT
#define FORMULA_VOIGT

INLINE vreal faddeeva_vreal(vreal a, vreal b) {
  const real h = 0.5f, pi = BY_BITS(M_PI_F, M_PI), decay = BY_BITS(0.778800783f, 0.7788007830714049);  // exp(-h^2)
  const vreal middle = a - h * (floor(a / h) + (real)0.5f), d = a - middle;
  const vreal peak = exp_vreal(-middle * middle), tilt = exp_vreal(-2 * h * middle), untilt = (real)1 / tilt;
  vreal left = peak, right = peak, sum = peak / (d * d + b * b);
  real ratio = decay;
  _Pragma("nounroll") for (int k = 1; k <= BY_BITS(9, 13); k++) {
    left *= ratio * untilt, right *= ratio * tilt, ratio *= decay * decay;
    const vreal to_left = (d + k * h) * (d + k * h) + b * b, to_right = (d - k * h) * (d - k * h) + b * b;
    sum += (left * to_right + right * to_left) / (to_left * to_right);
  }
  const vreal pole = (real)2 * exp_vreal(b * b - a * a) * cos_turns(a * b / pi) / ((real)1 + exp_vreal(2 * pi / h * b));
  return h / pi * b * sum + (b >= pi / h ? (vreal)0 : pole);
}

#define faddeeva_real(a, b) FIRST_LANE(faddeeva_vreal((vreal)(a), (vreal)(b)))

#endif
