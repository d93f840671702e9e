// Making and changing graphs. The first work-item of a group does all of this.

// The settings of a deme's search, until its next restart. writeSearches in device.go must
// match this.
typedef struct {
  uint span;       // the nodes that it uses
  uint outputs;    // and the outputs
  uint constants;  // and the constants
  uint view;       // of the target
  uint barred;     // a bit for each of the first inputs that it does without
  uint functions;  // a bit for each that it draws from
  uint parsimony;  // what a node adds to the error, in millionths of it
  uint fresh;      // 1 to score the parent first, 2 to draw it too
} search;

// A stream hands out the words of successive Philox blocks one at a time.
typedef struct {
  rng rng;
  uint words[4 * LANES], used, blocks;
} stream;

INLINE stream open_stream(uint deme, ulong seed, uint slot, ulong generation) {
  return (stream){.rng = {deme * LANES + LANE_IDS, seed, generation, slot}, .used = 4 * LANES};
}

// A GPU keeps a stream in registers only if no call takes it, and no variable indexes its words.
#if LANES == 1
#define REFILL INLINE
#else
#define REFILL static
#endif

REFILL void refill(stream *s) {
  vuint words[4];
  random_words(words, &s->rng, s->blocks++);
  for (int i = 0; i < 4; i++) STORE(words[i], s->words + i * LANES);
  s->used = 0;
}

INLINE uint draw(stream *s, uint n) {
  if (s->used == 4 * LANES) refill(s);
#if LANES == 1
  const uint word = s->words[0];
  s->words[0] = s->words[1], s->words[1] = s->words[2], s->words[2] = s->words[3], s->used++;
  return mul_hi(word, n);
#else
  return mul_hi(s->words[s->used++], n);
#endif
}

INLINE ushort draw_function(stream *s, uint functions) {
  for (uint skipped = draw(s, popcount(functions)); skipped > 0; skipped--) functions &= functions - 1;
  return 31 - clz(functions & -functions);
}

// draw_cell picks among the cells before another. Inputs would otherwise grow
// rare towards the end of a graph.
INLINE ushort draw_cell(stream *s, uint before, const search *settings) {
  const uint idle = CONSTANTS - settings->constants, among = !CIRCUIT && draw(s, 4) == 0 ? INPUTS : before - idle;
  uint cell;
  do cell = draw(s, among);
  while (cell < 32 && settings->barred >> cell & 1);
  return cell < TERMINALS - idle ? cell : cell + idle;
}

// Physical laws contain small whole numbers, their inverses and pi far more often than other
// constants.
INLINE real draw_constant(stream *s, real old) {
  const float x = draw(s, 1 << 20) * 0x1p-19f - 1, n = 1 + draw(s, 2 + draw(s, 4));
  switch (draw(s, 8)) {
    case 0: return n;
    case 1: return 1 / (real)n;
    case 2: return -old;
    case 3: return draw(s, 2) ? exp(4 * x) : (real)M_PI_F * n;
    default: return clamp(old * (1 + x * exp(-0.007f * draw(s, 1000))), (real)-1e30f, (real)1e30f);
  }
}

INLINE void draw_graph(stream *s, graph g, const search *settings) {
  for (uint i = 0; i < CONSTANTS; i++) g.constants[i] = i < 2 ? i + 1 : draw_constant(s, 3);
  for (uint cell = TERMINALS; cell < TERMINALS + settings->span; cell++) {
    const ushort f = draw_function(s, settings->functions), a = draw_cell(s, cell, settings);
    g.cells[cell] = (ushort4)(f, a, draw_cell(s, cell, settings), 0);
  }
  // A classifier with many features starts as a linear one. Only a regression has cells that it must not draw.
  for (uint k = 0; k < OUTPUTS; k++) {
    const uint cells = TERMINALS + settings->span;
    g.cells[FIRST_OUTPUT + k] = (ushort4)(CIRCUIT || TARGETS == 1 ? draw_cell(s, cells, settings) : settings->outputs > 3 && k < INPUTS ? k : draw(s, cells));
  }
}

// Genes are numbered three for each node, then one for each output, then two for each constant.
// draw_active_gene picks among those that the outputs depend on.
INLINE uint draw_active_gene(stream *s, graph g, const search *settings) {
  uint active = settings->outputs;
  for (uint node = 0; node < settings->span; node++) active += g.cells[TERMINALS + node].w ? 3 : 0;
  for (uint i = 0; i < settings->constants; i++) active += g.cells[INPUTS + i].w ? 2 : 0;
  uint skipped = draw(s, active);
  for (uint node = 0; node < settings->span; node++) {
    if (!g.cells[TERMINALS + node].w) continue;
    if (skipped < 3) return 3 * node + skipped;
    skipped -= 3;
  }
  for (uint i = 0; i < settings->constants; i++) {
    if (!g.cells[INPUTS + i].w) continue;
    if (skipped < 2) return 3 * settings->span + settings->outputs + 2 * i;
    skipped -= 2;
  }
  return 3 * settings->span + skipped;
}

// mutate changes random genes until it has changed an active one (Goldman and Punch, 2013), so that
// no evaluation is wasted and the inactive ones drift. A tiny graph in a long span would take
// hundreds of tries, for which a whole launch would wait. So after some it draws only active genes.
INLINE void mutate(stream *s, graph g, const search *settings) {
  const uint genes = 3 * settings->span, drifting = max(32u, genes / 8);
  _Pragma("nounroll") for (uint tries = 0; tries < drifting + 100; tries++) {
    const uint gene = tries < drifting ? draw(s, genes + settings->outputs + 2 * settings->constants) : draw_active_gene(s, g, settings);
    if (gene >= genes + settings->outputs) {
      const uint i = (gene - genes - settings->outputs) / 2;
      const real old = g.constants[i];
      g.constants[i] = draw_constant(s, old);
      if (g.cells[INPUTS + i].w && g.constants[i] != old) return;
      continue;
    }
    const bool is_output = gene >= genes;
    const uint cell = is_output ? FIRST_OUTPUT + gene - genes : TERMINALS + gene / 3, field = is_output ? 1 : gene % 3;
    WORK ushort *fields = (WORK ushort *)(g.cells + cell);
    const ushort old = fields[field];
    fields[field] = field == 0 ? draw_function(s, settings->functions) : draw_cell(s, min(cell, TERMINALS + settings->span), settings);
    if (fields[field] != old && (is_output || (fields[3] && !(field == 2 && is_unary(fields[0]))))) return;
  }
}
