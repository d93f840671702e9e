data: holes.csv
let:
  distance(a, b): hypot(x[a] - x[b], y[a] - y[b])
variables:
  tour: {type: permutation, count: 120}
minimize: sum(distance(tour[i], tour[(i + 1) % 120]) for i in range(120))
population: {size: 4, demes: 1}
stop: {converged: false, generations: 8}
