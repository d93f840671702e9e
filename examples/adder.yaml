# A full adder from its truth table. Five gates are the fewest that will do.
data: adder.csv
discover: {target: [total, carry], kind: circuit}
