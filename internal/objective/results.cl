// What the formulas give for some genes: the objective, the violation, and then any other objectives.
// SIMULATED is the number of a simulator's outputs, which the formulas read after the values.

// values_of decodes genes into the sub-group's room.
INLINE GENE_SPACE const vreal *values_of(GENE_SPACE const vreal *genes, global const real *data, const subgroup *sg) {
#if CODED
  decode(genes, data, sg->values);
  SUBGROUP_BARRIER();
  return sg->values;
#else
  return genes;
#endif
}

INLINE void find_results(GENE_SPACE const vreal *genes, global const real *data, const subgroup *sg, private vreal *results) {
  GENE_SPACE const vreal *values = values_of(genes, data, sg);
#if defined(SIMULATED)
  vreal inputs[GENES + SIMULATED];
  for (int j = 0; j < GENES; j++) inputs[j] = values[j];
  call_user(values, data, inputs + GENES);
  formula(inputs, data + FORMULA_DATA, sg, results);
#else
  formula(values, data + FORMULA_DATA, sg, results);
#if defined(USER_DATA)  // The user's cost takes the place of the formula's objective, which is 0.
  call_user(values, data, results);
#endif
#endif
}
