variables:
  x: {min: -5.12, max: 5.12, count: 32}
minimize: sum(x[i]^2 - 10*cos(2*pi*x[i]) + 10 for i in range(len(x)))
algorithm: {name: de, strategy: rand/1/bin, f: 0.5, cr: 0.1, bounds: clip}
population: {size: 128}
stop: {time: 2s, converged: false}
seed: 1
