// CMA-ES (Hansen, "The CMA Evolution Strategy: A Tutorial", 2016) with active
// weights, in the form of Beyer and Sendhoff (2017): it adapts a factor M of the
// covariance, and so needs no eigendecomposition. With COVARIANCE_DIAGONAL it
// keeps only M's diagonal, which learns faster (Ros and Hansen, 2008).
//
// A child is mean + sigma * M z, as a fraction of each gene's range, folded into the bounds.
// Its strategy parameters are z, M z, and whether it was sampled this way. Seeds and migrants
// were not, so they take no part in the update; but if one is the best of its deme, the mean
// moves to it.

#define GENES_PER_DRAW 8
#define INITIAL_STRATEGY_PARAM(d) 0

#define DRAW(j) STRATEGY_PARAM(j)
#define STEP(j) STRATEGY_PARAM(GENES + (j))
#define DRAWN STRATEGY_PARAM(2 * GENES)
#define WEIGHT DRAWN  // once the generation has been ranked

#define MEAN(j) d->state[j]
#define PATH(j) d->state[GENES + (j)]
#define M_PATH(j) d->state[2 * GENES + (j)]  // M times the path
#define MATRIX(j, k) d->state[3 * GENES + (j) * WIDTH + (k) - FIRST(j)]
#ifdef COVARIANCE_DIAGONAL
#define WIDTH 1
#define FIRST(j) (j)
#define TILE 1
#define SPEEDUP ((GENES + 2) / 3.0f)
#else
#define WIDTH GENES
#define FIRST(j) 0
#define TILE (LANES == 1 ? 8 : 2)  // as many sums as fit in registers
#define SPEEDUP 1.0f
#endif
#define ALONG_ROW(k, j) for (uint k = FIRST(j); k < FIRST(j) + WIDTH; k++)

// A strip is the numbers that one read fetches when a work-item loops over a whole row.
#if LANES == 1
#define STRIP 4
typedef real4 strip;
INLINE strip strip_at(const deme *d, uint row, uint at) { return *(SPACE const real4 *)(d->now + OTHER_CELL(row, at)); }
INLINE real sum_strip(strip s) { return (s.x + s.z) + (s.y + s.w); }
#else
#define STRIP LANES
typedef vreal strip;
#define strip_at own
#define sum_strip sum_lanes
#endif
#define ALL_STRIPS(at, d) for (uint at = 0; at < (d)->size; at += STRIP)

#define BEGIN begin
INLINE void begin(deme *d, bool near, bool in_box, global const real *box, float u) {
#ifdef RATE_SIGMA
  d->memory.x = d->rates[RATE_SIGMA];
#else
  // Most searches start with a large step. A large deme is there to see past ripples, and so always does.
  d->memory.x = 0.3f * exp((d->size > 128 ? -0.6f : -1.5f) * M_LN10_F * u * u);
#endif
  if (near) d->memory.x = 0.001f;
  if (in_box) d->memory.x = 0.4f;  // of the box's reach, which M starts as
  SHARE(j, GENES) {
    MEAN(j) = LOWER(d, j), PATH(j) = M_PATH(j) = 0;
    const real scale = in_box && REACH(box, j) > 0 ? min(REACH(box, j) / (UPPER(d, j) - LOWER(d, j)), (real)0.5f) : 1;
    ALONG_ROW(k, j) MATRIX(j, k) = j == k ? scale : 0;
  }
}

#define ARRIVE(d, who) ((d)->now[CELL(DRAWN, who)] = 0)

// The search is unbounded. Mirrors just outside the bounds fold it into them,
// and a parabola rounds each corner, so a minimum on a bound is a smooth one.
INLINE real margin(const deme *d, uint j) { return (UPPER(d, j) - LOWER(d, j)) / 128; }

INLINE vreal fold(const deme *d, uint j, vreal y) {
  const real lower = LOWER(d, j), upper = UPPER(d, j), a = margin(d, j), from = lower - a, to = upper + a;
  if (!ANY(!((y >= lower + a) & (y <= upper - a)))) return y;
  const vreal turns = (y - from) / (2 * (to - from));
  y = (y < from) | (y > to) ? from + 2 * (to - from) * fabs(turns - rint(turns)) : y;
  y = y < lower + a ? lower + (y - from) * ((y - from) / (4 * a)) : y > upper - a ? upper - (to - y) * ((to - y) / (4 * a)) : y;
  return y >= lower ? limit(y, lower, upper) : (vreal)lower;  // also if it is NaN
}

