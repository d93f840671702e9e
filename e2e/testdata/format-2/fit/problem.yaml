data: table.csv
let: {scales: {file: scales.csv}}
variables: {amount: {min: 0, max: 100, per: well}, rate: [0, 2]}
fit: y ~ amount*exp(-rate*scales[1][0]*t)
report: {half_life: log(2)/rate}
stop: {target: 0.10324}
