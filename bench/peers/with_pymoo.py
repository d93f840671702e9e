"""pymoo on one of its own problems: NSGA-II, or NSGA-III from three objectives.

Its arguments are the problem's name, its options as JSON, a seed and the evaluations. It prints those, the seconds
without start-up, the front, and the variables of its first point. It runs in the Python of "scripts/conda pymoo".
"""

import json
import sys
import time

from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

POINTS = 100
PARTITIONS = {3: 12, 5: 4}  # the most that give no more than POINTS directions


def solve(name: str, options: dict[str, int], seed: int, evaluations: int) -> object:
    problem = get_problem(name, **options)
    if problem.n_obj == 2:
        algorithm = NSGA2(pop_size=POINTS)
    else:
        directions = get_reference_directions("das-dennis", problem.n_obj, n_partitions=PARTITIONS[problem.n_obj])
        algorithm = NSGA3(directions, pop_size=POINTS)
    start = time.perf_counter()
    result = minimize(problem, algorithm, ("n_eval", evaluations), seed=seed)
    return result.algorithm.evaluator.n_eval, time.perf_counter() - start, result.F.tolist(), result.X[0].tolist()


if __name__ == "__main__":
    print(json.dumps(solve(sys.argv[1], json.loads(sys.argv[2]), *map(int, sys.argv[3:]))))
