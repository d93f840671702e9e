# Resolved by Skerry (devel).
# Island 0: demes: 2, layout: graph, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# Island 1: demes: 2, layout: graph, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# A run of 2 islands depends on their timing, and does not repeat without migration.lockstep.
name: problem
data: /tmp/fixtures.RsUk/discovery/table.csv
discover:
  target: ["y"]
  kind: regression
  inputs: ["x", "z"]
  functions: ["+", "-", "*", "/", "sin", "cos", "sqrt", "exp", "log"]
  loss: squared
  holdout: 0.2
  nodes: 32
algorithm: auto
population:
  demes: 2
migration:
  topology: random
  every: 200ms
  migrants: 1
  send: random
  replace: worst
  between_demes: 64
stop:
  generations: 2000
  converged: false
precision: float64
seed: 1
# Check 71d15b24eecd: if this file is edited, Skerry leaves it alone.
