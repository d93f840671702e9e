// What OpenCL C adds to C, for the parser alone. No driver sees this file.
// A pointer's address space is followed from where its value came, so the keywords can go.

#define global /**/
#define __global /**/
#define constant /**/
#define __constant /**/
#define local /**/
#define __local /**/
#define private /**/
#define __private /**/

#define cl_khr_fp64 1
#define bool _Bool
#define true 1
#define false 0
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffff
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, size_t;

// These keep their names in a translation.
#define M_E M_E
#define M_LN2 M_LN2
#define M_LN10 M_LN10
#define M_PI M_PI
#define M_PI_2 M_PI_2
#define M_PI_4 M_PI_4
#define M_1_PI M_1_PI
#define M_2_PI M_2_PI
#define M_SQRT2 M_SQRT2
#define M_SQRT1_2 M_SQRT1_2
#define DBL_MAX DBL_MAX
#define DBL_MIN DBL_MIN
#define DBL_EPSILON DBL_EPSILON
#define HUGE_VAL HUGE_VAL
#define M_E_F M_E_F
#define M_PI_F M_PI_F
#define M_SQRT2_F M_SQRT2_F
#define FLT_MAX FLT_MAX
#define FLT_MIN FLT_MIN
#define FLT_EPSILON FLT_EPSILON
#define MAXFLOAT MAXFLOAT
#define HUGE_VALF HUGE_VALF
#define INFINITY INFINITY
#define NAN NAN
extern const double M_E, M_LN2, M_LN10, M_PI, M_PI_2, M_PI_4, M_1_PI, M_2_PI, M_SQRT2, M_SQRT1_2, DBL_MAX, DBL_MIN, DBL_EPSILON, HUGE_VAL;
extern const float M_E_F, M_PI_F, M_SQRT2_F, FLT_MAX, FLT_MIN, FLT_EPSILON, MAXFLOAT, HUGE_VALF, INFINITY, NAN;

// These are translated like the user's own functions.
int isnan(double x) { return x != x; }
int isinf(double x) { return fabs(x) == INFINITY; }
int isfinite(double x) { return fabs(x) < INFINITY; }
