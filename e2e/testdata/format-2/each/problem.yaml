data: table.csv
each: well
variables: {amount: [0, 100], rate: [0, 2]}
fit: y ~ amount*exp(-rate*t)
stop: {target: 0.06}
