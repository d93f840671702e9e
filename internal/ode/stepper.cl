// The integrator of a device. Each lane has its own time, step and method, and nothing in
// it depends on another lane. A lane begins with an explicit method, and takes a
// Rosenbrock method for the rest of a trajectory once it proves stiff.
//
// The rates are written out by the formula compiler, inside this loop:
//
//   while (begin_step(p)) {
//     if (p->method == ROSENBROCK) {
//       EACH_DIRECTION(d) { the rates' slopes along it go to p->rate; take_slopes(p, d); }
//       factor(p);
//     }
//     EACH_STAGE(s) { begin_stage(p, s); the rates at p->point and p->at go to p->rate; end_stage(p, s); }
//     end_step(p);
//   }
//
// matrix.cl comes before this file.

#define EPSILON BY_BITS(FLT_EPSILON, DBL_EPSILON)
#define TINY BY_BITS(FLT_MIN, DBL_MIN)

// A step's error in a state is at most TOLERANCE of its size. A size counts as at least
// FLOOR of the state's peak, and a state below VANISHED of its peak becomes 0.
#ifndef TOLERANCE
#define TOLERANCE BY_BITS(3e-5f, 1e-7)
#endif
#define FLOOR BY_BITS(1e-2f, 1e-6)
#define VANISHED BY_BITS(1e-25f, 1e-100)

// A lane pays for each step from a credit, and fails without any. The credit starts full and refills
// by STEPS_PER_SPAN over the whole span, and at each stop. So a hopeless lane fails early.
#define FULL_CREDIT 10000
#define STEPS_PER_SPAN 100000
#define STEPS_PER_STOP 100

// No step is longer than this share of the span, so that a state at rest cannot leap over a long pulse in the rates.
#define LONGEST_STEP (USES_TIME ? 0.0625f : 1.0f)
// A lane fails if it needs a step below this share of the way between two stops.
#define SHORTEST_STEP BY_BITS(1e-20f, 1e-30)

// A lane is stiff after STIFF_STEPS explicit steps that, times the largest eigenvalue, are over STIFF_AT. Stability ends at 4.
#define STIFF_STEPS 4
#ifndef STIFF_AT
#define STIFF_AT 1.5f
#endif

enum { EXPLICIT, ROSENBROCK };
enum { STAGES = 8, SOLUTION = STAGES, ERROR, TIMES };

