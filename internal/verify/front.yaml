# The front is b = 1 - sqrt(a), where g is 1. Each gene of x has 21 valleys, and the constraint cuts off a < 0.25.
variables:
  u: [0, 1]
  x: {min: -5, max: 5, count: 3}
let:
  g: 31 + sum(v^2 - 10*cos(4*pi*v) for v in x)
objectives:
  a: {minimize: u}
  b: {minimize: g - sqrt(g*u)}
subject_to: [u >= 0.25]
front: {size: 20, polish: false}
population: {size: 70, demes: 4}
stop: {generations: 600}
seed: 1
