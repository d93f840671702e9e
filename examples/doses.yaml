# A dose-response curve for each of twelve compounds. The data are generated, with noise of 2.
data: doses.csv
each: compound
variables:
  bottom: [-50, 50]
  top: [50, 150]
  ic50: {min: 1e-3, max: 1e6, scale: log}
  hill: [0.2, 6]
fit: activity ~ bottom + (top - bottom)/(1 + (nM/ic50)^hill)
report:
  pic50: 9 - log10(ic50)