// A method has a row of weights for each stage, and then the rows SOLUTION, ERROR and TIMES.
constant real weights[2][TIMES + 1][STAGES] = {
    // Verner's pair of orders 6 and 5 (Hull, Enright and Jackson, 1976).
    {{0},
     {(real)1 / 6},
     {(real)4 / 75, (real)16 / 75},
     {(real)5 / 6, (real)-8 / 3, (real)5 / 2},
     {(real)-165 / 64, (real)55 / 6, (real)-425 / 64, (real)85 / 96},
     {(real)12 / 5, -8, (real)4015 / 612, (real)-11 / 36, (real)88 / 255},
     {(real)-8263 / 15000, (real)124 / 75, (real)-643 / 680, (real)-81 / 250, (real)2484 / 10625},
     {(real)3501 / 1720, (real)-300 / 43, (real)297275 / 52632, (real)-319 / 2322, (real)24068 / 84065, 0, (real)3850 / 26703},
     {(real)3 / 40, 0, (real)875 / 2244, (real)23 / 72, (real)264 / 1955, 0, (real)125 / 11592, (real)43 / 616},
     {(real)-1 / 160, 0, (real)-125 / 17952, (real)1 / 144, (real)-12 / 1955, (real)-3 / 44, (real)125 / 11592, (real)43 / 616},
     {0, (real)1 / 6, (real)4 / 15, (real)2 / 3, (real)5 / 6, 1, (real)1 / 15, 1}},
    // Rodas5P, of orders 5 and 4 (Steinebach, 2023).
    {{0},
     {3},
     {2.849394379747939, 0.45842242204463923},
     {-6.954028509809101, 2.489845061869568, -10.358996098473584},
     {2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
     {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946},
     {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1},
     {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1, 1},
     {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1, 1, 1},
     {0, 0, 0, 0, 0, 0, 0, 1},
     {0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664, 1, 1, 1}}};

// Rodas5P's stages also take earlier stages, and the rates' slopes by the time, outside the rates.
constant real carry_weights[STAGES][STAGES] = {
    {0},
    {-14.155112264123755},
    {-17.97296035885952, -2.859693295451294},
    {147.12150275711716, -1.41221402718213, 71.68940251302358},
    {165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
    {24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125, -0.6610691825249471},
    {30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783, -19.097331116725623, -28.087943162872662},
    {37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047, -40.06618937091002, -54.66780262877968, -9.48861652309627}};
constant real drift_weights[STAGES] = {0.21193756319429014, -0.42387512638858027, -0.3384627126235924, 1.8046452872882734, 2.325825639765069};
#define GAMMA drift_weights[0]

#define EACH_STAGE(s) UNROLL_IF_SMALL for (int s = 0; s < STAGES; s++)

typedef struct {
  vreal y[STATES];     // NaN once the lane has failed
  vreal peak[STATES];  // the greatest size so far, or 0 while a state is young: see remember
  vreal largest;       // the greatest size of any state so far
  vmask lifts;         // see lifted
  vreal from, span;
  vreal credit, stiff_steps;
  vreal h;  // the next step, unless the stretch ends sooner

  // A stretch lies between two stops. Its own clock resolves short steps at a late time.
  vreal start, end, elapsed;

  // The present step, which the lanes of one method take together.
  int method;
  bool any_lifts;
  vmask stepping, is_unstable;
  vreal step, per_step;
  vreal k[STAGES][STATES];
  vreal at, point[STATES], rate[STATES];
  vreal first_rate[STATES];
  vreal sixth_point[STATES];
  jacobian slopes;
} stepper;

INLINE vreal larger(vreal a, vreal b) { return a > b ? a : b; }
INLINE vreal smaller(vreal a, vreal b) { return a < b ? a : b; }
INLINE vmask is_finite(vreal x) { return fabs(x) < (real)INFINITY; }

// A lane that has spent half its credit may be held up by stiffness that was not seen, or by a state that is all rounding.
INLINE vmask struggles(const stepper *p) { return p->credit < (real)(FULL_CREDIT / 2); }

// fail makes lanes' states NaN, for this trajectory and all later ones.
INLINE void fail(stepper *p, vmask lanes) {
  p->credit = lanes ? (vreal)NAN : p->credit;
  EACH_STATE(i) p->y[i] = p->credit > (real)0 ? p->y[i] : (vreal)NAN;
}

// begin_trajectory comes after the caller has set the states, and before the first, the credit to 1.
INLINE void begin_trajectory(stepper *p, vreal from, vreal to) {
  p->from = p->start = p->end = from, p->span = to - from, p->elapsed = p->stiff_steps = p->largest = 0, p->lifts = 0;
  p->h = p->span * (real)0x1p-8f;
  p->credit = p->credit > (real)0 ? (vreal)FULL_CREDIT : (vreal)NAN;
  EACH_STATE(i) p->peak[i] = fabs(p->y[i]);
  fail(p, !((p->span >= (real)0) & is_finite(p->span)));
}

// begin_stretch sets the time at which the steps end. If that has been reached, there are none.
INLINE void begin_stretch(stepper *p, vreal end) {
  EACH_STATE(i) p->largest = larger(p->largest, fabs(p->y[i]));
  p->start = p->end, p->end = larger(end, p->end), p->elapsed = 0;
  p->credit += p->end > p->start ? (vreal)STEPS_PER_STOP : (vreal)0;
}

// time_after is the time for the rates. It lies inside the stretch, so that they are seen from this side of a jump at a stop.
INLINE vreal time_after(const stepper *p, vreal elapsed) {
  const vreal early = p->start + (fabs(p->start) * (4 * EPSILON) + TINY), late = p->end - (fabs(p->end) * (4 * EPSILON) + TINY);
  return larger(early, smaller(p->start + elapsed, late));
}

// begin_step returns false at the end of the stretch.
INLINE bool begin_step(stepper *p) {
  const vreal left = (p->end - p->start) - p->elapsed;
  const vmask going = (left > (real)0) & (p->credit > (real)0), is_stiff = p->stiff_steps >= (real)STIFF_STEPS;
  p->method = ANY(going & !is_stiff) ? EXPLICIT : ROSENBROCK;
  p->stepping = p->method == EXPLICIT ? going & !is_stiff : going;
  p->step = smaller(p->h, left), p->is_unstable = 0, p->any_lifts = ANY(p->lifts);
  if (USES_TIME) p->at = time_after(p, p->elapsed);
  return ANY(going);
}

INLINE void take_slopes(stepper *p, int direction) { store_slopes(&p->slopes, direction, p->rate); }

// A Rosenbrock step that is too long damps what should grow, and may not show it in its error. The sign of the determinant does.
INLINE void factor(stepper *p) {
  p->per_step = (real)1 / p->step;
  p->is_unstable = decompose(&p->slopes, p->per_step * (1 / GAMMA), p->rate) < (real)0;
}

// combine adds up a state's first stages.
INLINE vreal combine(const stepper *p, constant real *row, int stages, int state) {
  vreal sum = 0;
  UNROLL_IF_SMALL for (int s = 0; s < stages; s++) sum += row[s] * p->k[s][state];
  return sum;
}

// floor_of is the least size that a state counts as.
INLINE vreal floor_of(const stepper *p, int i) { return FLOOR * (struggles(p) | (p->peak[i] == (real)0) ? p->largest : p->peak[i]); }

// A state that only the error has made negative turns a root or a power into NaN. So a lane
// that has met NaN takes as 0 what is below it by no more than so many tolerances.
INLINE vreal lifted(const stepper *p, int i, vreal y, real tolerances) {
  return p->lifts & (y < (real)0) & (y >= -tolerances * TOLERANCE * floor_of(p, i)) ? (vreal)0 : y;
}

INLINE void begin_stage(stepper *p, int stage) {
  if (USES_TIME) p->at = time_after(p, p->elapsed + weights[p->method][TIMES][stage] * p->step);
  EACH_STATE(i) p->point[i] = p->y[i] + combine(p, weights[p->method][stage], stage, i);
  if (p->any_lifts) EACH_STATE(i) p->point[i] = lifted(p, i, p->point[i], 10);
}

INLINE void end_stage(stepper *p, int stage) {
  if (stage == 0) EACH_STATE(i) p->first_rate[i] = p->rate[i];
  if (p->method == EXPLICIT) {
    EACH_STATE(i) p->k[stage][i] = p->step * p->rate[i];
    if (stage == 5) EACH_STATE(i) p->sixth_point[i] = p->point[i];
    return;
  }
  EACH_STATE(i) {
    p->k[stage][i] = p->rate[i] + p->per_step * combine(p, carry_weights[stage], stage, i);
    if (USES_TIME) p->k[stage][i] += drift_weights[stage] * p->step * p->slopes.by_time[i];
  }
  solve(&p->slopes, p->k[stage]);
}

// A verdict has a step's error, where 1 is the most that is allowed, and whether stability limited it.
typedef struct { vreal error; vmask is_stiff; } verdict;

// judge puts the step's solution in p->rate.
INLINE verdict judge(stepper *p) {
  // A state that leaves its rest has no size to measure an error by, so a very short step may do anything to it.
  const vmask is_short = p->step <= (p->end - p->start) * TOLERANCE;
  vreal worst = 0, not_finite = 0, rates_apart = 0, points_apart = 0;
  EACH_STATE(i) {
    const vreal y = p->y[i], next = y + combine(p, weights[p->method][SOLUTION], STAGES, i);
    const vreal error = fabs(combine(p, weights[p->method][ERROR], STAGES, i));
    const vreal per_size = (real)1 / (larger(larger(fabs(y), fabs(next)), floor_of(p, i)) + TINY);
    worst = larger(worst, is_short & (y == (real)0) & (p->first_rate[i] == (real)0) ? (vreal)0 : error * per_size);
    not_finite += (real)0 * (next + error);
    p->rate[i] = fabs(next) < VANISHED * p->peak[i] ? (vreal)0 : next;
    if (p->method == EXPLICIT) {  // Two stages at one time give the step times the largest eigenvalue (Hairer and Wanner, 1996).
      rates_apart = larger(rates_apart, fabs(p->k[7][i] - p->k[5][i]) * per_size);
      points_apart = larger(points_apart, fabs(p->point[i] - p->sixth_point[i]) * per_size);
    }
  }
  if (p->any_lifts) EACH_STATE(i) p->rate[i] = lifted(p, i, p->rate[i], 100);
  p->lifts |= p->stepping & (not_finite != (real)0);
  const vmask is_sound = (not_finite == (real)0) & !p->is_unstable;
  return (verdict){is_sound ? worst * (1 / TOLERANCE) : (vreal)INFINITY, (rates_apart > (real)STIFF_AT * points_apart) & (points_apart > 4 * EPSILON)};
}

// remember keeps a state's peak. A state that rises from 0 as a high power of the time is young: its relative
// error is the same for the shortest step, and soon outgrown. So it gets the floor of the largest state.
INLINE void remember(stepper *p, int i) {
  const vreal size = fabs(p->y[i]), growth = p->y[i] < (real)0 ? -p->first_rate[i] : p->first_rate[i];
  const vmask is_young = (p->peak[i] == (real)0) & (growth * (p->start - p->from + p->elapsed) > (real)3.5f * size);
  p->peak[i] = p->stepping & !is_young ? larger(p->peak[i], size) : p->peak[i];
}

INLINE void end_step(stepper *p) {
  const verdict v = judge(p);
  // Where the clock can hardly tell a step from none, a jump in the rates passes with a larger error, and a pole fails.
  const vmask is_shortest = p->step <= p->elapsed * (8 * EPSILON);
  const vmask accepted = p->stepping & (v.error <= (is_shortest ? (vreal)(1e-2f / TOLERANCE) : (vreal)1));
  EACH_STATE(i) {
    remember(p, i);
    p->y[i] = accepted ? p->rate[i] : p->y[i];
    p->largest = larger(p->largest, fabs(p->y[i]));
  }

  // A step that the end of the stretch cut short has only its share in the next, which keeps the solution continuous in the variables.
  const vfloat error = TO(float, limit(v.error, 1e-5f, 1e6f));
  const vreal wanted = p->step * (real)0.85f * TO(REAL, approx_exp2(approx_log2(error) * (p->method == EXPLICIT ? -1.0f / 6 : -0.2f)));
  const vmask is_last = p->step < p->h;
  const vreal h = accepted & is_last ? p->h + (wanted - p->h) * (p->step / p->h) : wanted;
  const vreal length = p->end - p->start;
  p->elapsed = accepted ? (p->step == length - p->elapsed ? length : p->elapsed + p->step) : p->elapsed;
  p->h = p->stepping ? larger(smaller(h, p->span * LONGEST_STEP), p->elapsed * (4 * EPSILON)) : p->h;

  p->stiff_steps += p->stepping & (struggles(p) | accepted & v.is_stiff & !is_last) ? (vreal)1 : (vreal)0;
  const vreal earned = accepted ? p->step / p->span * STEPS_PER_SPAN : (vreal)0;
  p->credit = p->stepping ? smaller(p->credit + earned, (vreal)FULL_CREDIT) - 1 : p->credit;
  const vmask failed = p->stepping & (!(p->credit > (real)0) | !accepted & (is_shortest | (p->step < length * SHORTEST_STEP)));
  if (ANY(failed)) fail(p, failed);
}
