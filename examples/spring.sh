#!/bin/sh
# A stand-in for a simulator: a steel coil spring under a load of 300 N. It takes the
# diameters of the wire and of the coil in mm, and the number of turns.
exec awk -v wire="$1" -v coil="$2" -v turns="$3" 'BEGIN {
  pi = 3.14159265; load = 300; ratio = coil / wire
  mass = 7.85e-3 * pi * wire^2 / 4 * pi * coil * (turns + 2)
  stress = (1 + 1.5 / ratio) * 8 * load * coil / (pi * wire^3)
  travel = 8 * load * coil^3 * turns / (79300 * wire^4)
  printf "{\"mass\": %.12g, \"stress\": %.12g, \"travel\": %.12g}\n", mass, stress, travel
}'
