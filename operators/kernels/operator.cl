// The interface of an operator. Each of de.cl, ga.cl, es.cl, cmaes.cl and pso.cl defines
//
//   GENES_PER_DRAW             how many genes one call of draw serves: 8 or 16
//   INITIAL_STRATEGY_PARAM(d)  the value that its strategy parameters start with
//
//   deme_plan prepare(deme *)                             once a deme, by all work-items together
//   plan      choose(breeding *, deme_plan *)             once a child: its parents and rates
//   variates  draw(breeding *, plan *, from)              random numbers for the genes from `from` on
//   vreal     gene(breeding *, plan *, j, variates *, k)  the child's gene j, the k-th of its draw
//   vmask     accept(breeding *, plan *, child)           whether the child takes its column
//
// with the types deme_plan, plan and variates, and if it needs them
//
//   BEGIN(deme *, near, in_box, box, u)
//                           at each restart, by all work-items: sets its memory and state. near is set if it
//                           restarts near its best-so-far, and in_box if in box; u is uniform in [0, 1).
//   ARRIVE(deme *, who)     once a migrant: sets its strategy parameters
//
// A gene is always within its bounds, and every strategy parameter is written in each generation.
// Each member of a sub-group calls choose and accept, and choose may be called twice.

// A box is a centre, and how far it reaches on either side along each gene.
#define CENTRE(box, j) box[j]
#define REACH(box, j) box[GENES + (j)]

// breeding is the context in which LANES children are made, for the columns from `at` on.
typedef struct {
  const deme *deme;
  uint at;
  vuint self;
  rng rng;
  fitness incumbent;
} breeding;

// put_once writes a number that every member of a sub-group has computed. Only the first
// member writes.
INLINE void put_once(const breeding *b, uint row, vreal value) {
  if (MEMBER == 0) put(b->deme, row, b->at, value);
}

INLINE vreal uniform_gene(const deme *d, uint j, vuint word) {
  return limit(LOWER(d, j) + uniform(word) * (UPPER(d, j) - LOWER(d, j)), LOWER(d, j), UPPER(d, j));
}

// repair_bounds brings gene j back within its bounds. The parent's gene is within them.
INLINE vreal repair_bounds(const breeding *b, uint j, vreal x, vreal parent) {
  const real lower = LOWER(b->deme, j), upper = UPPER(b->deme, j);
  const vreal edge = limit(x, lower, upper);
#if defined(BOUNDS_HALVE)
  return x == edge ? x : (real)0.5f * (parent + edge);
#elif defined(BOUNDS_REFLECT)
  return limit((real)2 * edge - x, lower, upper);
#elif defined(BOUNDS_REDRAW)
  if (!ANY(x != edge)) return x;
  vuint words[4];
  random_words(words, &b->rng, TO_REDRAW + j);
  return x == edge ? x : uniform_gene(b->deme, j, words[0]);
#else
  return edge;
#endif
}

// in_arc is true where gene j is among `length` genes from `start` on, wrapping round the end.
INLINE vint in_arc(uint j, vuint start, vuint length) { return (j >= start ? j - start : j + GENES - start) < length; }
