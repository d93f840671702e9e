// CMA-ES (Hansen, "The CMA Evolution Strategy: A Tutorial", 2016) with active
// weights, in the form of Beyer and Sendhoff (2017): it adapts a factor M of the
// covariance, and so needs no eigendecomposition. With COVARIANCE_DIAGONAL it
// keeps only M's diagonal, which learns faster (Ros and Hansen, 2008).
//
// A child is mean + sigma * M z, as a fraction of each gene's range, folded into the bounds.
// Its strategy parameters are z, M z, and whether it was sampled this way. Seeds and migrants
// were not, so they take no part in the update; but if one is the best of its deme, the mean
// moves to it.
//
// A population larger than the deme is sampled in several `batches`, one in each generation. Each batch is
// ranked by itself, and makes its share of the update that the whole population would make.

#define GENES_PER_DRAW 8
#define INITIAL_STRATEGY_PARAM(d) 0

#define DRAW(j) STRATEGY_PARAM(j)
#define STEP(j) STRATEGY_PARAM(GENES + (j))
#define DRAWN STRATEGY_PARAM(2 * GENES)
#define WEIGHT DRAWN  // once the generation has been ranked

// M lies column by column, each padded to a multiple of four. state.go must match this.
#define HEIGHT ((GENES + 3) / 4 * 4)
#define MATRIX(j, k) d->state[((k) - FIRST(j)) * HEIGHT + (j)]
#define MEAN(j) d->state[WIDTH * HEIGHT + (j)]
#define PATH(j) MEAN(GENES + (j))
#define M_PATH(j) MEAN(2 * GENES + (j))  // M times the path
#ifdef COVARIANCE_DIAGONAL
#define WIDTH 1
#define FIRST(j) (j)
#define TILE_ROWS 1
#define TILE_COLUMNS 1
#define SPEEDUP ((GENES + 2) / 3.0f)
#else
#define WIDTH GENES
#define FIRST(j) 0
// A tile of M has as many sums as fit in registers.
#define TILE_ROWS (LANES == 1 ? 4 : 2)
#define TILE_COLUMNS (LANES == 1 ? 4 : 1)
#define SPEEDUP 1.0f
#endif
#define ALONG_ROW(k, j) for (uint k = FIRST(j); k < FIRST(j) + WIDTH; k++)

// A strip is the numbers that one read fetches when a work-item loops over a whole row. A partial
// is a sum of products of strips, before its lanes are added.
#if LANES == 1
#define STRIP 4
#define OVERLAP_READS _Pragma("unroll 8")
typedef real4 strip;
INLINE strip strip_at(const deme *d, uint row, uint at) { return *(SPACE const real4 *)(d->now + OTHER_CELL(row, at)); }
INLINE vreal add_products(vreal partial, strip a, strip b) { return partial + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
#else
#define STRIP LANES
#define OVERLAP_READS _Pragma("nounroll")
typedef vreal strip;
#define strip_at own
INLINE vreal add_products(vreal partial, strip a, strip b) { return partial + a * b; }
#endif
#define UNROLLED(t, n) _Pragma("unroll") for (uint t = 0; t < (n); t++)
#define ALL_STRIPS(at, d) for (uint at = 0; at < (d)->size; at += STRIP)

#define BEGIN begin
INLINE void begin(deme *d, bool near, bool in_box, global const real *box, float u) {
#ifdef RATE_SIGMA
  d->memory.x = d->rates[RATE_SIGMA];
#else
  // Most searches start with a large step. A large population is there to see past ripples, and so never has a very small one.
  d->memory.x = 0.3f * exp((d->size * d->batches > 128 ? -1.0f : -1.5f) * M_LN10_F * u * u);
#endif
  if (near) d->memory.x = 0.001f;
  if (in_box) d->memory.x = 0.4f;  // of the box's reach, which M starts as
  SHARE(k, WIDTH) for (uint j = GENES; j < HEIGHT; j++) d->state[k * HEIGHT + j] = 0;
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
// tutorial's. Each is for one batch.
typedef struct { float mu_eff, c_m, c_sigma, c_1, c_mu, damping, negative_weight; } learning_rates;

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
  const float n = GENES, batches = d->batches, mu = batches * sum.x * sum.x / sum.y;
  learning_rates p = {.mu_eff = mu / batches, .c_m = 1 / batches, .c_sigma = (mu + 2) / (n + mu + 5), .c_1 = SPEEDUP * 2 / ((n + 1.3f) * (n + 1.3f) + mu)};
  p.c_mu = min(1 - p.c_1, SPEEDUP * 2 * (mu - 1.75f + 1 / mu) / ((n + 2) * (n + 2) + mu));
  p.damping = 1 + 2 * max(0.0f, sqrt((mu - 1) / (n + 1)) - 1) + p.c_sigma;
  p.negative_weight = min(min(1 + p.c_1 / p.c_mu, 1 + 2 * batches * sum.z * sum.z / sum.w / (mu + 2)), max(0.0f, 1 - p.c_1 - p.c_mu) / (n * p.c_mu));
  p.c_sigma *= p.c_m, p.c_1 *= p.c_m, p.c_mu *= p.c_m;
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
    vreal drawn = 0, step = 0;
    OVERLAP_READS ALL_STRIPS(at, d) {
      const strip weight = strip_at(d, WEIGHT, at), w = weight > (real)0 ? weight : (strip)0;
      drawn = add_products(drawn, w, strip_at(d, DRAW(j), at)), step = add_products(step, w, strip_at(d, STEP(j), at));
    }
    MEAN(j) += p->c_m * d->memory.x * sum_lanes(step) * (UPPER(d, j) - LOWER(d, j));
    PATH(j) = (1 - p->c_sigma) * PATH(j) + sqrt(p->mu_eff * p->c_sigma * (2 - p->c_sigma)) * sum_lanes(drawn);
  }
}

