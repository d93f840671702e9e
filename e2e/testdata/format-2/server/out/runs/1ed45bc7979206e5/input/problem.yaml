name: ended
data:
  file: table.csv
  labels:
    well: ["A", "B"]
variables:
  amount:
    min: 0
    max: 100
    per: well
  rate:
    min: 0
    max: 2
let:
  scales:
    file: scales.csv
fit: y ~ amount*exp(-rate*scales[1][0]*t)
loss: squared
report:
  half_life: log(2)/rate
algorithm: auto
migration:
  topology: random
  every: 200ms
  migrants: 4
  send: random
  replace: worst
  between_demes: 64
stop:
  target: 0.10324
  converged: false
precision: float64
seed: 1
