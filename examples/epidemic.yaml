# Calibrate differential equations: an epidemic among 1,000 people. ill.csv is
# synthetic: contact 0.6, recovery 0.2 and 3 first cases, rounded to whole people.
data: ill.csv
variables:
  contact: [0, 3]
  recovery: [0, 1]
  first: {min: 0.1, max: 100, scale: log}
let:
  infections: contact*susceptible*infected/1000
ode:
  time: day
  from: 0
  states:
    susceptible: {start: 1000 - first, rate: -infections}
    infected: {start: first, rate: infections - recovery*infected}
fit: ill ~ infected
report:
  R0: contact/recovery