// path_length also works out M times the path.
INLINE float path_length(const deme *d) {
  real4 part = 0;
  SHARE(j, GENES) {
    real m_path = 0;
    ALONG_ROW(k, j) m_path += MATRIX(j, k) * PATH(k);
    M_PATH(j) = m_path, part.x += PATH(j) * PATH(j);
  }
  return sqrt((float)reduce(d, part).x);
}

// Sigma grows if the path is longer than chance would make it.
INLINE void adapt_sigma(deme *d, const learning_rates *p, float length) {
  const float expected = sqrt((float)GENES) * (1 - 0.25f / GENES + 1 / (21.0f * GENES * GENES));
  d->memory.x = clamp(d->memory.x * exp(min(p->c_m, p->c_sigma / p->damping * (length / expected - 1))), (real)1e-30f, (real)1e30f);
}

// M stretches along the path and the good steps, and shrinks along the bad ones. A work-item
// takes a tile of it, so that it reads each draw and step once for several sums.
INLINE void adapt_matrix(const deme *d, const learning_rates *p) {
  enum { TILES_ACROSS = (WIDTH + TILE_COLUMNS - 1) / TILE_COLUMNS };
  const real kept = 1 - (p->c_1 + p->c_mu * (1 - p->negative_weight)) / 2;
  SHARE(tile, (GENES + TILE_ROWS - 1) / TILE_ROWS * TILES_ACROSS) {
    const uint top = tile / TILES_ACROSS * TILE_ROWS, left = FIRST(top) + tile % TILES_ACROSS * TILE_COLUMNS;
    vreal rank_mu[TILE_COLUMNS][TILE_ROWS] = {0};
    ALL_STRIPS(at, d) {
      UNROLLED(c, TILE_COLUMNS) {
        const strip drawn = strip_at(d, WEIGHT, at) * strip_at(d, DRAW(min(left + c, GENES - 1u)), at);
        UNROLLED(r, TILE_ROWS) rank_mu[c][r] = add_products(rank_mu[c][r], drawn, strip_at(d, STEP(min(top + r, GENES - 1u)), at));
      }
    }
    real adapted[TILE_COLUMNS][TILE_ROWS];  // All reads come before the writes, so that they can overlap.
    UNROLLED(c, TILE_COLUMNS) UNROLLED(r, TILE_ROWS) {
      const uint j = min(top + r, GENES - 1u), k = min(left + c, GENES - 1u);
      adapted[c][r] = kept * MATRIX(j, k) + p->c_1 / 2 * M_PATH(j) * PATH(k) + p->c_mu / 2 * sum_lanes(rank_mu[c][r]);
    }
    UNROLLED(c, TILE_COLUMNS) UNROLLED(r, TILE_ROWS) {
      if (top + r < GENES && left + c < GENES) MATRIX(top + r, left + c) = adapted[c][r];
    }
  }
}

typedef struct { real sigma; } deme_plan;

// Every deme passes the same barriers, whether or not it learns.
INLINE deme_plan prepare(deme *d) {
  const uint best = d->order[0];
  const bool learns = d->now[CELL(DRAWN, best)] != 0;
  const learning_rates p = assign_weights(d);
  if (learns) move_mean_and_path(d, &p);
  else SHARE(j, GENES) MEAN(j) = unfold(d, j, d->now[CELL(j, best)]), PATH(j) = 0;
  BARRIER();
  const float length = path_length(d);
  if (learns) adapt_sigma(d, &p, length), adapt_matrix(d, &p);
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

#if LANES == 1 && WIDTH > 1  // A GPU reads four numbers of a column at once.

INLINE variates draw(const breeding *b, const plan *p, uint from) {
  const deme *d = b->deme;
  real4 upper = 0, lower = 0;
  OVERLAP_READS for (uint k = 0; k < GENES; k++) {
    const real z = *NEXT(d, OTHER_CELL, DRAW(k), b->at);
    global const real4 *column = (global const real4 *)&MATRIX(from, k);
    upper += column[0] * z, lower += column[HEIGHT % 8 == 0 || from + 4 < HEIGHT] * z;
  }
  return (variates){{upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w}};
}

#else

INLINE variates draw(const breeding *b, const plan *p, uint from) {
  const deme *d = b->deme;
  variates v = {0};
  UNROLL_ON_GPU for (uint top = 0; top < GENES_PER_DRAW; top += TILE_ROWS) {
    if (from + top >= GENES) break;
    vreal steps[TILE_ROWS] = {0};
    ALONG_ROW(k, from + top) {
      const vreal z = LOAD(NEXT(d, OTHER_CELL, DRAW(k), b->at));
      UNROLLED(r, TILE_ROWS) steps[r] += MATRIX(from + top + r, k) * z;
    }
    UNROLLED(r, TILE_ROWS) v.steps[top + r] = steps[r];
  }
  return v;
}

#endif

INLINE vreal gene(const breeding *b, const plan *p, uint j, const variates *v, uint k) {
  const deme *d = b->deme;
  const vreal step = v->steps[k];
  put(d, STEP(j), b->at, step);
  return fold(d, j, MEAN(j) + p->sigma * step * (UPPER(d, j) - LOWER(d, j)));
}

INLINE vmask accept(const breeding *b, const plan *p, fitness child) { return (vmask)-1; }
