# Calibrate a differential equation, written in OpenCL C. ill.csv is synthetic:
# contact 0.6, recovery 0.2 and 3 first cases, rounded to whole people.
data: ill.csv
variables:
  contact: [0, 3]
  recovery: [0, 1]
  first: {min: 0.1, max: 100, scale: log}
minimize: {opencl: epidemic.cl}
