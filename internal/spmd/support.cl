// What the translations of internal/spmd use. CPU drivers are all built on Clang.

#define CONVERTED(type, vector) __builtin_convertvector(vector, VEC(type))
#define AS_MASK(comparison) CONVERTED(MASK, comparison)
#define AT_LANE(type, vector) ((type *)&(vector))[lane]
#define EACH_LANE _Pragma("nounroll") for (int lane = 0; lane < LANES; lane++)

// The prelude would write these out at every call.
static vreal spmd_sin(vreal x) { return sin_vreal(x); }
static vreal spmd_cos(vreal x) { return cos_vreal(x); }
static vreal spmd_tan(vreal x) { return tan_vreal(x); }
static vreal spmd_exp(vreal x) { return exp_vreal(x); }
static vreal spmd_log(vreal x) { return log_vreal(x); }
static vreal spmd_pow(vreal x, vreal y) { return pow_vreal(x, y); }
static vreal spmd_fmod(vreal x, vreal y) { return fmod_vreal(x, y); }

