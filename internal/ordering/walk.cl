// Moves under Metropolis's rule: a walker takes one unless that makes it worse by more than its temperature times the move's
// allowance, which the host has drawn. All walkers try the same moves, so their lanes stay together. hostwalk.go must match this file.
//
// The host defines GENES and CODED, and for a sum of terms TERMS, TERM_WORDS and TERM_GENES.

enum { SWAP, INVERSION, INSERTION, STEP };

// A move acts on the genes from first to last, or on just those two. An insertion takes
// the first `shift` to the end. Each has three amounts: two that a step adds, and its allowance.
typedef struct { uint kind, first, last, shift; } move;

#ifndef OBJECTIVES
#define OBJECTIVES 0
#endif

// A walker is stored as its genes, and then these. The last three are for several objectives, and have a number for each.
enum { VIOLATION = GENES, COST, RISES, WEIGHT, TEMPERATURE, AIM, IDEAL = AIM + OBJECTIVES, COSTS = IDEAL + OBJECTIVES, RECORD = COSTS + OBJECTIVES };

#define EVERY_LANE ((vmask)-1)

INLINE void exchange(vreal *x, uint i, uint j, vmask which) {
  const vreal a = x[i], b = x[j];
  x[i] = which ? b : a, x[j] = which ? a : b;
}

INLINE void reverse(vreal *x, uint first, uint last, vmask which) {
  for (; first < last; first++, last--) exchange(x, first, last, which);
}

INLINE void rearrange(vreal *x, move m, vmask which) {
  if (m.kind == SWAP) {
    exchange(x, m.first, m.last, which);
    return;
  }
  if (m.kind == INSERTION) reverse(x, m.first, m.first + m.shift - 1, which), reverse(x, m.first + m.shift, m.last, which);
  reverse(x, m.first, m.last, which);
}

INLINE move opposite(move m) { return (move){m.kind, m.first, m.last, m.last + 1 - m.first - m.shift}; }

// walker is a point, and what it needs to score that. Pointers to it must say "private": NVIDIA's
// compiler otherwise takes them for generic ones, which the objective does not accept.
typedef struct {
  vreal genes[GENES];
  vreal decoded[CODED ? GENES : 1];
  global vreal *stored;
  global const real *data, *term_data;
  global const int *terms;  // each is its form, its counters, and last the TERM_GENES genes that it reads
  global const uint *starts, *readers;  // from starts[j] on, readers lists the terms that read gene j
} walker;

OUTLINE void score(private walker *w, fitness *f) {
  const subgroup sg = {0, w->decoded};
#if OBJECTIVES  // The cost is that of an aim, in front.go.
  vreal costs[OBJECTIVES], largest = -INFINITY, sum = 0;
  const vreal violation = objectives(w->genes, w->data, &sg, costs);
  for (int k = 0; k < OBJECTIVES; k++) {
    const vreal term = w->stored[AIM + k] * (costs[k] - w->stored[IDEAL + k]);
    largest = term > largest ? term : largest, sum += term;
    w->stored[COSTS + k] = costs[k];
  }
  *f = make_fitness(violation, largest + (real)0.3f * sum);
#else
  *f = objective(w->genes, w->data, &sg);
#endif
}

#ifdef TERMS

INLINE bool changes(move m, uint gene) { return m.kind == SWAP ? gene == m.first || gene == m.last : m.first <= gene && gene <= m.last; }

// touched_terms adds up the terms that read a gene which the move changes. Each counts at the first such gene.
OUTLINE void touched_terms(private const walker *w, private const vreal *values, move m, vreal *total) {
  vreal sum = 0;
  for (uint gene = m.first; gene <= m.last; gene += m.kind == SWAP ? m.last - m.first : 1) {
    for (uint k = w->starts[gene]; k < w->starts[gene + 1]; k++) {
      global const int *words = w->terms + w->readers[k] * TERM_WORDS;
      bool counted = false;
      for (int i = TERM_WORDS - TERM_GENES; i < TERM_WORDS; i++) counted |= words[i] < gene && changes(m, words[i]);
      if (counted) continue;
      vreal value = 0;
      term(values, w->term_data, words, &value);
      sum += value;
    }
  }
  *total = sum;
}

