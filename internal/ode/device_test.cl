// Even steps through y[i]' = u[i]' + y[next]*y[i] - u[next]*u[i] - stiffness*(y[i] - u[i]), round a ring,
// whose solution is u[i] = sin(t + i), from t = 1 to 2. A lane has its own stiffness, and a work-item its own number of steps.

#define NEXT(i) ((i + 1) % STATES)
#define PLACE(array, i) p->array[places[i]]

kernel void even_steps(global const real *stiffnesses, global real *errors, uint method) {
  const int steps = 4 << get_global_id(0);
  const vreal stiffness = LOAD(stiffnesses);
  stepper memory, *p = &memory;
  p->credit = 1;
  for (int i = 0; i < STATES; i++) PLACE(y, i) = sin((real)1 + i);
  begin_trajectory(p, 1, 2);
  p->stiff_steps = method == ROSENBROCK ? STIFF_STEPS : 0, p->h = 1;
  for (int step = 1; step <= steps; step++) {
    begin_stretch(p, 1 + (real)step / steps);
    begin_step(p);
    if (p->method == ROSENBROCK) {
      EACH_DIRECTION(d) {
        for (int i = 0; i < STATES; i++) {
          const real t = p->at.s0 + i, later = p->at.s0 + NEXT(i);
          PLACE(rate, i) = (real)(d == directions[i]) * (PLACE(y, NEXT(i)) - stiffness) + (real)(d == directions[NEXT(i)]) * PLACE(y, i) +
                           (real)(d == directions[STATES]) * (stiffness * cos(t) - sin(t) - sin(t + later));
        }
        take_slopes(p, d);
      }
      factor(p);
    }
    EACH_STAGE(stage) {
      begin_stage(p, stage);
      for (int i = 0; i < STATES; i++) {
        const real t = p->at.s0 + i, later = p->at.s0 + NEXT(i);
        PLACE(rate, i) = cos(t) + PLACE(point, NEXT(i)) * PLACE(point, i) - sin(later) * sin(t) - stiffness * (PLACE(point, i) - sin(t));
      }
      end_stage(p, stage);
    }
    const vreal estimate = judge(p).error;
    if (step == 1) STORE(estimate, errors + (2 * get_global_id(0) + 1) * LANES);
    EACH_STATE(i) p->y[i] = p->rate[i];
  }
  vreal error = 0;
  for (int i = 0; i < STATES; i++) error += fabs(PLACE(y, i) - sin((real)2 + i));
  STORE(error, errors + 2 * get_global_id(0) * LANES);
}
