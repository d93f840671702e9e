"""Skerry, Optuna's TPE, pycma and scipy's COBYQA, each with the same number of calls to a simulation."""

import json
import math
import random
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bench.contenders import ROOT, Machine
from bench.simulations import SIMULATIONS, Answer, Point, Simulation, Variable, Vector

SOLVED = 1e-6  # A smaller cost counts as this, and a constraint that is broken by less as met.


class Choice(NamedTuple):
    """The point that a contender ends with, and the calls that the simulation has counted."""

    point: Point | None
    calls: int


def shortfall(simulation: Simulation, point: Point | None) -> float:
    """The true cost of a point, without noise. It is infinite unless the point is feasible."""
    if point is None:
        return math.inf
    try:
        cost, constraints = simulation.truth(point)
    except ArithmeticError:
        return math.inf
    return max(cost, SOLVED) if max(constraints, default=0) <= SOLVED else math.inf


def declared(v: Variable) -> dict[str, object]:
    if v.choices:
        return {"choices": v.choices}
    return {
        "min": v.low,
        "max": v.high,
        "scale": "log" if v.log else "linear",
        "type": "integer" if v.whole else "real",
    }


def with_skerry(machine: Machine, name: str, seed: int) -> Choice:
    simulation = SIMULATIONS[name]
    with tempfile.TemporaryDirectory() as folder:
        file, log = Path(folder, "run.json"), Path(folder, "calls")
        command = [sys.executable, "-m", "bench.simulations", name, str(seed), str(log)]
        run = {
            "variables": {name: declared(v) for name, v in simulation.variables.items()},
            "minimize": {"command": command, "folder": str(ROOT), "workers": 1},
            "noisy": simulation.noise > 0,
            "stop": {"evaluations": simulation.calls},
            "seed": seed,
        }
        file.write_text(json.dumps(run))
        result = machine.skerry("coordinator", "run", file, f"--out={folder}/out", "--islands=1")
        return Choice(result.get("variables"), len(log.read_text().splitlines()))


class Spent(Exception):
    """There are no calls left."""


class Ledger:
    """Stands between a peer and a simulation. Without noise, a point that is asked again is free."""

    def __init__(self, simulation: Simulation, seed: int):
        self.simulation, self.luck = simulation, random.Random(seed)
        self.calls, self.worst = 0, -math.inf
        self.known: dict[str, Answer | None] = {}
        self.best: Point | None = None
        self.least = math.inf
        self.free_left = 100 * simulation.calls  # so that a peer that only repeats itself ends

    def ask(self, point: Point) -> Answer:
        """A failure is given as a little worse than any answer so far, which spoils no model as NaN would."""
        key = json.dumps(point)
        if key in self.known and not self.simulation.noise and self.free_left > 0:
            self.free_left -= 1
        else:
            self.known[key] = self.call(point)
        return self.known[key] or Answer(self.worst + 1 if self.best else 1e3, [])

    def call(self, point: Point) -> Answer | None:
        if self.calls == self.simulation.calls:
            raise Spent
        self.calls += 1
        try:
            answer = self.simulation.call(point, self.luck)
        except ArithmeticError:
            return None
        self.worst = max(self.worst, answer.cost)
        if answer.cost < self.least and max(answer.constraints, default=0) <= SOLVED:
            self.best, self.least = point, answer.cost
        return answer

    def point_at(self, shares: Vector) -> Point:
        """For peers that search a unit cube."""
        pairs = zip(self.simulation.variables.items(), shares, strict=True)
        return {name: value_at(v, min(max(float(share), 0), 1)) for (name, v), share in pairs}

    def cost(self, shares: Vector) -> float:
        return self.ask(self.point_at(shares)).cost

    def constraints(self, shares: Vector) -> Vector:
        return self.ask(self.point_at(shares)).constraints

    def would_fail(self, shares: Vector) -> bool:
        """This costs no call."""
        try:
            self.simulation.truth(self.point_at(shares))
        except ArithmeticError:
            return True
        return False

    @property
    def is_constrained(self) -> bool:
        return bool(self.simulation.constraints(self.simulation.best))


