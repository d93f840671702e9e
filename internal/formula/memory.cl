// How emitted formulas read integers from their data, and their own arrays.
#ifndef FORMULA_MEMORY
#define FORMULA_MEMORY

#define KEEP_LOOP _Pragma("nounroll")

// An integer lies in two parts, which float32 holds exactly.
INLINE int integer_at(global const real *parts) { return (int)parts[0] * 65536 + (int)parts[1]; }

// Each lane reads its own element of a private array. The offsets are already
// inside it; the clamp holds even if float32 has rounded one.
INLINE vreal real_at(const real *array, int length, vreal offsets) {
  const vint at = clamp(TO(int, offsets), (vint)0, (vint)(length - 1));
  return GATHER(vreal, array, at);
}

INLINE vreal vreal_at(const vreal *array, int length, vreal offsets) {
  const vint at = clamp(TO(int, offsets), (vint)0, (vint)(length - 1)) * LANES + TO(int, LANE_IDS);
  const real *lanes = (const real *)array;
  return GATHER(vreal, lanes, at);
}

#endif