INLINE real unfold(const deme *d, uint j, real x) {
  const real lower = LOWER(d, j), upper = UPPER(d, j), a = margin(d, j);
  if (x < lower + a) return lower - a + 2 * sqrt(a) * sqrt(x - lower);
  if (x > upper - a) return upper + a - 2 * sqrt(a) * sqrt(upper - x);
  return x;
}

// The learning rates depend only on the numbers of genes and individuals. The names are the
// tutorial's.
typedef struct { float mu_eff, c_sigma, c_1, c_mu, damping, negative_weight; } learning_rates;

INLINE vreal raw_weight(const deme *d, uint at) {
  const vfloat place = TO(float, TO(int, LOAD(d->rank + at))) + 1.0f;
  return alive(d, at) ? TO(REAL, approx_log2((d->size + 1) / 2.0f / place)) : (vreal)0;
}

// assign_weights gives the better half weights that sum to 1, and the worse half weights that
// sum to -negative_weight.
INLINE learning_rates assign_weights(const deme *d) {
  real4 part = 0;
  EACH_BLOCK(at, d) {
    const vreal w = raw_weight(d, at), up = w > (real)0 ? w : (vreal)0, down = up - w;
    part += (real4)(sum_lanes(up), sum_lanes(up * up), sum_lanes(down), sum_lanes(down * down));
  }
  const float4 sum = convert_float4(reduce(d, part));
  const float n = GENES, mu = sum.x * sum.x / sum.y;
  learning_rates p = {.mu_eff = mu, .c_sigma = (mu + 2) / (n + mu + 5), .c_1 = SPEEDUP * 2 / ((n + 1.3f) * (n + 1.3f) + mu)};
  p.c_mu = min(1 - p.c_1, SPEEDUP * 2 * (mu - 1.75f + 1 / mu) / ((n + 2) * (n + 2) + mu));
  p.damping = 1 + 2 * max(0.0f, sqrt((mu - 1) / (n + 1)) - 1) + p.c_sigma;
  p.negative_weight = min(min(1 + p.c_1 / p.c_mu, 1 + 2 * sum.z * sum.z / sum.w / (mu + 2)), max(0.0f, 1 - p.c_1 - p.c_mu) / (n * p.c_mu));
  EACH_BLOCK(at, d) {
    const vreal w = raw_weight(d, at);
    vreal length = 0;
    for (uint j = 0; j < GENES; j++) length += own(d, DRAW(j), at) * own(d, DRAW(j), at);
    const vreal weight = w > (real)0 ? w / (real)sum.x : w * (real)(p.negative_weight * n / sum.z) / length;
    overwrite(d, WEIGHT, at, own(d, DRAWN, at) * length > (real)0 ? weight : (vreal)0);
  }
  for (uint at = d->size; LANES == 1 && at % STRIP > 0; at++) {  // Unused columns in the last strip must add nothing.
    SHARE(k, STRATEGY_PARAMS) overwrite(d, STRATEGY_PARAM(k), at, 0);
  }
  BARRIER();
  return p;
}

INLINE void move_mean_and_path(const deme *d, const learning_rates *p) {
  SHARE(j, GENES) {
    strip drawn = 0, step = 0;
    ALL_STRIPS(at, d) {
      const strip weight = strip_at(d, WEIGHT, at), w = weight > (real)0 ? weight : (strip)0;
      drawn += w * strip_at(d, DRAW(j), at), step += w * strip_at(d, STEP(j), at);
    }
    MEAN(j) += d->memory.x * sum_strip(step) * (UPPER(d, j) - LOWER(d, j));
    PATH(j) = (1 - p->c_sigma) * PATH(j) + sqrt(p->mu_eff * p->c_sigma * (2 - p->c_sigma)) * sum_strip(drawn);
  }
  BARRIER();
}

