// A self-adaptive evolution strategy (Beyer and Schwefel, 2002). The parents
// are the RATE_MU best of the deme. Under comma selection every column takes a
// child; under plus selection the parents keep theirs.
//
// An individual's traits are its step sizes, one or one a gene, as parts of
// each gene's range. They are held between two limits, so they can neither
// diverge on a plateau nor vanish.

#define GENES_PER_DRAW 8
#define FIRST_TRAIT(d) (d)->rates[RATE_SIGMA]

#define LEAST_STEP ((real)1e-30f)
#define GREATEST_STEP ((real)1)

typedef struct { uint parents; } outlook;

// Where few costs are finite, only those individuals breed.
INLINE outlook prepare(deme *d) { return (outlook){count_finite(d, (uint)d->rates[RATE_MU])}; }

typedef struct {
  vuint mother, father;
  vmask stays;  // the column keeps its individual
  vfloat drift; // the change in the binary logarithm of all its steps, less 1
  vreal step;   // if there is only one
} plan;

// mutate_step adds the parents' k-th steps, scales that log-normally about a
// half, and hands it on.
INLINE vreal mutate_step(const birth *b, const plan *p, uint k, vfloat change) {
  const deme *d = b->deme;
  const vreal inherited = theirs(d, TRAIT(k), p->mother) + theirs(d, TRAIT(k), p->father);
  const vreal step = limit(inherited * TO(REAL, rough_exp2(change)) + LEAST_STEP, 0, GREATEST_STEP);
  if (TRAITS > 1 || MEMBER == 0) put(d, TRAIT(k), b->at, p->stays ? own(d, TRAIT(k), b->at) : step);
  return step;
}

INLINE plan choose(const birth *b, const outlook *o) {
  const deme *d = b->deme;
  vuint words[4];
  roll(words, &b->dice, TO_CHOOSE);
  plan p = {.mother = at_rank(d, below(words[0], o->parents)), .father = at_rank(d, below(words[1], o->parents)),
            .drift = M_LOG2E_F / sqrt(2.0f * GENES) * normal(words[2]).first - 1.0f, .step = 0, .stays = 0};
#ifdef SELECTION_PLUS
  p.stays = among_best(d, b->at, (uint)d->rates[RATE_KEPT]);
#endif
#ifdef RECOMBINATION_NONE
  p.father = p.mother;
#endif
#ifdef STEPS_ONE
  p.step = mutate_step(b, &p, 0, p.drift);
#endif
  return p;
}

typedef struct { vuint words[GENES_PER_DRAW]; } luck;

INLINE luck draw(const birth *b, const plan *p, uint from) {
  luck l;
  UNROLL_ON_GPU for (uint k = 0; k < GENES_PER_DRAW; k += 4) roll(l.words + k, &b->dice, TO_VARY + from + k);
  return l;
}

INLINE vreal gene(const birth *b, const plan *p, uint j, const luck *l, uint k) {
  const deme *d = b->deme;
  const vreal mother = their_gene(d, j, p->mother), father = their_gene(d, j, p->father);
#ifdef RECOMBINATION_INTERMEDIATE
  const vreal centre = (real)0.5f * (mother + father);
#else
  const vreal centre = WIDEN(AS(int, l->words[k]) < 0) ? father : mother;
#endif
  const normals n = normal(l->words[k]);
#ifdef STEPS_ONE
  const vreal step = p->step;
#else
  const vreal step = mutate_step(b, p, j, p->drift + M_LOG2E_F / sqrt(2.0f * sqrt((float)GENES)) * n.second);
#endif
  return confine(b, j, centre + step * (UPPER(d, j) - LOWER(d, j)) * TO(REAL, n.first), centre);
}

INLINE vmask accept(const birth *b, const plan *p, fitness child) { return !p->stays; }
