variables:
  width: [20, 200]
  height: [40, 400]
  plate: {choices: [2, 3, 4, 5, 6, 8, 10]}
let:
  load: 20e3
  length: 2000
  area: width*height - (width - 2*plate)*(height - 2*plate)
  inertia: (width*height^3 - (width - 2*plate)*(height - 2*plate)^3) / 12
  stress: load*length * height/2 / inertia
objectives:
  mass: {minimize: 7.85e-6 * area * length}
  stiffness: {maximize: 3 * 210e3 * inertia / length^3}
subject_to:
  - stress <= 160
  - height <= 60*plate
  - height <= 3*width
report:
  stress: stress
front: {size: 8}
population: {demes: 1}
stop: {converged: false, generations: 96}
