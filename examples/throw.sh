#!/bin/sh
# A stand-in for a simulator: how far a ball flies through the air, thrown at 30 m/s
# at the angle $1 with the backspin $2, which lifts it but adds to its drag.
exec awk -v angle="$1" -v spin="$2" 'BEGIN {
  dt = 0.001; u = 30 * cos(angle / 57.29578); w = 30 * sin(angle / 57.29578)
  drag = 0.01 + 0.004 * spin^2; lift = 0.008 * spin
  for (y = 2; y > 0; y += w * dt) {
    speed = sqrt(u^2 + w^2); x += u * dt
    du = -speed * (drag * u + lift * w); w += dt * (speed * (lift * u - drag * w) - 9.81); u += dt * du
  }
  printf "%.9f\n", x - y * u / w
}'
