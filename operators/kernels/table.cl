// Where a deme's numbers lie.
//
// A deme is a table with a column for each individual. Its rows are the GENES
// genes, the operator's TRAITS, the violation and the cost. CAPACITY columns are
// compiled in, and the first `size` are alive. There are two such tables: a
// generation reads one and writes the other. The host's twin is in table.go.
//
// In the resident layout a table is stored row by row, so that neighbouring
// lanes read neighbouring numbers. Where both fit in local memory (IN_LOCAL), a
// kernel works on copies there.
//
// In the STAGED layout the genes of each LANES individuals lie together, padded
// to WIDE, so that neighbouring work-items read neighbouring genes. The other
// rows follow, row by row.

#define TRAIT(k) (GENES + (k))
#define VIOLATION (GENES + TRAITS)
#define COST (VIOLATION + 1)
#define TABLE ((WIDE + TRAITS + 2) * CAPACITY)

#if STAGED
#define GENE_CELL(j, who) (((who) / LANES * WIDE + (j)) * LANES + (who) % LANES)
#define RANK_SPACE global
#define BOUND_SPACE global const  // There may be too many for constant memory.
#else
#define GENE_CELL(j, who) ((j) * CAPACITY + (who))
#define RANK_SPACE local
#define BOUND_SPACE constant
#endif

#define OTHER_CELL(row, who) (((row) + (WIDE - GENES)) * CAPACITY + (who))
#define CELL(row, who) ((row) < GENES ? GENE_CELL(row, who) : OTHER_CELL(row, who))

#if IN_LOCAL
#define SPACE local
#else
#define SPACE global
#endif

// A GPU fetches four neighbouring genes as fast as one.
#define IN_FOURS (STAGED && LANES == 1)
