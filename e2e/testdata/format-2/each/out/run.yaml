# Resolved by Skerry (devel).
name: problem
data: /tmp/fixtures.RsUk/each/table.csv
each:
  well: labels
variables:
  amount:
    min: 0
    max: 100
  rate:
    min: 0
    max: 2
fit: y ~ amount*exp(-rate*t)
loss: squared
algorithm: auto
migration:
  topology: random
  every: 200ms
  migrants: 4
  send: random
  replace: worst
  between_demes: 64
stop:
  target: 0.06
  converged: true
precision: float64
seed: 1
# Check 0a77511de579: if this file is edited, Skerry leaves it alone.
