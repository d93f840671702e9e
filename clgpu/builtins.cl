// PoCL reads Clang's 900 KB of declarations for each program, even one that is in its cache.
// Build keeps it from that, and these take their place: OpenCL's built-in functions, as far as
// Skerry's kernels use them. A program that calls another is built again, with Clang's.
#ifdef DECLARE_BUILTINS

#define BUILTIN __attribute__((overloadable))
#define CONST_BUILTIN __attribute__((overloadable, const))

CONST_BUILTIN size_t get_global_id(uint), get_group_id(uint), get_local_id(uint);
CONST_BUILTIN float native_sin(float), native_cos(float), native_exp2(float), native_log2(float), native_sqrt(float);
BUILTIN __attribute__((convergent)) void barrier(cl_mem_fence_flags);
BUILTIN void mem_fence(cl_mem_fence_flags);

#define DECLARE_MATH(T)                                                                                      \
  CONST_BUILTIN T fabs(T), floor(T), ceil(T), rint(T), sqrt(T), rsqrt(T), exp(T), exp2(T), expm1(T), log(T), \
      log2(T), log10(T), log1p(T), sin(T), cos(T), tan(T), asin(T), acos(T), atan(T), sinh(T), cosh(T),      \
      tanh(T), asinh(T), acosh(T), atanh(T), erf(T), erfc(T), tgamma(T), lgamma(T), sign(T),                 \
      pow(T, T), fmod(T, T), fmin(T, T), fmax(T, T), atan2(T, T), hypot(T, T), copysign(T, T);

// T is a scalar type, and N a vector's length or nothing.
#define DECLARE_NUMBER(T, N)                                                    \
  CONST_BUILTIN T##N min(T##N, T##N), max(T##N, T##N), clamp(T##N, T##N, T##N); \
  CONST_BUILTIN int##N convert_int##N(T##N);                                    \
  CONST_BUILTIN uint##N convert_uint##N(T##N);                                  \
  CONST_BUILTIN long##N convert_long##N(T##N);                                  \
  CONST_BUILTIN ulong##N convert_ulong##N(T##N);                                \
  CONST_BUILTIN float##N convert_float##N(T##N);                                \
  CONST_BUILTIN double##N convert_double##N(T##N);

#define DECLARE_MOVES(T, N, space)                                      \
  BUILTIN __attribute__((pure)) T##N vload##N(size_t, const space T *); \
  BUILTIN void vstore##N(T##N, size_t, space T *);
#define DECLARE_MEMORY(T, N) DECLARE_MOVES(T, N, global) DECLARE_MOVES(T, N, local) DECLARE_MOVES(T, N, private)

#define FOR_EACH_TYPE(declare, N) declare(int, N) declare(uint, N) declare(long, N) declare(ulong, N) declare(float, N) declare(double, N)
#define DECLARE_LENGTH(N)                                                         \
  DECLARE_MATH(float##N) DECLARE_MATH(double##N) FOR_EACH_TYPE(DECLARE_NUMBER, N) \
  CONST_BUILTIN int any(int##N), any(long##N);                                    \
  CONST_BUILTIN uint##N clz(uint##N), popcount(uint##N), mul_hi(uint##N, uint##N);
#define DECLARE_VECTORS(N) DECLARE_LENGTH(N) FOR_EACH_TYPE(DECLARE_MEMORY, N)

DECLARE_LENGTH()
DECLARE_MEMORY(float, 2)
DECLARE_MEMORY(double, 2)
DECLARE_VECTORS(4)
#if LANES > 1
DECLARE_VECTORS(LANES)
#endif

#endif
