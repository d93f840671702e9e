# An enzyme's rate against the concentration of its substrate, alone and with two inhibitors.
# The rows were generated with one top rate of 120, K of 0.8, 2.4 and 1.1, and noise of 3.
data: enzyme.csv
variables:
  top: [0, 1000]
  K: {min: 0.01, max: 100, scale: log, per: inhibitor}
fit: rate ~ top*substrate/(K + substrate)
report:
  efficiency: top/K                        # one for each inhibitor
  shift_by_A: K["A"]/K["none"]
  shift_by_B: K["B"]/K["none"]
