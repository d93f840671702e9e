// One source for GPUs and CPUs. A vector holds one number for each of LANES
// individuals: one lane on a GPU, 8 or 16 on a CPU, whose compilers do not
// vectorise these kernels by themselves. The host defines BITS and LANES.

#ifndef INLINE  // Oclgrind needs another: see scripts/oclgrind.
#define INLINE static inline __attribute__((always_inline))
#endif
// An OUTLINE function is compiled once, however many calls it has. It is not static, because
// PoCL 3.1 crashes on a static one that is given a kernel's local memory.
#define OUTLINE __attribute__((noinline))
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

// A vmask is what comparing two vreals gives, and what "mask ? a : b" takes
// for vreals. Comparing vuints gives a vint, which WIDEN makes a vmask.
#if BITS == 64 && LANES > 1
#define MASK long
#else
#define MASK int
#endif

#if LANES == 1
#define VEC(type) type
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#define GATHER(type, from, at) ((from)[at])
#define ANY(mask) (mask)
#define LANE_IDS 0u
#define UNROLL_ON_GPU _Pragma("unroll")
#define UNROLL_A_LITTLE _Pragma("unroll 2")
#else
#define VEC(type) PASTE(type, LANES)
#define LOAD(from) VEC(vload)(0, from)
#define STORE(value, to) VEC(vstore)(value, 0, to)
#define ANY(mask) any(mask)
#define UNROLL_ON_GPU _Pragma("nounroll")
#define UNROLL_A_LITTLE _Pragma("nounroll")
// For AVX-512 the compiler would join plain loads into gather instructions, which
// some Xeons run far more slowly than the loads.
#ifdef __AVX512F__
#define PEEK(p, i) ((volatile __typeof__(*(p)) *)(p))[i]
#else
#define PEEK(p, i) (p)[i]
#endif
#define FOUR(p, i, a, b, c, d) PEEK(p, (i).s##a), PEEK(p, (i).s##b), PEEK(p, (i).s##c), PEEK(p, (i).s##d)
#define EIGHT(p, i) FOUR(p, i, 0, 1, 2, 3), FOUR(p, i, 4, 5, 6, 7)
#if LANES == 8
#define GATHER(type, from, at) (type)(EIGHT(from, at))
#define LANE_IDS (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define GATHER(type, from, at) (type)(EIGHT(from, at), FOUR(from, at, 8, 9, a, b), FOUR(from, at, c, d, e, f))
#define LANE_IDS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif
#endif

typedef REAL real;
typedef PASTE(REAL, 2) real2;
typedef PASTE(REAL, 4) real4;
typedef VEC(REAL) vreal;
typedef VEC(MASK) vmask;
typedef VEC(float) vfloat;
typedef VEC(int) vint;
typedef VEC(uint) vuint;

#define TO(type, value) VEC(PASTE(convert_, type))(value)
#define AS(type, value) VEC(PASTE(as_, type))(value)
#define WIDEN(mask) TO(MASK, mask)
#define NARROW(mask) TO(int, mask)

INLINE real sum_lanes(vreal value) {
#if LANES == 1
  return value;
#else
#if LANES == 16
  const real4 four = (value.lo + value.hi).lo + (value.lo + value.hi).hi;
#else
  const real4 four = value.lo + value.hi;
#endif
  return (four.x + four.z) + (four.y + four.w);
#endif
}

// Unlike clamp(), this is the cheapest form everywhere. Only vectors are sure to keep a NaN.
INLINE vreal limit(vreal x, real low, real high) {
#if LANES == 1 && BITS == 32
  return fmin(fmax(x, low), high);
#else
  x = x < low ? (vreal)low : x;
  return x > high ? (vreal)high : x;
#endif
}
