
// SIGN is -1 to maximise.
INLINE fitness objective(GENE_SPACE const vreal *genes, global const real *data, const subgroup *sg) {
  vreal results[2];
  find_results(genes, data, sg, results);
  return make_fitness(results[1], (real)SIGN * results[0]);
}
