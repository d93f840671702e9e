# The classic island model with random migration, as a genetic algorithm, after
# Lőrentz, Andonie and Maliţa, "An Implementation of Evolutionary Computation
# Operators in OpenCL" (2011). NATS and the coordinator stand in for their JPPF grid.
#
# The problem is Rastrigin's function in 100 dimensions, moved off the origin.
# Its minimum is 0.
variables:
  x: {min: -5.12, max: 5.12, count: 100}
let:
  z(i): x[i] - (i % 7 - 3)/2
minimize: sum(z(i)^2 - 10*cos(2*pi*z(i)) + 10 for i in range(len(x)))
algorithm:
  name: ga
  selection: tournament
  crossover: uniform
  mutation: gaussian
  elites: 2
migration:
  topology: random
  send: random
  migrants: 4
  every: 200ms
stop:
  target: 1e-6
  time: 2m
