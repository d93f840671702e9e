variables: {x: [-5, 5], y: [-5, 5]}
simulate: {command: [sh, model.sh, "{x}", "{y}"], outputs: [cost, sum], workers: 1}
minimize: cost
subject_to: [sum <= 0]
stop: {converged: false, evaluations: 16}
