# The lightest steel box beam that carries 20 kN at the end of a 2 m cantilever,
# from plate of a stock thickness. Lengths are in millimetres.
variables:
  width: [20, 200]
  height: {min: 40, max: 400, step: 5}
  plate: {choices: [2, 3, 4, 5, 6, 8, 10]}
let:
  load: 20e3
  length: 2000
  area: width*height - (width - 2*plate)*(height - 2*plate)
  inertia: (width*height^3 - (width - 2*plate)*(height - 2*plate)^3) / 12
  stress: load*length * height/2 / inertia
  sag: load*length^3 / (3 * 210e3 * inertia)
minimize: 7.85e-6 * area * length
subject_to:
  - stress <= 160
  - sag <= 8
  - height <= 60*plate
  - height <= 3*width
