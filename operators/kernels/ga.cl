// A generational genetic algorithm. The elites keep their
// columns; every other column takes a child of two selected parents.

#define GENES_PER_ROLL 2
#define FIRST_TRAIT(d) 0

typedef struct { uint candidates; } outlook;

#if defined(SELECTION_TOURNAMENT)

INLINE outlook prepare(deme *d) { return (outlook){d->size}; }

// The best of RATE_TOURNAMENT entrants, drawn with replacement.
INLINE void select_parents(const birth *b, const outlook *o, vuint parents[2]) {
  vuint best[2] = {(vuint)o->candidates, (vuint)o->candidates}, words[4];
  for (uint entrant = 0; entrant < (uint)b->deme->rates[RATE_TOURNAMENT]; entrant++) {
    roll(words, &b->dice, TO_CHOOSE + 1 + entrant);
    best[0] = min(best[0], below(words[0], o->candidates));
    best[1] = min(best[1], below(words[1], o->candidates));
  }
  parents[0] = at_rank(b->deme, best[0]), parents[1] = at_rank(b->deme, best[1]);
}

#elif defined(SELECTION_ROULETTE)

// An individual's share of the wheel is how far its cost is below the worst
// finite one, as a part of the whole range, plus 1/size so that equal costs
// get equal shares. A cost that is not finite gets none, unless all are so.
// While some break a constraint, costs cannot be compared, and ranks stand in.
// The shares are integers, so their running totals are exact in any order.
INLINE outlook prepare(deme *d) {
  const uint unit = min(1u << 20, 0x7FFFFFFFu / d->size), candidates = count_finite(d);
  // Halves, so that no difference overflows.
  const real worst = cost_at_rank(d, candidates - 1) / 2, range = worst - cost_at_rank(d, 0) / 2;
  SHARE(rank, candidates) {
    real lead = range > 0 ? (worst - cost_at_rank(d, rank) / 2) / range : 0;
    if (CONSTRAINED && field_at_rank(d, VIOLATION, candidates - 1) > 0) lead = 1 - (real)rank / candidates;
    d->wheel[rank] = max(1u, unit / d->size) + (uint)(clamp(lead, (real)0, (real)1) * unit);
  }
  scan(d, candidates);
  return (outlook){candidates};
}

// spin finds, by halving, the first rank whose running total is past the ball.
INLINE vuint spin(const deme *d, uint candidates, vuint word) {
  const vuint ball = below(word, d->wheel[candidates - 1]);
  vuint rank = 0;
  for (uint left = candidates; left > 1; left -= left / 2) {
    const vuint last = rank + (left / 2 - 1);
    rank = GATHER(vuint, d->wheel, last) <= ball ? last + 1u : rank;
  }
  return at_rank(d, rank);
}

INLINE void select_parents(const birth *b, const outlook *o, vuint parents[2]) {
  vuint words[4];
  roll(words, &b->dice, TO_CHOOSE + 1);
  parents[0] = spin(b->deme, o->candidates, words[0]), parents[1] = spin(b->deme, o->candidates, words[1]);
}

#endif

typedef struct {
  vuint parents[2];
  vmask mates;          // otherwise the child copies the first parent
  vuint start, length;  // the genes that the second parent gives
  vreal weight;         // the second parent's part in a blend
} plan;

INLINE plan choose(const birth *b, const outlook *o) {
  vuint words[4];
  roll(words, &b->dice, TO_CHOOSE);
  plan p = {.mates = WIDEN(happens(words[0], b->deme->rates[RATE_CROSSOVER])), .start = below(words[1], GENES),
            .length = 1u + below(words[2], GENES - 1), .weight = uniform(words[3])};
  select_parents(b, o, p.parents);
  return p;
}

INLINE vreal cross(const deme *d, const plan *p, uint j, vreal mother, vreal father, vuint word) {
#if defined(CROSSOVER_ONE_POINT)
  return WIDEN(j >= p->length) ? father : mother;
#elif defined(CROSSOVER_TWO_POINT)
  return WIDEN(in_arc(j, p->start, p->length)) ? father : mother;
#elif defined(CROSSOVER_UNIFORM)
  return WIDEN((word & 1u) != 0u) ? father : mother;
#elif defined(CROSSOVER_ARITHMETIC)
  return mother + p->weight * (father - mother);
#elif defined(CROSSOVER_SBX)
  // Simulated binary crossover (Deb and Agrawal, 1995). The child lies on a
  // random side of the parents' middle, and the spread is as likely to be
  // below 1 as its inverse is.
  const vfloat exponent = log(coarse(word)) / ((float)d->rates[RATE_ETA] + 1.0f);
  const vfloat spread = exp((word & 2u) != 0u ? exponent : -exponent);
  const vreal reach = (real)0.5f * (father - mother);
  return mother + reach + TO(REAL, (word & 1u) != 0u ? spread : -spread) * reach;
#endif
}

// A bit flips. Under a Gaussian, another discrete gene moves by at least a level.
INLINE vreal mutate(const birth *b, uint j, vreal x) {
  const deme *d = b->deme;
  if (DISCRETE && LEVELS(d, j) == 2) return x < (real)1 ? (vreal)1.5f : (vreal)0.5f;
  vuint words[4];
  roll(words, &b->dice, TO_MUTATE + j);
#if defined(MUTATION_UNIFORM)
  return anywhere(d, j, words[0]);
#elif defined(MUTATION_GAUSSIAN)
#ifdef RATE_SIGMA
  const vfloat sigma = (float)d->rates[RATE_SIGMA];
#else
  // Every scale from 0.3 to 3e-7 of the range is as likely, as in the breeder
  // GA (Mühlenbein and Schlierkamp-Voosen, 1993): one of them suits.
  const vfloat sigma = 0.3f * exp(-6.0f * M_LN10_F * coarse(words[2]));
#endif
  const vreal step = TO(REAL, sigma * normal(words[0], words[1]).first) * (UPPER(d, j) - LOWER(d, j));
  return x + (DISCRETE && LEVELS(d, j) > 0 ? step + copysign((vreal)1, step) : step);
#endif
}

INLINE vreal gene(const birth *b, const plan *p, uint j, const vuint words[4], uint k) {
  const deme *d = b->deme;
  const vreal mother = their_gene(d, j, p->parents[0]), father = their_gene(d, j, p->parents[1]);
  vreal x = p->mates ? cross(d, p, j, mother, father, words[2 * k]) : mother;
  const vint mutates = happens(words[2 * k + 1], d->rates[RATE_MUTATION]);
  if (ANY(mutates)) x = WIDEN(mutates) ? mutate(b, j, x) : x;
  return confine(b, j, x, mother);
}

INLINE vmask accept(const birth *b, const plan *p, fitness child) {
  return !among_best(b->deme, b->at, (uint)b->deme->rates[RATE_KEPT]);
}
