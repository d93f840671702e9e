// evaluate puts a row of POINTS values for each formula. The host defines
// EACH_FORMULA as an EVALUATE for each.
#define EVALUATE(f, offset, row) f(x, data + offset, 0, values), STORE(values[0], out + row * POINTS + at);

kernel void evaluate(global const real *points, global const real *data, global real *out) {
  const uint at = get_global_id(0) * LANES;
  vreal x[GENES], values[2];
  for (int j = 0; j < GENES; j++) x[j] = LOAD(points + j * POINTS + at);
  EACH_FORMULA
}
