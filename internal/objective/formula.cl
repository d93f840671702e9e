
// A formula as an objective. SIGN is -1 to maximise it.
INLINE fitness objective(const vreal *x, global const real *data) {
  return judge((vreal)0, (real)SIGN * formula(x, data));
}
