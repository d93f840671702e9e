"""scipy's differential_evolution, with objectives that take a whole population at once."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import OptimizeResult, differential_evolution, rosen

from bench.task import CR, PROBLEMS, F, Outcome, Task, serve

# Each has a row for each gene.
OBJECTIVES: dict[str, Callable[[NDArray[np.float64]], Any]] = {
    "rastrigin": lambda x: np.sum(x**2 - 10 * np.cos(2 * np.pi * x) + 10, axis=0),
    "rosenbrock": rosen,
    "griewank": lambda x: 1 + np.sum(x**2, axis=0) / 4000 - np.cos(x.T / np.sqrt(np.arange(len(x)) + 1)).prod(axis=-1),
}


def solve(task: Task) -> Outcome:
    """Evolves one deme: scipy would only take more of them in turn."""
    problem, random = PROBLEMS[task.problem], np.random.default_rng(task.seed)
    settings = {}
    if task.target is None:
        first = random.uniform(problem.lower, problem.upper, (task.size, task.genes))
        settings = {"strategy": "rand1bin", "mutation": F, "recombination": CR, "init": first}
    start = time.perf_counter()

    def is_done(intermediate_result: OptimizeResult) -> bool:
        on_target = task.target is not None and intermediate_result.fun <= task.target
        return bool(on_target or time.perf_counter() - start >= task.seconds)

    result = differential_evolution(
        OBJECTIVES[task.problem],
        [(problem.lower, problem.upper)] * task.genes,
        maxiter=10**9,
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        callback=is_done,
        rng=random,
        **settings,
    )
    return Outcome((result.nit + 1) * len(result.population), time.perf_counter() - start, result.fun)


if __name__ == "__main__":
    serve(solve)
