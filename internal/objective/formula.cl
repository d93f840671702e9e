
// A formula as an objective. SIGN is -1 to maximise it.
INLINE fitness objective(const vreal *genes, global const real *data) {
  vreal results[2];
#ifdef CODED
  vreal values[GENES];
  decode(genes, data, values);
  formula(values, data, results);
#else
  formula(genes, data, results);
#endif
  return judge(results[1], (real)SIGN * results[0]);
}
