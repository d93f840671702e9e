"""The script that a user of scipy would write for a plain fit: differential_evolution with its defaults.

Its arguments are a CSV file, "response ~ model", the bounds as JSON, and a seed. It prints the sum of squares.
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import differential_evolution


def solve(data: str, fit: str, bounds: dict[str, tuple[float, float]], seed: int) -> float:
    table = np.genfromtxt(data, delimiter=",", names=True)
    names = vars(np) | {name: table[name] for name in table.dtype.names or ()}
    response, model = fit.replace("^", "**").split("~")
    residuals = compile(f"({response}) - ({model})", "fit", "eval")

    def squares(values: NDArray[np.float64]) -> float:
        return float(np.sum(eval(residuals, names, dict(zip(bounds, values, strict=True))) ** 2))

    with np.errstate(all="ignore"):
        return float(differential_evolution(squares, list(bounds.values()), rng=seed).fun)


if __name__ == "__main__":
    print(solve(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]), int(sys.argv[4])))
