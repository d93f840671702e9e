# Resolved by Skerry (devel).
# Island 0: demes: 1, layout: route, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# Island 1: demes: 1, layout: route, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# A run of 2 islands depends on their timing, and does not repeat without migration.lockstep.
name: problem
data: /tmp/fixtures.RsUk/ordering/holes.csv
variables:
  tour:
    min: 0
    max: 119
    count: 120
    type: permutation
let:
  distance(a, b): hypot(x[a] - x[b], y[a] - y[b])
minimize: sum(distance(tour[i], tour[(i + 1) % 120]) for i in range(120))
algorithm: auto
population:
  size: 4
  demes: 1
migration:
  topology: random
  every: 200ms
  migrants: 1
  send: random
  replace: worst
  between_demes: 64
stop:
  generations: 8
  converged: false
precision: float64
seed: 1
# Check 98d981aac1b1: if this file is edited, Skerry leaves it alone.
