"""gplearn on a table whose last column is the target.

Its arguments are the table's file and the seconds of processor time that it may use. It prints the seconds that it
used, and its best formula. It runs in the Python of "scripts/conda gplearn".
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from gplearn.genetic import SymbolicRegressor

EXACT = 1 - 1e-12  # a correlation


def discover(table: Path, limit: float) -> tuple[float, str]:
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    search = SymbolicRegressor(
        function_set=("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos"),  # It has no exponential.
        metric="pearson",  # Like Skerry, it then need not find the law's factor.
        stopping_criteria=EXACT,
        feature_names=table.read_text().partition("\n")[0].split(",")[:-1],
        generations=0,
        warm_start=True,
        random_state=2,
    )
    start, best, formula = time.process_time(), -np.inf, "0"
    while time.process_time() - start < limit and best < EXACT:
        search.set_params(generations=search.generations + 1).fit(rows[:, :-1], rows[:, -1])
        if search._program.raw_fitness_ > best:
            best, formula = search._program.raw_fitness_, str(search._program)
    return time.process_time() - start, formula


if __name__ == "__main__":
    print(json.dumps(discover(Path(sys.argv[1]), float(sys.argv[2]))))
