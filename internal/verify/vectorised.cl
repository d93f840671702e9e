// Writes a sample's value at each of n points, from the scalar source and then from its translation.
kernel void run_both(global const real *points, global real *out, int which, uint n) {
  const uint at = get_global_id(0) * LANES;
  for (uint i = at; i < at + LANES; i++) out[i] = sample(which, points[i], points[n + i], points);
  STORE(ENTRY((vmask)-1, which, LOAD(points + at), LOAD(points + n + at), points), out + n + at);
}
