
INLINE real lane_of(vreal value, int lane) {
  real lanes[LANES];
  STORE(value, lanes);
  return lanes[lane];
}

// SIGN is -1 to maximise. The formula gives the objective and the violation;
// where the user has written the objective in OpenCL C, only the violation.
INLINE fitness objective(GENE_SPACE const vreal *genes, global const real *data, const subgroup *sg) {
#if CODED
  decode(genes, data, sg->values);
  SUBGROUP_BARRIER();
  genes = sg->values;
#endif
  vreal results[2];
  formula(genes, data + FORMULA_DATA, sg, results);
#if defined(USER_ON_VECTORS)
  vreal values[GENES];
  for (int j = 0; j < GENES; j++) values[j] = genes[j];
  results[0] = USER_ON_VECTORS((vmask)-1, values, data + USER_DATA, integer_at(data + USER_DATA), data + integer_at(data + USER_DATA + 2));
#elif defined(USER_DATA)
  real costs[LANES];
  _Pragma("nounroll") for (int lane = 0; lane < LANES; lane++) {
    real values[GENES];
    for (int j = 0; j < GENES; j++) values[j] = lane_of(genes[j], lane);
    costs[lane] = skerry_cost(values, data + USER_DATA, integer_at(data + USER_DATA), data + integer_at(data + USER_DATA + 2));
  }
  results[0] = LOAD(costs);
#endif
  return make_fitness(results[1], (real)SIGN * results[0]);
}
