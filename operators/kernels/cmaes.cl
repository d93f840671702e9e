// CMA-ES (Hansen, "The CMA Evolution Strategy: A Tutorial", 2016) with active
// weights, in the form of Beyer and Sendhoff (2017): it adapts a factor M of the
// covariance, and so needs no eigendecomposition. With COVARIANCE_DIAGONAL it
// keeps only M's diagonal, which learns faster (Ros and Hansen, 2008).
//
// A child is mean + sigma * M z, in parts of each gene's range, folded into the
// bounds. Its traits are z, M z, and whether it was drawn. A seed or a migrant was drawn from no
// z: it teaches nothing, but if it leads its deme, the mean moves to it.

#define GENES_PER_DRAW 8
#define FIRST_TRAIT(d) 0

#define DRAW(j) TRAIT(j)
#define STEP(j) TRAIT(GENES + (j))
#define DRAWN TRAIT(2 * GENES)
#define WEIGHT DRAWN  // once the generation has been ranked

#define MEAN(j) d->state[j]
#define PATH(j) d->state[GENES + (j)]
#define PUSH(j) d->state[2 * GENES + (j)]  // M times the path
#define MATRIX(j, k) d->state[3 * GENES + (j) * WIDTH + (k) - FIRST(j)]
#ifdef COVARIANCE_DIAGONAL
#define WIDTH 1
#define FIRST(j) (j)
#define TILE 1
#define HASTE ((GENES + 2) / 3.0f)
#else
#define WIDTH GENES
#define FIRST(j) 0
#define TILE (LANES == 1 ? 8 : 2)  // as many sums as fit in registers
#define HASTE 1.0f
#endif
#define ALONG_ROW(k, j) for (uint k = FIRST(j); k < FIRST(j) + WIDTH; k++)

// A strip is what one read brings of a row, when a work-item goes along all of it.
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
INLINE void begin(deme *d, bool near, float chance) {
#ifdef RATE_SIGMA
  d->memory.x = d->rates[RATE_SIGMA];
#else
  d->memory.x = 0.3f * exp(-1.5f * M_LN10_F * chance * chance);  // Most start wide.
#endif
  if (near) d->memory.x = 0.001f;
  SHARE(j, GENES) {
    MEAN(j) = LOWER(d, j), PATH(j) = PUSH(j) = 0;
    ALONG_ROW(k, j) MATRIX(j, k) = j == k;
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

// pace holds the learning rates, which follow from the sizes.
typedef struct { float parents, path, one, many, damping, blame; } pace;

INLINE vreal raw_weight(const deme *d, uint at) {
  const vfloat place = TO(float, TO(int, LOAD(d->rank + at))) + 1.0f;
  return alive(d, at) ? TO(REAL, rough_log2((d->size + 1) / 2.0f / place)) : (vreal)0;
}

// weigh gives the better half weights that sum to 1, and the worse half ones
// that sum to -blame.
INLINE pace weigh(const deme *d) {
  real4 part = 0;
  EACH_BLOCK(at, d) {
    const vreal w = raw_weight(d, at), up = w > (real)0 ? w : (vreal)0, down = up - w;
    part += (real4)(sum_lanes(up), sum_lanes(up * up), sum_lanes(down), sum_lanes(down * down));
  }
  const float4 sum = convert_float4(reduce(d, part));
  const float n = GENES, mu = sum.x * sum.x / sum.y;
  pace p = {.parents = mu, .path = (mu + 2) / (n + mu + 5), .one = HASTE * 2 / ((n + 1.3f) * (n + 1.3f) + mu)};
  p.many = min(1 - p.one, HASTE * 2 * (mu - 1.75f + 1 / mu) / ((n + 2) * (n + 2) + mu));
  p.damping = 1 + 2 * max(0.0f, sqrt((mu - 1) / (n + 1)) - 1) + p.path;
  p.blame = min(min(1 + p.one / p.many, 1 + 2 * sum.z * sum.z / sum.w / (mu + 2)), max(0.0f, 1 - p.one - p.many) / (n * p.many));
  EACH_BLOCK(at, d) {
    const vreal w = raw_weight(d, at);
    vreal length = 0;
    for (uint j = 0; j < GENES; j++) length += own(d, DRAW(j), at) * own(d, DRAW(j), at);
    const vreal weight = w > (real)0 ? w / (real)sum.x : w * (real)(p.blame * n / sum.z) / length;
    overwrite(d, WEIGHT, at, own(d, DRAWN, at) * length > (real)0 ? weight : (vreal)0);
  }
  for (uint at = d->size; LANES == 1 && at % STRIP > 0; at++) {  // The last strip's dead columns must add nothing.
    SHARE(k, TRAITS) overwrite(d, TRAIT(k), at, 0);
  }
  BARRIER();
  return p;
}

INLINE void move_mean_and_path(const deme *d, const pace *p) {
  SHARE(j, GENES) {
    strip drawn = 0, step = 0;
    ALL_STRIPS(at, d) {
      const strip weight = strip_at(d, WEIGHT, at), w = weight > (real)0 ? weight : (strip)0;
      drawn += w * strip_at(d, DRAW(j), at), step += w * strip_at(d, STEP(j), at);
    }
    MEAN(j) += d->memory.x * sum_strip(step) * (UPPER(d, j) - LOWER(d, j));
    PATH(j) = (1 - p->path) * PATH(j) + sqrt(p->parents * p->path * (2 - p->path)) * sum_strip(drawn);
  }
  BARRIER();
}

// adapt stretches M along the path and the good steps, shrinks it along the
// bad ones, and lets sigma grow if the path is longer than chance would make it.
INLINE void adapt(deme *d, const pace *p) {
  real4 part = 0;
  SHARE(j, GENES) {
    real push = 0;
    ALONG_ROW(k, j) push += MATRIX(j, k) * PATH(k);
    PUSH(j) = push, part.x += PATH(j) * PATH(j);
  }
  const float length = sqrt((float)reduce(d, part).x), expected = sqrt((float)GENES) * (1 - 0.25f / GENES + 1 / (21.0f * GENES * GENES));
  d->memory.x = clamp(d->memory.x * exp(min(1.0f, p->path / p->damping * (length / expected - 1))), (real)1e-30f, (real)1e30f);

  const real kept = 1 - (p->one + p->many * (1 - p->blame)) / 2;
  // A work-item takes a TILE of one column of M, so that it reads that column's draws once.
  SHARE(tile, (GENES + TILE - 1) / TILE * WIDTH) {
    const uint first = tile / WIDTH * TILE, k = FIRST(first) + tile % WIDTH;
    strip lessons[TILE];
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) lessons[t] = 0;
    ALL_STRIPS(at, d) {
      const strip drawn = strip_at(d, WEIGHT, at) * strip_at(d, DRAW(k), at);
      _Pragma("unroll") for (uint t = 0; t < TILE; t++) lessons[t] += drawn * strip_at(d, STEP(min(first + t, GENES - 1u)), at);
    }
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) {
      const uint j = first + t;
      if (j < GENES) MATRIX(j, k) = kept * MATRIX(j, k) + p->one / 2 * PUSH(j) * PATH(k) + p->many / 2 * sum_strip(lessons[t]);
    }
  }
}

