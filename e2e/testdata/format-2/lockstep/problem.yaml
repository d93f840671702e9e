variables:
  a: [-1, 1]
  b: {min: 0, max: 2, count: 2, start: 0.5}
  bit: {type: binary}
minimize: a^2 + sum((c - 1)^2 for c in b) + bit
subject_to: [a + bit >= 1.5]
population: {size: 16, demes: 2}
migration: {lockstep: true, generations: 8}
stop: {converged: false, generations: 96}