// is_local says whether it is less work to compute the move's terms twice than all of them once.
INLINE bool is_local(private const walker *w, move m, fitness now) {
  return m.kind != STEP && !ANY(now.cost == (real)INFINITY) && (m.kind == SWAP || 4 * (w->starts[m.last + 1] - w->starts[m.first]) < TERMS);
}

// rearrange_and_rescore makes a move, and corrects a fitness by the terms that it touches.
INLINE void rearrange_and_rescore(private walker *w, move m, fitness *f) {
  const subgroup sg = {0, w->decoded};
  vreal before, after, results[2];
#if CODED
  decode(w->genes, w->data, w->decoded);
  rearrange(w->genes, m, EVERY_LANE);
  private vreal *values = w->decoded;
#else
  private vreal *values = w->genes;
#endif
  touched_terms(w, values, m, &before);
  rearrange(values, m, EVERY_LANE);
  touched_terms(w, values, m, &after);
  formula(values, w->data + FORMULA_DATA, &sg, results);  // The compiler keeps only its violation.
  *f = make_fitness(results[1], f->cost + (real)SIGN * (after - before));
}

#else
INLINE bool is_local(private const walker *w, move m, fitness now) { return false; }
INLINE void rearrange_and_rescore(private walker *w, move m, fitness *f) {}
#endif

INLINE vreal merit(fitness f, vreal weight) { return f.cost + weight * f.violation; }

INLINE void add_step(vreal *x, uint gene, real amount, global const real *bounds) { x[gene] = limit(x[gene] + amount, bounds[gene], bounds[GENES + gene]); }

// make_moves takes the walkers of one vector through the moves. Unless gains is null, it gets what each move has gained for them.
OUTLINE void make_moves(private walker *w, global const move *moves, global const real *amounts, global const real *bounds, uint count,
                        global real *gains) {
  global vreal *stored = w->stored;
  for (uint j = 0; j < GENES; j++) w->genes[j] = stored[j];
  const vreal weight = stored[WEIGHT], temperature = stored[TEMPERATURE];
  fitness now;
  score(w, &now);
  vreal rises = 0;
  for (uint k = 0; k < count; k++) {
    const move m = moves[k];
    const vreal first = w->genes[m.first], last = w->genes[m.last];
    fitness tried = now;
    if (is_local(w, m, now)) {
      rearrange_and_rescore(w, m, &tried);
    } else {
      if (m.kind == STEP) {
        add_step(w->genes, m.first, amounts[3 * k], bounds), add_step(w->genes, m.last, amounts[3 * k + 1], bounds);
      } else {
        rearrange(w->genes, m, EVERY_LANE);
      }
      score(w, &tried);
    }
    const vreal was = merit(now, weight), is = merit(tried, weight);
    const vmask refused = is > was + temperature * amounts[3 * k + 2];
    if (m.kind == STEP) {
      w->genes[m.first] = refused ? first : w->genes[m.first], w->genes[m.last] = refused ? last : w->genes[m.last];
    } else {
      rearrange(w->genes, opposite(m), refused);
    }
    now = select_fitness(refused, now, tried);
    rises += (is > was) & !refused ? (vreal)1 : (vreal)0;
    if (gains) gains[k] = sum_lanes((is < was) & (was < (real)INFINITY) ? was - is : (vreal)0);
  }
#if defined(TERMS) || OBJECTIVES
  score(w, &now);  // Rounding has built up in the sum of terms, or the stored costs are those of the last move.
#endif
  for (uint j = 0; j < GENES; j++) stored[j] = w->genes[j];
  stored[VIOLATION] = now.violation, stored[COST] = now.cost, stored[RISES] = rises;
}

// walk_all has a work-item for each vector of walkers. The first few are witnesses, which record their gains.
kernel void walk_all(global vreal *walkers, uint vectors, global const move *moves, global const real *amounts, global const real *bounds, uint count,
                     global real *gains, uint witnesses, global const real *data, global const real *term_data, global const int *terms,
                     global const uint *starts, global const uint *readers) {
  const uint me = get_global_id(0);
  walker w;
  w.stored = walkers + (size_t)me * RECORD, w.data = data, w.term_data = term_data, w.terms = terms, w.starts = starts, w.readers = readers;
  if (me < vectors) make_moves(&w, moves, amounts, bounds, count, me < witnesses ? gains + me * count : 0);
}
