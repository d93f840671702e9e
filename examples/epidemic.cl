// An SIR epidemic, integrated by the midpoint rule between the days of the data.

typedef struct { real susceptible, infected; } people;

people after(people p, people slope_at, variables v, real dt) {
  const real infections = v.contact * slope_at.susceptible * slope_at.infected / 1000;
  return (people){p.susceptible - dt * infections, p.infected + dt * (infections - v.recovery * slope_at.infected)};
}

real cost(variables v, table data) {
  people p = {1000 - v.first, v.first};
  real day = 0, squares = 0;
  for (int row = 0; row < data.rows; row++) {
    const real dt = (data.day[row] - day) / 8;
    for (int i = 0; i < 8; i++) p = after(p, after(p, p, v, dt / 2), v, dt);
    day = data.day[row];
    squares += (p.infected - data.ill[row]) * (p.infected - data.ill[row]);
  }
  return squares;
}
