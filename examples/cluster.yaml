# The lowest energy of seven atoms that attract each other by the Lennard-Jones
# potential. They form a pentagonal bipyramid, at -16.505384.
variables:
  x: {min: -2, max: 2, count: 21}
let:
  atoms: len(x) // 3
  r2(i, j): sum((x[3*i + k] - x[3*j + k])^2 for k in range(3))
minimize: sum(4*(r2(i, j)^-6 - r2(i, j)^-3) for i in range(atoms) for j in range(i))