// adapt stretches M along the path and the good steps, shrinks it along the
// bad ones, and lets sigma grow if the path is longer than chance would make it.
INLINE void adapt(deme *d, const learning_rates *p) {
  real4 part = 0;
  SHARE(j, GENES) {
    real m_path = 0;
    ALONG_ROW(k, j) m_path += MATRIX(j, k) * PATH(k);
    M_PATH(j) = m_path, part.x += PATH(j) * PATH(j);
  }
  const float length = sqrt((float)reduce(d, part).x), expected = sqrt((float)GENES) * (1 - 0.25f / GENES + 1 / (21.0f * GENES * GENES));
  d->memory.x = clamp(d->memory.x * exp(min(1.0f, p->c_sigma / p->damping * (length / expected - 1))), (real)1e-30f, (real)1e30f);

  const real kept = 1 - (p->c_1 + p->c_mu * (1 - p->negative_weight)) / 2;
  // A work-item takes a TILE of one column of M, so that it reads that column's draws once.
  SHARE(tile, (GENES + TILE - 1) / TILE * WIDTH) {
    const uint first = tile / WIDTH * TILE, k = FIRST(first) + tile % WIDTH;
    strip rank_mu[TILE];
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) rank_mu[t] = 0;
    ALL_STRIPS(at, d) {
      const strip drawn = strip_at(d, WEIGHT, at) * strip_at(d, DRAW(k), at);
      _Pragma("unroll") for (uint t = 0; t < TILE; t++) rank_mu[t] += drawn * strip_at(d, STEP(min(first + t, GENES - 1u)), at);
    }
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) {
      const uint j = first + t;
      if (j < GENES) MATRIX(j, k) = kept * MATRIX(j, k) + p->c_1 / 2 * M_PATH(j) * PATH(k) + p->c_mu / 2 * sum_strip(rank_mu[t]);
    }
  }
}

typedef struct { real sigma; } deme_plan;

INLINE deme_plan prepare(deme *d) {
  const uint best = d->order[0];
  const bool is_foreign = d->now[CELL(DRAWN, best)] == 0;
  if (is_foreign) {
    SHARE(j, GENES) MEAN(j) = unfold(d, j, d->now[CELL(j, best)]), PATH(j) = 0;
  } else {
    const learning_rates p = assign_weights(d);
    move_mean_and_path(d, &p);
    adapt(d, &p);
  }
  BARRIER();
  return (deme_plan){d->memory.x};
}

typedef struct { real sigma; } plan;

INLINE plan choose(const breeding *b, const deme_plan *dp) {
  _Pragma("nounroll") for (uint from = 8 * MEMBER; from < GENES; from += 8 * SUBGROUP_SIZE) {
    vuint words[4];
    random_words(words, &b->rng, TO_CHOOSE + from);
    UNROLL_ON_GPU for (uint k = 0, j = from; k < 4; k++, j += 2) {
      if (j >= GENES) break;
      const normals n = normal(words[k]);
      put(b->deme, DRAW(j), b->at, TO(REAL, n.first));
      if (j + 1 < GENES) put(b->deme, DRAW(j + 1), b->at, TO(REAL, n.second));
    }
  }
  put_once(b, DRAWN, is_unscored(b->incumbent) ? (vreal)0 : (vreal)1);
  SUBGROUP_BARRIER();
  return (plan){dp->sigma};
}

// Every gene needs all of z, which choose has drawn. The variates are GENES_PER_DRAW rows of M
// z.
typedef struct { vreal steps[GENES_PER_DRAW]; } variates;

INLINE variates draw(const breeding *b, const plan *p, uint from) {
  const deme *d = b->deme;
  variates v = {0};
  UNROLL_ON_GPU for (uint first = 0; first < GENES_PER_DRAW; first += TILE) {
    if (from + first >= GENES) break;
    vreal steps[TILE] = {0};
    UNROLL_SHARE ALONG_ROW(k, from + first) {
      const vreal z = LOAD(NEXT(d, OTHER_CELL, DRAW(k), b->at));
      _Pragma("unroll") for (uint t = 0; t < TILE; t++) steps[t] += MATRIX(min(from + first + t, GENES - 1u), k) * z;
    }
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) v.steps[first + t] = steps[t];
  }
  return v;
}

INLINE vreal gene(const breeding *b, const plan *p, uint j, const variates *v, uint k) {
  const deme *d = b->deme;
  const vreal step = v->steps[k];
  put(d, STEP(j), b->at, step);
  return fold(d, j, MEAN(j) + p->sigma * step * (UPPER(d, j) - LOWER(d, j)));
}

INLINE vmask accept(const breeding *b, const plan *p, fitness child) { return (vmask)-1; }
