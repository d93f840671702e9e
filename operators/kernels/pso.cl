// Particle swarm optimisation (Kennedy and Eberhart, 1995), with an inertia weight. The
// defaults are Clerc and Kennedy's constriction (2002), on a ring.
//
// An individual is a particle's best point, so ranks, migrants and results see only those. Its
// strategy parameters are its velocity, its position as an offset from that point, and whether
// it has just moved to its best point, which makes that offset 0.

#define GENES_PER_DRAW 8
#define INITIAL_STRATEGY_PARAM(d) 0

#define VELOCITY(j) STRATEGY_PARAM(j)
#define OFFSET(j) STRATEGY_PARAM(GENES + (j))
#define AT_BEST STRATEGY_PARAM(2 * GENES)

#define ARRIVE(d, who) ((d)->now[CELL(AT_BEST, who)] = 1)

typedef struct { uint size; } deme_plan;

INLINE deme_plan prepare(deme *d) { return (deme_plan){d->size}; }

typedef struct {
  vuint guide;  // the best of its neighbourhood
  vmask at_best;
} plan;

// On a ring a particle sees itself and the two on either side.
INLINE plan choose(const breeding *b, const deme_plan *dp) {
  const deme *d = b->deme;
  vuint best = 0;
#ifdef NEIGHBOURHOOD_RING
  const vuint self = min(b->self, (vuint)(dp->size - 1));
  best = (vuint)dp->size;
  for (uint k = dp->size - 2; k <= dp->size + 2; k++) {
    const vuint neighbour = (self + k) % dp->size;
    best = min(best, GATHER(vuint, d->rank, neighbour));
  }
#endif
  return (plan){at_rank(d, best), own(d, AT_BEST, b->at) > (real)0};
}

// A word for each gene, whose halves are its two uniform numbers.
typedef struct { vuint words[GENES_PER_DRAW]; } variates;

INLINE variates draw(const breeding *b, const plan *p, uint from) {
  variates v;
  UNROLL_ON_GPU for (uint k = 0; k < GENES_PER_DRAW; k += 4) random_words(v.words + k, &b->rng, TO_VARY + from + k);
  return v;
}

// The velocity is the move that was really made, so a bound takes up the rest.
INLINE vreal gene(const breeding *b, const plan *p, uint j, const variates *v, uint k) {
  const deme *d = b->deme;
  const vreal best = own_gene(d, j, b->at), offset = p->at_best ? (vreal)0 : own(d, OFFSET(j), b->at);
  const vreal position = limit(best + offset, LOWER(d, j), UPPER(d, j));
  const vreal velocity = d->rates[RATE_INERTIA] * own(d, VELOCITY(j), b->at) - d->rates[RATE_COGNITIVE] * uniform(v->words[k]) * offset +
                         d->rates[RATE_SOCIAL] * uniform(v->words[k] << 16) * (their_gene(d, j, p->guide) - position);
  const vreal moved = repair_bounds(b, j, position + velocity, position);
  put(d, VELOCITY(j), b->at, moved - position);
  put(d, OFFSET(j), b->at, moved - best);
  return moved;
}

INLINE vmask accept(const breeding *b, const plan *p, fitness child) {
  const vmask improved = !outranks(b->deme, b->incumbent, child) | is_unscored(b->incumbent);
  put_once(b, AT_BEST, improved ? (vreal)1 : (vreal)0);
  return improved;
}
