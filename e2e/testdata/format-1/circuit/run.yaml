name: circuit
data: table.csv
discover:
  target: ["total", "carry"]
  kind: circuit
  inputs: ["a", "b", "c"]
  functions: ["and", "or", "not", "nand", "nor", "xor"]
  holdout: 0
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
  generations: 10
  converged: false
precision: float64
seed: 1
