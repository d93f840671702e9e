# The classic island model with random migration, as a (16, 112) evolution
# strategy, after Lőrentz, Andonie and Maliţa, "An Implementation of Evolutionary
# Computation Operators in OpenCL" (2011).
#
# The problem is Ackley's function in 100 dimensions, moved off the origin.
# Its minimum is 0.
variables:
  x: {min: -30, max: 30, count: 100}
let:
  n: len(x)
  z(i): x[i] - (i % 7 - 3)
minimize: >
  20 + e
  - 20*exp(-0.2*sqrt(sum(z(i)^2 for i in range(n))/n))
  - exp(sum(cos(2*pi*z(i)) for i in range(n))/n)
algorithm:
  name: es
  selection: comma
  mu: 16
  lambda: 112
  recombination: intermediate
  steps: each
migration:
  topology: random
  send: random
  migrants: 4
  every: 200ms
stop:
  target: 1e-6
  time: 2m
