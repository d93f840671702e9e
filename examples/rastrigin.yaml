# A landscape of 11^32 valleys, of which the deepest, 0, is at the origin.
variables:
  x: {min: -5.12, max: 5.12, count: 32}
minimize: sum(x[i]^2 - 10*cos(2*pi*x[i]) + 10 for i in range(32))
