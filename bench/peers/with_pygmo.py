"""pygmo, with its own C++ objectives, so that Python does none of the work."""

import time

import pygmo

from bench.task import CR, F, Outcome, Task, serve

GENERATIONS = 50  # between looks at the clock
RAND_1_BIN = 7


def solve(task: Task) -> Outcome:
    problem = getattr(pygmo, task.problem)(task.genes)
    common = {"gen": GENERATIONS, "seed": task.seed}
    endless = {"ftol": 0, "xtol": 0, **common}
    if task.target is not None and task.operator == "cmaes":
        algorithm, demes, size = pygmo.cmaes(memory=True, force_bounds=True, **endless), 1, 20
    elif task.target is not None:
        algorithm, demes, size = pygmo.sade(memory=True, **endless), 1, 50
    else:
        algorithm = {
            "de": pygmo.de(F=F, CR=CR, variant=RAND_1_BIN, **endless),
            "ga": pygmo.sga(**common),
            "cmaes": pygmo.cmaes(force_bounds=True, **endless),
        }[task.operator]
        demes, size = task.demes, task.size
    populations = [pygmo.population(problem, size, seed=task.seed + deme) for deme in range(demes)]
    evolve, start = pygmo.algorithm(algorithm).evolve, time.perf_counter()
    while True:
        populations = [evolve(population) for population in populations]
        seconds, best = time.perf_counter() - start, min(p.champion_f[0] for p in populations)
        if seconds >= task.seconds or (task.target is not None and best <= task.target):
            return Outcome(sum(p.problem.get_fevals() - size for p in populations), seconds, best)


if __name__ == "__main__":
    serve(solve)
