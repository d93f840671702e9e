// score returns a program's error, or a lower bound that is above `cutoff`. It
// counts the tiles that it has run. The data is the inputs' columns; for each view, the
// targets' columns and one of weights, which are 0 past the last row; and then each view's sums.

#define VIEW_COLUMN(view, k) (INPUTS + (view) * (TARGETS + 1) + (k))
#define TARGET(k) VIEW_COLUMN(s.data.view, k)
#define WEIGHTS TARGET(TARGETS)

INLINE real total(const subgroup *sg, vreal part) { return sum_lanes(subgroup_reduce(sg, part, false)); }

#if CIRCUIT

// The error is the number of wrong bits.
INLINE real score(const program *p, uint outputs, store s, const subgroup *sg, real cutoff, uint *tiles) {
  vuint wrong = 0;
  *tiles = s.data.tiles;
  for (s.tile = 0; s.tile < s.data.tiles; s.tile++) {
    run(p, s);
    vuint present[TILE], got[TILE], wanted[TILE];
    read_column(s.data, WEIGHTS, s.tile, present);
    for (uint k = 0; k < OUTPUTS; k++) {
      fetch(s, OUTPUT(p, k), got), read_column(s.data, TARGET(k), s.tile, wanted);
      ALONG_TILE(t) wrong += popcount((got[t] ^ wanted[t]) & present[t]);
    }
  }
  return total(sg, TO(REAL, wrong));
}

#else

// Each output is a feature. These are their sums, and those of their products
// with each other and with the targets.
#define WIDTH (1 + OUTPUTS + TARGETS)
#define EACH_FEATURE(k) UNROLL_FEW for (uint k = 0; k < OUTPUTS; k++) if (k < outputs)
#if OUTPUTS * WIDTH <= 20
#define UNROLL_FEW _Pragma("unroll")
#else
#define UNROLL_FEW _Pragma("nounroll")
#endif

INLINE void add_tile(const program *p, uint outputs, store s, vreal sums[OUTPUTS][WIDTH]) {
  EACH_FEATURE(k) {
    vreal f[TILE], other[TILE];
    fetch(s, OUTPUT(p, k), f);
    if (s.tile == s.data.tiles - 1 || s.data.view > 0) {  // The first view's other weights are 1.
      read_column(s.data, WEIGHTS, s.tile, other);
      ALONG_TILE(t) f[t] *= other[t];
    }
    ALONG_TILE(t) sums[k][0] += f[t];
    UNROLL_FEW for (uint l = 0; l < OUTPUTS + TARGETS; l++) {
      if (l > k && l < OUTPUTS) continue;
      if (l < OUTPUTS) fetch(s, OUTPUT(p, l), other);
      else read_column(s.data, TARGET(l - OUTPUTS), s.tile, other);
      vreal sum = 0;
      ALONG_TILE(t) sum += f[t] * other[t];
      sums[k][1 + l] += sum;
    }
  }
}

// unexplained is the share of the targets' variance that the best linear
// combination of the features leaves, by elimination in the normal equations. It
// adds a bound on the rounding error, which evolution would otherwise exploit.
// `known` is the weight of the rows, their part of the variance, and each target's sum.
// The first target's offset and weights go to `weights`.
INLINE real unexplained(uint outputs, vreal sums[OUTPUTS][WIDTH], global const real *known, const subgroup *sg, real weights[1 + OUTPUTS]) {
  const real rounding = BITS == 64 ? (real)4e-15f : (real)1e-6f;
  real m[OUTPUTS][WIDTH], inverse[OUTPUTS], left = known[1];
  EACH_FEATURE(k) {
    UNROLL_FEW for (uint l = 0; l < WIDTH; l++) m[k][l] = l > 1 + k && l <= OUTPUTS ? 0 : total(sg, sums[k][l]);
  }
  EACH_FEATURE(k) {
    const real square = m[k][1 + k], mean = m[k][0] / known[0];
    for (uint l = 0; l <= k; l++) {
      m[k][1 + l] -= mean * m[l][0];
      for (uint i = 0; i < l; i++) m[k][1 + l] -= m[k][1 + i] * inverse[i] * m[l][1 + i];
    }
    inverse[k] = m[k][1 + k] > 100 * rounding * square && square > (real)1e-30f ? 1 / m[k][1 + k] : 0;
    left += 0 * square;  // A feature that is not finite makes the result NaN.
    for (uint y = 1 + OUTPUTS; y < WIDTH; y++) {
      m[k][y] -= mean * known[y + 1 - OUTPUTS];
      for (uint i = 0; i < k; i++) m[k][y] -= m[k][1 + i] * inverse[i] * m[i][y];
      left -= m[k][y] * inverse[k] * m[k][y] * (1 - rounding * (square * inverse[k]));
    }
  }
#if ABSOLUTE
  weights[0] = known[2] / known[0];
  for (int k = outputs - 1; k >= 0; k--) {
    real weight = m[k][1 + OUTPUTS];
    for (uint l = k + 1; l < outputs; l++) weight -= m[l][1 + k] * weights[1 + l];
    weights[1 + k] = weight * inverse[k], weights[0] -= weights[1 + k] * m[k][0] / known[0];
  }
#endif
  return left;
}

// The least-squares error over some rows is a lower bound on that over all, so most children
// are rejected after the first screen_tiles tiles.
INLINE real score(const program *p, uint outputs, store s, const subgroup *sg, real cutoff, uint *tiles) {
  const table data = s.data;
  global const real *known = column_of(data, VIEW_COLUMN(data.views, 0)) + data.view * 2 * (2 + TARGETS);
  vreal sums[OUTPUTS][WIDTH], distance = 0;
  real weights[1 + OUTPUTS], error = 0;
  EACH_FEATURE(k) {
    UNROLL_FEW for (uint l = 0; l < WIDTH; l++) sums[k][l] = 0;
  }
  // The absolute error takes a third stage, once the weights are known.
  *tiles = 0;
  _Pragma("nounroll") for (uint stage = data.screen_tiles == 0; stage < 2 + ABSOLUTE && error <= cutoff; stage++) {
    for (s.tile = stage == 1 ? data.screen_tiles : 0; s.tile < (stage == 0 ? data.screen_tiles : data.tiles); s.tile++, ++*tiles) {
      run(p, s);
      if (!ABSOLUTE || stage < 2) {
        add_tile(p, outputs, s, sums);
        continue;
      }
      vreal wanted[TILE], present[TILE];
      read_column(s.data, TARGET(0), s.tile, wanted), read_column(s.data, WEIGHTS, s.tile, present);
      ALONG_TILE(t) {
        vreal residual = wanted[t] - weights[0];
        EACH_FEATURE(k) residual -= weights[1 + k] * value(s, OUTPUT(p, k), t);
        distance += fabs(residual) * present[t];
      }
    }
    if (ABSOLUTE && stage == 2) {
      error = total(sg, distance) * rsqrt(known[2 + TARGETS]);
    } else {
      error = unexplained(outputs, sums, known + stage * (2 + TARGETS), sg, weights) * (ABSOLUTE ? 0 : 1);
    }
  }
  return error < FLOOR ? FLOOR : error;
}

#endif
