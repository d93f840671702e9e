# Resolved by Skerry (devel).
# Island 0: demes: 1, layout: resident, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# Island 1: demes: 1, layout: resident, compute_units: 1, device: "pthread-haswell-AMD EPYC"
# A run of 2 islands depends on their timing, and does not repeat without migration.lockstep.
name: problem
variables:
  width:
    min: 20
    max: 200
  height:
    min: 40
    max: 400
  plate:
    min: 2
    max: 10
    choices: [2, 3, 4, 5, 6, 8, 10]
let:
  load: 20e3
  length: 2000
  area: width*height - (width - 2*plate)*(height - 2*plate)
  inertia: (width*height^3 - (width - 2*plate)*(height - 2*plate)^3) / 12
  stress: load*length * height/2 / inertia
objectives:
  mass:
    minimize: 7.85e-6 * area * length
  stiffness:
    maximize: 3 * 210e3 * inertia / length^3
front:
  size: 8
  polish: true
report:
  stress: stress
subject_to: ["stress <= 160", "height <= 60*plate", "height <= 3*width"]
algorithm: auto
population:
  demes: 1
migration:
  topology: random
  every: 200ms
  migrants: 4
  send: random
  replace: worst
  between_demes: 64
stop:
  generations: 96
  converged: false
precision: float64
seed: 1
# Check f93cbae8a291: if this file is edited, Skerry leaves it alone.