typedef struct { real sigma; } outlook;

INLINE outlook prepare(deme *d) {
  const uint leader = d->order[0];
  const bool is_foreign = d->now[CELL(DRAWN, leader)] == 0;
  if (is_foreign) {
    SHARE(j, GENES) MEAN(j) = unfold(d, j, d->now[CELL(j, leader)]), PATH(j) = 0;
  } else {
    const pace p = weigh(d);
    move_mean_and_path(d, &p);
    adapt(d, &p);
  }
  BARRIER();
  return (outlook){d->memory.x};
}

typedef struct { real sigma; } plan;

INLINE plan choose(const birth *b, const outlook *o) {
  _Pragma("nounroll") for (uint from = 8 * MEMBER; from < GENES; from += 8 * CREW) {
    vuint words[4];
    roll(words, &b->dice, TO_CHOOSE + from);
    UNROLL_ON_GPU for (uint k = 0, j = from; k < 4; k++, j += 2) {
      if (j >= GENES) break;
      const normals n = normal(words[k]);
      put(b->deme, DRAW(j), b->at, TO(REAL, n.first));
      if (j + 1 < GENES) put(b->deme, DRAW(j + 1), b->at, TO(REAL, n.second));
    }
  }
  put_once(b, DRAWN, is_unscored(b->incumbent) ? (vreal)0 : (vreal)1);
  CREW_BARRIER();
  return (plan){o->sigma};
}

// Every gene needs all of z, which choose has drawn. A luck is some rows of M z.
typedef struct { vreal steps[GENES_PER_DRAW]; } luck;

INLINE luck draw(const birth *b, const plan *p, uint from) {
  const deme *d = b->deme;
  luck l = {0};
  UNROLL_ON_GPU for (uint first = 0; first < GENES_PER_DRAW; first += TILE) {
    if (from + first >= GENES) break;
    vreal steps[TILE] = {0};
    UNROLL_SHARE ALONG_ROW(k, from + first) {
      const vreal z = LOAD(NEXT(d, OTHER_CELL, DRAW(k), b->at));
      _Pragma("unroll") for (uint t = 0; t < TILE; t++) steps[t] += MATRIX(min(from + first + t, GENES - 1u), k) * z;
    }
    _Pragma("unroll") for (uint t = 0; t < TILE; t++) l.steps[first + t] = steps[t];
  }
  return l;
}

INLINE vreal gene(const birth *b, const plan *p, uint j, const luck *l, uint k) {
  const deme *d = b->deme;
  const vreal step = l->steps[k];
  put(d, STEP(j), b->at, step);
  return fold(d, j, MEAN(j) + p->sigma * step * (UPPER(d, j) - LOWER(d, j)));
}

INLINE vmask accept(const birth *b, const plan *p, fitness child) { return (vmask)-1; }
