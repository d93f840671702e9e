// What an operator is given. Each of de.cl, ga.cl, es.cl and cmaes.cl then defines
//
//   GENES_PER_DRAW  how many genes share a luck: 8 or 16
//   FIRST_TRAIT(d)  what its traits start as
//
//   outlook prepare(deme *)                       once a deme, by all work-items together
//   plan    choose(birth *, outlook *)            once a child: parents and rates
//   luck    draw(birth *, plan *, from)           once for each so many genes: their random numbers
//   vreal   gene(birth *, plan *, j, luck *, k)   once a gene, the k-th of its draw
//   vmask   accept(birth *, plan *, child)        once a child: does it take its column?
//
// and if it needs them
//
//   BEGIN(deme *, near, chance)   once a life, by all work-items: sets its memory and state
//   ARRIVE(deme *, who)           once a migrant: sets its traits
//
// A gene is always within its bounds, and every trait is put in each generation.
// Each member of a crew calls choose and accept, and choose may be called twice.

// birth is the making of a child for each column from at on.
typedef struct {
  const deme *deme;
  uint at;
  vuint self;
  dice dice;
  fitness incumbent;
} birth;

// put_once is put for a number that every member of a crew has computed.
INLINE void put_once(const birth *b, uint row, vreal value) {
  if (MEMBER == 0) put(b->deme, row, b->at, value);
}

INLINE vreal anywhere(const deme *d, uint j, vuint word) {
  return limit(LOWER(d, j) + uniform(word) * (UPPER(d, j) - LOWER(d, j)), LOWER(d, j), UPPER(d, j));
}

// confine brings gene j back within its bounds, where its parent is.
INLINE vreal confine(const birth *b, uint j, vreal x, vreal parent) {
  const real lower = LOWER(b->deme, j), upper = UPPER(b->deme, j);
  const vreal edge = limit(x, lower, upper);
#if defined(BOUNDS_HALVE)
  return x == edge ? x : (real)0.5f * (parent + edge);
#elif defined(BOUNDS_REFLECT)
  return limit((real)2 * edge - x, lower, upper);
#elif defined(BOUNDS_REDRAW)
  if (!ANY(x != edge)) return x;
  vuint words[4];
  roll(words, &b->dice, TO_REDRAW + j);
  return x == edge ? x : anywhere(b->deme, j, words[0]);
#else
  return edge;
#endif
}

// in_arc holds where gene j is among `length` genes from `start` on, round the end.
INLINE vint in_arc(uint j, vuint start, vuint length) { return (j >= start ? j - start : j + GENES - start) < length; }
