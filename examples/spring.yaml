# A simulator with named outputs: the lightest spring that gives way by 30 mm, and does not break.
variables:
  wire: [2, 6]
  coil: [15, 50]
  turns: [3, 20]
simulate:
  command: [./spring.sh, "{wire}", "{coil}", "{turns}"]
  outputs: [mass, stress, travel]
minimize: mass
subject_to:
  - stress <= 600
  - travel >= 30
  - coil >= 5*wire  # This one uses no output, so it takes no call to check.
report:
  stiffness: 300/travel
stop: {evaluations: 100}
