# Resolved by Skerry (devel).
# Island 0: demes: 2, layout: resident, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# Island 1: demes: 2, layout: resident, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# This file repeats the run on those kinds of device, whatever their cores,
# unless the run was resumed with other settings or ended by a clock.
name: problem
variables:
  a:
    min: -1
    max: 1
  b:
    min: 0
    max: 2
    count: 2
    start: [0.5]
  bit:
    min: 0
    max: 1
    type: binary
minimize: a^2 + sum((c - 1)^2 for c in b) + bit
subject_to: ["a + bit >= 1.5"]
algorithm: auto
population:
  size: 16
  demes: 2
migration:
  topology: random
  generations: 8
  migrants: 4
  send: random
  replace: worst
  between_demes: 64
  lockstep: true
  islands: 2
  compute_units: [1, 1]
stop:
  generations: 96
  converged: false
precision: float64
seed: 1
# Check 5a881049c3f1: if this file is edited, Skerry leaves it alone.
