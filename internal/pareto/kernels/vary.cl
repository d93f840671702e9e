// The variation of auto. In each generation a whole deme uses one operator, so that no lane waits for another's.

enum variation { MUTATION, CROSSOVER, SOME_DIFFERENCES, DIFFERENCE, SCATTER };

INLINE enum variation choose_variation(const deme *d) {
  const enum variation mix[9] = {MUTATION, MUTATION, MUTATION, CROSSOVER, CROSSOVER, SOME_DIFFERENCES, DIFFERENCE, DIFFERENCE, SCATTER};
  return mix[draw_once(d, TO_PLAN) % 9];
}

// mate is a neighbour three times in four, and otherwise any member.
INLINE vuint mate(const deme *d, vuint self, vuint word) {
  global const uint *neighbours = NOTE(d)->neighbours[0];
  const vuint cells = word % (uint)NEIGHBOURS * (uint)CAPACITY + self;
  return (word & 0x18u) != 0u ? GATHER(vuint, neighbours, cells) : below(word, SIZE);
}

// any_scale is a power of a uniform number. The higher the power, the more of them are tiny; none is out of reach.
INLINE vfloat any_scale(vuint word, float power) { return approx_exp2(-within(power * minus_log2_uniform(word), 0, 120)); }

#define LARGEST_STEP (0.2f * rsqrt((float)GENES))
#define SMALLEST_STEP (BITS == 64 ? 1e-12f : 1e-7f)

// adapt_steps aims at about one success in four, after Rechenberg (1973). A step that has dwindled to nothing starts again.
INLINE void adapt_steps(const deme *d, uint at, vint succeeded) {
  const vfloat step = LOAD(NOTE(d)->steps + at) * (succeeded ? (vfloat)2.5f : (vfloat)0.7f);
  STORE((step < SMALLEST_STEP) | (step > LARGEST_STEP) ? (vfloat)LARGEST_STEP : step, NOTE(d)->steps + at);
}

// A gene that leaves its bounds stops there, since many fronts lie on them.
INLINE void breed(const deme *d, uint at, vreal child[GENES]) {
  const enum variation how = choose_variation(d);
  const vuint self = at + LANE_IDS;
  vuint words[4], more[4];
  draw(words, d, self, TO_CHOOSE);
  draw(more, d, self, TO_CHOOSE + 1);
  const vuint a = mate(d, self, words[0]), b = mate(d, self, words[1]), chosen = below(words[2], GENES), rate = words[3];
  const vreal factor = TO(REAL, 1.2f * any_scale(more[0], 0.75f));
  const vfloat scale = 0.5f * any_scale(more[1], 2.5f);
  const normals steps = normal(more[2]);
  const vint mutates = how == MUTATION ? (vint)-1 : how == CROSSOVER ? AS(int, more[3]) >> 31 : (vint)0;
  const vuint second = how == MUTATION ? below(more[3], 2 * GENES) : chosen;

  _Pragma("nounroll") for (uint j = 0; j < GENES; j++) {
    if (j % 4 == 0 && how != MUTATION && how != DIFFERENCE) draw(words, d, self, TO_VARY + j);
    const vuint word = words[j % 4];
    vreal x = own(d, j, at);
    switch (how) {
      case MUTATION:
        break;
      case CROSSOVER: {  // Simulated binary crossover (Deb and Agrawal, 1995), of half of the genes.
        const vfloat spread = approx_exp2(flip(minus_log2_uniform(word << 2) * (1.0f / 16), word << 2));
        x += TO(REAL, (word & 0x40000000u) != 0u ? 0.5f + 0.5f * flip(spread, word) : (vfloat)0) * (theirs(d, j, a) - x);
        break;
      }
      case SOME_DIFFERENCES:  // DE/rand/1/bin (Storn and Price, 1997), with a crossover rate for each child.
        x = WIDEN((word < rate) | (chosen == j)) ? theirs(d, j, a) + factor * (theirs(d, j, b) - x) : x;
        break;
      case DIFFERENCE:  // All genes move together, which follows a front whose variables are linked.
        x += factor * (theirs(d, j, a) - theirs(d, j, b));
        break;
      case SCATTER:  // A normal step in all genes, whose length the column adapts.
        x += TO(REAL, LOAD(NOTE(d)->steps + at) * normal(word).first) * (UPPER(d, j) - LOWER(d, j));
    }
    const vint is_mutant = mutates & ((chosen == j) | (second == j));
    if (ANY(is_mutant)) x = WIDEN(is_mutant) ? mutated(d, j, x, scale * (chosen == j ? steps.first : steps.second)) : x;
    child[j] = limit(x, LOWER(d, j), UPPER(d, j));
  }
}
