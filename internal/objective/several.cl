
// objectives gives the costs of several, and returns the violation. Unless all those are finite, it makes them all infinite.
INLINE vreal objectives(GENE_SPACE const vreal *genes, global const real *data, const subgroup *sg, vreal costs[OBJECTIVES]) {
  const real signs[] = {SIGNS};
  vreal results[OBJECTIVES + 1];
  find_results(genes, data, sg, results);
  const vreal violation = results[1];
  results[1] = results[0];
  vmask finite = fabs(violation) < (real)INFINITY;
  for (int k = 0; k < OBJECTIVES; k++) finite &= fabs(results[1 + k]) < (real)INFINITY;
  for (int k = 0; k < OBJECTIVES; k++) costs[k] = finite ? signs[k] * results[1 + k] : (vreal)INFINITY;
  return finite ? violation : (vreal)INFINITY;
}
