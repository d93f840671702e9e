// Differential evolution (Storn and Price, 1997). current-to-pbest and the
// adaptation of F and CR are JADE's (Zhang and Sanderson, 2009), without its
// archive. A child replaces its parent unless it is worse.
//
// The deme's memory is the mean F and CR. An individual's strategy parameters are the F and CR
// that improved it in the last generation, or zeros.

#define GENES_PER_DRAW 16
#define INITIAL_STRATEGY_PARAM(d) 0

#define LEARNING_RATE ((real)0.1f)
#define SCATTER 0.1f

typedef struct { float f, cr; } deme_plan;

// The mean F moves towards the successes' Lehmer mean, which favours long
// steps, and the mean CR towards their plain mean.
INLINE deme_plan prepare(deme *d) {
#if STRATEGY_PARAMS > 0
  real4 part = 0;
  EACH_BLOCK(at, d) {
    const vreal f = alive(d, at) ? own(d, STRATEGY_PARAM(0), at) : (vreal)0, cr = alive(d, at) ? own(d, STRATEGY_PARAM(1), at) : (vreal)0;
    part += (real4)(sum_lanes(f > (real)0 ? (vreal)1 : (vreal)0), sum_lanes(cr), sum_lanes(f), sum_lanes(f * f));
  }
  const real4 sum = reduce(d, part);
  if (sum.x > 0) d->memory += LEARNING_RATE * ((real2)(sum.w / sum.z, sum.y / sum.x) - d->memory);
#endif
  return (deme_plan){d->memory.x, d->memory.y};
}

// Cauchy about the mean, given that it is positive, and at most 1.
INLINE vreal scale_factor(const deme *d, const deme_plan *dp, vuint word) {
#ifdef RATE_F
  return (vreal)d->rates[RATE_F];
#else
  const float least = -atan(dp->f / SCATTER) * M_2_PI_F;  // in quarter turns
  const direction angle = approx_direction(TO(int, 0x1p30f * (least + uniform_float(word) * (0.9999f - least))));
  return limit(TO(REAL, dp->f + SCATTER * angle.sin / angle.cos), (real)1e-6f, 1);
#endif
}

// Normal about the mean, within [0, 1].
INLINE vreal crossover_rate(const deme *d, const deme_plan *dp, vuint word) {
#ifdef RATE_CR
  return (vreal)d->rates[RATE_CR];
#else
  return limit(TO(REAL, dp->cr + SCATTER * normal(word).first), 0, 1);
#endif
}

typedef struct {
  vuint a, b, c;  // the mutant is built on a, and moves by F times b - c
  vreal f, cr;
  vuint start;    // the gene that always comes from the mutant
  vuint extent;   // binomial: CR in 256ths, rounded at random; exponential: the number of genes
} plan;

INLINE vuint skip(vuint k, vuint taken) { return k >= taken ? k + 1u : k; }

// The random donors differ from each other and from the parent. The best or p-best individual
// may be the same as any of them.
INLINE plan choose(const breeding *br, const deme_plan *dp) {
  const deme *d = br->deme;
  vuint words[4], more[4];
  random_words(words, &br->rng, TO_CHOOSE);
  random_words(more, &br->rng, TO_CHOOSE + 1);
  const vuint b = below(words[0], d->size - 1), c = skip(below(words[1], d->size - 2), b);
  plan p = {.b = skip(b, br->self), .c = skip(c, br->self), .start = below(words[3], GENES),
            .f = scale_factor(d, dp, more[0]), .cr = crossover_rate(d, dp, more[1])};
#if defined(MUTANT_RAND)
  p.a = skip(skip(skip(below(words[2], d->size - 3), min(b, c)), max(b, c)), br->self);
#elif defined(MUTANT_BEST)
  p.a = (vuint)d->order[0];
#elif defined(MUTANT_CURRENT_TO_PBEST)
  p.a = at_rank(d, below(words[2], d->top));
#endif
#if defined(CROSSOVER_BIN)
  p.extent = TO(uint, TO(int, p.cr * (real)65536)) + (words[3] & 0xFFu) >> 8;
#elif defined(CROSSOVER_EXP)
  // Each further gene has the chance CR, so their number is geometric.
  const vfloat further = log(uniform_float(more[2])) / fmin(log(TO(float, p.cr)), (vfloat)-1e-20f);
  p.extent = 1u + TO(uint, TO(int, fmin(further, (vfloat)GENES)));
#endif
  return p;
}

typedef struct {
  vuint crosses;  // a bit is set for each gene that comes from the mutant
  vuint a, b, c;  // the donors to read those genes from
} variates;

INLINE variates draw(const breeding *br, const plan *p, uint from) {
  vuint crosses = 0;
#if defined(CROSSOVER_BIN)
  // Each step halves the chance of a gene's bit, and adds a half if that bit of
  // the extent is set. So four random words decide 16 genes at once.
  vuint words[4];
  random_words(words, &br->rng, TO_VARY + from);
  _Pragma("unroll") for (uint bit = 0; bit < 8; bit++) {
    const vuint coins = words[bit / 2] >> 16 * (bit % 2), set = -(p->extent >> bit & 1u);
    crosses = (crosses & coins) | (set & (crosses | coins));
  }
  crosses |= -(p->extent >> 8) | (p->start - from < 16u ? (vuint)1 << (p->start - from) : (vuint)0);
#elif defined(CROSSOVER_EXP)
  for (uint k = 0; k < GENES_PER_DRAW; k++) crosses |= in_arc(from + k, p->start, p->extent) ? (vuint)(1u << k) : (vuint)0;
#endif
#if IN_FOURS  // Where no gene of the chunk is crossed, the parent stands in for the donors. It has been fetched already.
  if ((crosses >> br->deme->chunk % GENES_PER_DRAW & 0xFFu) == 0) return (variates){crosses, br->self, br->self, br->self};
#endif
  return (variates){crosses, p->a, p->b, p->c};
}

INLINE vreal mutant_gene(const deme *d, const plan *p, const variates *v, uint j, vreal parent) {
  const vreal step = their_gene(d, j, v->b) - their_gene(d, j, v->c);
#ifdef MUTANT_CURRENT_TO_PBEST
  return parent + p->f * (their_gene(d, j, v->a) - parent + step);
#else
  return their_gene(d, j, v->a) + p->f * step;
#endif
}

INLINE vreal gene(const breeding *br, const plan *p, uint j, const variates *v, uint k) {
  const deme *d = br->deme;
  const vreal parent = own_gene(d, j, br->at);
  const vmask crossed = WIDEN((v->crosses & 1u << k) != 0u);
#if IN_LOCAL  // Random donors compete for the banks of local memory, so only a gene that is crossed reads any.
  const real x = crossed ? mutant_gene(d, p, v, j, parent) : parent;
#else
  const vreal mutant = mutant_gene(d, p, v, j, parent), x = crossed ? mutant : parent;
#endif
  return repair_bounds(br, j, x, parent);
}

INLINE vmask accept(const breeding *br, const plan *p, fitness child) {
#if STRATEGY_PARAMS > 0
  const vmask success = outranks(br->deme, child, br->incumbent) & !is_unscored(br->incumbent);
  put_once(br, STRATEGY_PARAM(0), success ? p->f : (vreal)0);
  put_once(br, STRATEGY_PARAM(1), success ? p->cr : (vreal)0);
#endif
  return !outranks(br->deme, br->incumbent, child);
}
