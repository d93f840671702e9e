"""What a user of scipy would write to fit differential equations: differential_evolution round solve_ivp.

It has LSODA, which copes with stiffness unasked, a worker on each core, and the run file's logarithmic scales.
Its arguments are a run file, a seed and a limit in seconds. It prints the sum of squares, or "inf" past the limit.
It knows `let`, `events`, `sigma`, and `by` with variables `per` the same column, but no arrays.
"""

import csv
import math
import multiprocessing
import os
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.optimize import differential_evolution

type Numbers = NDArray[np.float64]

RTOL, ATOL = 1e-6, 1e-9
MOST_CALLS = 100_000  # of the rates in one integration. Without a limit, LSODA can hang on a point that blows up.
FAILED = 1e100


def python(formula: object) -> str:
    return str(formula).replace("^", "**")


class Equations:
    """A run file's formulas as plain Python functions, as quick as those that a person writes."""

    def __init__(self, run: dict[str, Any], functions: ModuleType = math) -> None:
        ode, self.names = run["ode"], dict(vars(functions))
        self.time, self.states, self.let = ode["time"], list(ode["states"]), run.get("let", {})
        self.start = self.function([s["start"] for s in ode["states"].values()])
        self.rates = self.function([s["rate"] for s in ode["states"].values()])
        self.events = [
            (float(event["at"]), self.function([event["set"].get(state, state) for state in self.states]))
            for event in ode.get("events", [])
        ]

    def function(self, formulas: list[object]) -> Callable[[float, Any], list[Any]]:
        """Returns a function of the time and the states, which finds all else in self.names."""
        lines = [f"{', '.join(self.states)}, = _states", *(f"{name} = {python(f)}" for name, f in self.let.items())]
        lines.append(f"return [{', '.join(map(python, formulas))}]")
        exec(f"def _function({self.time}, _states): {'; '.join(lines)}", self.names)
        return self.names.pop("_function")  # type: ignore[no-any-return]

    def integrate(self, values: dict[str, float], t: float, times: Sequence[float]) -> dict[str, Numbers]:
        """Returns each state at the times, which rise. It raises ArithmeticError or ValueError if it fails."""
        self.names.update(values)
        calls, wanted = iter(range(MOST_CALLS)), np.array(times)

        def rates(t: float, y: Numbers) -> list[float]:
            if next(calls, None) is None:
                raise ArithmeticError("too many steps")
            return self.rates(t, y.tolist())

        y, found = np.array(self.start(t, [1.0] * len(self.states)), float), np.empty((len(self.states), len(times)))
        for end, event in [*(event for event in self.events if event[0] <= times[-1]), (times[-1], None)]:
            if end > t:
                within = (t <= wanted) & (wanted < end)
                stops, places = np.unique([*wanted[within], end], return_inverse=True)
                solution = solve_ivp(rates, (t, end), y, "LSODA", stops, rtol=RTOL, atol=ATOL)
                if not solution.success:
                    raise ArithmeticError(solution.message)
                t, y, found[:, within] = end, solution.y[:, -1], solution.y[:, places[:-1]]
            y = np.array(event(t, y)) if event else y
        found[:, wanted == t] = y[:, None]
        return dict(zip(self.states, found, strict=True))


class Calibration:
    """A run file's sum of squares, over genes: a variable, or its logarithm, for each label that it is `per`."""

    def __init__(self, file: Path) -> None:
        run = yaml.safe_load(file.read_text())
        ode, self.equations = run["ode"], Equations(run)
        rows = list(csv.DictReader((file.parent / run["data"]).read_text().splitlines()))
        rows.sort(key=lambda row: float(row[ode["time"]]))
        self.start = float(ode.get("from", rows[0][ode["time"]]))
        labels = [row[ode["by"]] if "by" in ode else "" for row in rows]
        self.tables = {
            label: {
                column: np.array([float(row[column]) for row, its in zip(rows, labels, strict=True) if its == label])
                for column in rows[0]
                if column != ode.get("by")
            }
            for label in dict.fromkeys(labels)
        }
        self.genes: list[tuple[str, str | None, bool]] = []  # a name, its label, and whether it is logarithmic
        self.bounds: list[Numbers] = []
        for name, stated in run["variables"].items():
            v = stated if isinstance(stated, dict) else {"min": stated[0], "max": stated[1]}
            ends, is_log = np.array([v["min"], v["max"]], float), v.get("scale") == "log"
            for label in self.tables if "per" in v else [None]:
                self.genes.append((name, label, is_log))
                self.bounds.append(np.log(ends) if is_log else ends)
        fits = run["fit"] if isinstance(run["fit"], list) else [run["fit"]]
        residuals = [
            "(({}) - ({}))/({})".format(*fit["model"].split("~"), fit.get("sigma", run.get("sigma", 1)))
            for fit in (fit if isinstance(fit, dict) else {"model": fit} for fit in fits)
        ]
        self.residuals = compile(python(f"[{', '.join(residuals)}]"), "fit", "eval")

    @staticmethod
    @cache
    def read(file: Path) -> "Calibration":
        return Calibration(file)

    def squares(self, genes: Numbers) -> float:
        total = 0.0
        for label, table in self.tables.items():
            values = {
                name: math.exp(x) if is_log else x
                for (name, its, is_log), x in zip(self.genes, genes.tolist(), strict=True)
                if its in (None, label)
            }
            first_row = {column: float(numbers[0]) for column, numbers in table.items()}
            try:
                states = self.equations.integrate(first_row | values, self.start, table[self.equations.time].tolist())
            except (ArithmeticError, ValueError):
                return FAILED
            total += float(np.sum(np.square(eval(self.residuals, vars(np), table | values | states))))
        return total if total < FAILED else FAILED


def squares(genes: Numbers, file: Path, deadline: float) -> float:
    return Calibration.read(file).squares(genes) if time.monotonic() < deadline else FAILED


def solve(file: Path, seed: int, limit: float) -> float:
    warnings.simplefilter("ignore")
    bounds, deadline = Calibration.read(file).bounds, time.monotonic() + limit

    def is_late(intermediate_result: object) -> bool:
        return time.monotonic() > deadline

    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        found = differential_evolution(
            squares, bounds, (file, deadline), rng=seed, callback=is_late, workers=pool.map, updating="deferred"
        )
    return math.inf if is_late(found) else float(found.fun)


if __name__ == "__main__":
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # LSODA writes its warnings there.
    print(solve(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])), file=answer, flush=True)
