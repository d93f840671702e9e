"""The script that a user of scipy would write for many dose-response curves: differential_evolution in a loop.

Its arguments are the CSV file of bench/batches.py and a seed. It prints each compound's sum of squares, as JSON.
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import differential_evolution

type Numbers = NDArray[np.float64]

BOUNDS = [(-50, 50), (50, 150), (-3, 6), (0.2, 6)]  # The third is the logarithm of ic50.


def squares(values: Numbers, dose: Numbers, activity: Numbers) -> float:
    bottom, top, log_ic50, hill = values
    return float(np.sum((activity - bottom - (top - bottom) / (1 + (dose / 10**log_ic50) ** hill)) ** 2))


def solve(data: str, seed: int) -> list[float]:
    table = np.genfromtxt(data, delimiter=",", names=True, dtype=None, encoding="utf-8")
    curves = [table[table["compound"] == compound] for compound in dict.fromkeys(table["compound"])]
    return [
        float(differential_evolution(squares, BOUNDS, args=(rows["nM"], rows["activity"]), rng=seed).fun)
        for rows in curves
    ]


if __name__ == "__main__":
    print(json.dumps(solve(sys.argv[1], int(sys.argv[2]))))
