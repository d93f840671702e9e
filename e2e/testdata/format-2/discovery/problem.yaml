data: table.csv
discover: {target: y, nodes: 32}
population: {demes: 2}
stop: {converged: false, generations: 2000}
