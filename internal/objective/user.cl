
INLINE real lane_of(vreal value, int lane) {
  real lanes[LANES];
  STORE(value, lanes);
  return lanes[lane];
}

// call_user runs the user's function, which gives USER_RESULTS numbers: its cost, or its outputs.
INLINE void call_user(GENE_SPACE const vreal *values, global const real *data, private vreal *results) {
  global const real *own = data + USER_DATA;
#ifdef USER_ON_VECTORS
  vreal copy[GENES];
  for (int j = 0; j < GENES; j++) copy[j] = values[j];
  USER_ON_VECTORS((vmask)-1, copy, own, integer_at(own), data + integer_at(own + 2), results);
#else
  real lanes[USER_RESULTS][LANES];
  _Pragma("nounroll") for (int lane = 0; lane < LANES; lane++) {
    real copy[GENES], given[USER_RESULTS];
    for (int j = 0; j < GENES; j++) copy[j] = lane_of(values[j], lane);
    skerry_call(copy, own, integer_at(own), data + integer_at(own + 2), given);
    for (int k = 0; k < USER_RESULTS; k++) lanes[k][lane] = given[k];
  }
  for (int k = 0; k < USER_RESULTS; k++) results[k] = LOAD(lanes[k]);
#endif
}
