
// read_outputs gives the outputs of LANES points for each work-item. Each gene, and each output, is a vector of its points.
kernel void read_outputs(global const real *points, global const real *data, global real *outputs) {
  const size_t block = get_global_id(0);
  vreal genes[GENES], decoded[CODED ? GENES : 1], results[SIMULATED];
  const subgroup alone = {0, decoded};
  for (int j = 0; j < GENES; j++) genes[j] = LOAD(points + (block * GENES + j) * LANES);
  call_user(values_of(genes, data, &alone), data, results);
  for (int k = 0; k < SIMULATED; k++) STORE(results[k], outputs + (block * SIMULATED + k) * LANES);
}
