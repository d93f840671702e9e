# Resolved by Skerry (devel).
# With --islands 1, this file repeats the run on that kind of device, whatever its cores,
# unless the run was resumed with other settings or on other cores.
name: problem
variables:
  x:
    min: -5
    max: 5
  y:
    min: -5
    max: 5
simulate:
  command: ["sh", "model.sh", "{x}", "{y}"]
  outputs: ["cost", "sum"]
  folder: /tmp/fixtures.RsUk/program
  timeout: 10m0s
  workers: 1
minimize: cost
subject_to: ["sum <= 0"]
algorithm: auto
population:
  compute_units: 2
migration:
  topology: random
  every: 200ms
  migrants: 1
  send: random
  replace: worst
  between_demes: 64
stop:
  evaluations: 16
  converged: false
precision: float64
seed: 1
# Check 89ae65a9b0d3: if this file is edited, Skerry leaves it alone.
