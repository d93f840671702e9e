# Chance alone would take 1e17 evaluations to reach this target.
variables:
  x: {min: -9, max: 9, count: 6}
minimize: sum((x[i] - i)^2 for i in range(6))
population: {size: 70, demes: 4}
migration: {between_demes: 16}
stop: {target: 1e-4, generations: 1000}
seed: 1
