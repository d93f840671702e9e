// Randomness is a counter: there is no generator state to store, and no number
// depends on how the work is cut into launches. The twin is in core/philox.go.

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
INLINE void philox(vuint words[4], vuint a, vuint b, vuint c, vuint d, uint key0, uint key1) {
#pragma unroll
  for (int round = 0; round < 10; round++) {
    const vulong p = TO(ulong, a) * 0xD2511F53ul, q = TO(ulong, c) * 0xCD9E8D57ul;
    a = TO(uint, q >> 32) ^ b ^ key0;
    b = TO(uint, q);
    c = TO(uint, p >> 32) ^ d ^ key1;
    d = TO(uint, p);
    key0 += 0x9E3779B9u;
    key1 += 0xBB67AE85u;
  }
  words[0] = a, words[1] = b, words[2] = c, words[3] = d;
}

// dice are the random numbers of some individuals in one generation.
typedef struct {
  vuint who;
  ulong seed, generation;
  uint slot;
} dice;

INLINE void roll(vuint words[4], const dice *d, uint purpose) {
  philox(words, d->who, (vuint)((uint)d->generation), (vuint)purpose,
         (vuint)(d->slot << 16 | (uint)(d->generation >> 32)), (uint)d->seed, (uint)(d->seed >> 32));
}

// below is uniform on the integers in [0, n).
INLINE vuint below(vuint word, uint n) { return TO(uint, (TO(ulong, word) * (ulong)n) >> 32); }

// happens holds with the given probability, and for 0 and 1 exactly so.
INLINE vint happens(vuint word, real probability) {
  return word >> 1 < (uint)(probability * (real)0x1p31f);
}

// coarse and uniform lie strictly between 0 and 1.
INLINE vfloat coarse(vuint word) { return (TO(float, TO(int, word >> 9)) + 0.5f) * 0x1p-23f; }

INLINE vreal uniform(vuint word) {
#if BITS == 64
  return (TO(double, TO(int, word >> 1)) + 0.5) * 0x1p-31;
#else
  return coarse(word);
#endif
}

// normals are two independent standard normal numbers (Box and Muller, 1958).
// They only ever scale a step, so float32 serves in either precision.
typedef struct { vfloat first, second; } normals;

INLINE normals normal(vuint word0, vuint word1) {
  const vfloat radius = sqrt(-2.0f * log(coarse(word0)));
  const vfloat angle = 2.0f * M_PI_F * (coarse(word1) - 0.5f);
  return (normals){radius * cos(angle), radius * sin(angle)};
}