def levels(v: Variable) -> int:
    """How many values a variable has, or 0 if it is real."""
    return int(v.high - v.low + 1) if v.whole else len(v.choices)


def value_at(v: Variable, share: float) -> float | str:
    if levels(v):
        level = min(int(share * levels(v)), levels(v) - 1)
        return v.choices[level] if v.choices else int(v.low) + level
    return v.low * math.pow(v.high / v.low, share) if v.log else v.low + share * (v.high - v.low)


def tpe(ledger: Ledger, seed: int) -> None:
    """It knows each variable's kind, and the constraints."""
    import optuna

    def suggested(trial: optuna.Trial, name: str, v: Variable) -> object:
        if v.choices:
            return trial.suggest_categorical(name, v.choices)
        if v.whole:
            return trial.suggest_int(name, int(v.low), int(v.high))
        return trial.suggest_float(name, v.low, v.high, log=v.log)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    constraints = (lambda trial: trial.user_attrs["constraints"]) if ledger.is_constrained else None
    sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True, constraints_func=constraints)
    study = optuna.create_study(sampler=sampler)
    while True:
        trial = study.ask()
        answer = ledger.ask({name: suggested(trial, name, v) for name, v in ledger.simulation.variables.items()})
        trial.set_user_attr("constraints", answer.constraints)
        study.tell(trial, answer.cost)


def cmaes(ledger: Ledger, seed: int) -> None:
    """It has pycma's integer variables and augmented Lagrangian. Under noise, its answer is its mean."""
    import cma
    import numpy as np

    counts = np.array([levels(v) for v in ledger.simulation.variables.values()])
    widths, lows = np.maximum(counts, 1), np.where(counts > 0, -0.5, 0)  # A level is a whole number.
    options = {"bounds": [lows, lows + widths], "CMA_stds": widths, "integer_variables": list(np.flatnonzero(counts))}
    draws = np.random.default_rng(seed)

    def cost(x: Vector) -> float:
        return ledger.cost(list((x - lows) / widths))

    def constraints(x: Vector) -> Vector:
        return ledger.constraints(list((x - lows) / widths))

    while True:
        start = lows + widths * draws.uniform(0.25, 0.75, len(widths))
        search = cma.CMAEvolutionStrategy(start, 0.25, options | {"seed": draws.integers(1, 1 << 31), "verbose": -9})
        try:
            if ledger.is_constrained:
                lagrangian = cma.ConstrainedFitnessAL(
                    cost, constraints, find_feasible_first=True, logging=0, archives=False
                )
                search.optimize(lagrangian, callback=lagrangian.update)
            else:
                search.optimize(cost)
        finally:
            if ledger.simulation.noise:
                ledger.best = ledger.point_at(list((search.result.xfavorite - lows) / widths))


def cobyqa(ledger: Ledger, seed: int) -> None:
    """It starts near the middle, and again anywhere when it has converged, but not where calls fail."""
    import numpy as np
    from scipy.optimize import NonlinearConstraint, minimize

    count, draws = len(ledger.simulation.variables), np.random.default_rng(seed)
    constraints = [NonlinearConstraint(ledger.constraints, -np.inf, 0)] if ledger.is_constrained else []
    options = {"initial_tr_radius": 0.25, "final_tr_radius": 1e-2 if ledger.simulation.noise else 1e-5}
    start, cube = draws.uniform(0.25, 0.75, count), [(0, 1)] * count
    while True:
        if not ledger.would_fail(list(start)):
            minimize(ledger.cost, start, method="COBYQA", bounds=cube, constraints=constraints, options=options)
        start = draws.random(count)


PEERS: dict[str, Callable[[Ledger, int], None]] = {"TPE": tpe, "pycma": cmaes, "COBYQA": cobyqa}


def with_peer(peer: str, name: str, seed: int) -> Choice:
    ledger = Ledger(SIMULATIONS[name], seed)
    with suppress(Spent), warnings.catch_warnings(action="ignore"):
        PEERS[peer](ledger, seed)
    return Choice(ledger.best, ledger.calls)
