# Fit a decay curve. counts.csv is synthetic: amount 1200, rate 0.03 and
# background 15, with normal noise of standard deviation 5.
data: counts.csv
variables:
  amount: [0, 5000]
  rate: [0, 10]
  background: [0, 1000]
fit: counts ~ amount * exp(-rate * seconds) + background
