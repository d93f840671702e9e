# Calibrate a daily model of a river, written in OpenCL C. rainfall.csv is synthetic:
# capacity 40, drying 0.05 and release 0.3, with 2% of noise.
data: rainfall.csv
variables:
  capacity: [0, 200]
  drying: [0, 0.5]
  release: [0, 1]
minimize: {opencl: river.cl}
