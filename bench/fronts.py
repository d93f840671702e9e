"""Problems with several objectives, as pymoo has them and as run files, and the race to pymoo's hypervolume."""

import json
import math
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.contenders import ROOT, Machine

type Points = list[list[float]]


class Problem(NamedTuple):
    name: str  # pymoo's
    options: dict[str, int]
    bounds: list[tuple[float, float]]  # of x0, x1 and so on, which are also the array x
    g: str  # a formula that the objectives share
    objectives: list[str]
    reference: list[float]  # of the hypervolume
    constraints: tuple[str, ...] = ()


class Found(NamedTuple):
    """The seconds leave start-up and compilation out."""

    evaluations: int
    seconds: float
    front: Points


def zdt(number: int, genes: int, rest: tuple[float, float], g: str, second: str) -> Problem:
    return Problem(f"zdt{number}", {}, [(0, 1)] + [rest] * (genes - 1), g, ["x0", second], [1.1, 1.1])


def dtlz2(objectives: int) -> Problem:
    angles, genes = objectives - 1, objectives + 9
    sides = [
        "*".join(["g", *(f"cos(x{i}*pi/2)" for i in range(last)), f"sin(x{last}*pi/2)" if last < angles else "1"])
        for last in range(angles, -1, -1)
    ]
    g = f"1 + sum((x[i] - 0.5)^2 for i in range({angles}, {genes}))"
    return Problem("dtlz2", {"n_var": genes, "n_obj": objectives}, [(0, 1)] * genes, g, sides, [1.1] * objectives)


MEAN = "1 + 9*sum(x[i] for i in range(1, 30))/29"
PROBLEMS = {
    "zdt1": zdt(1, 30, (0, 1), MEAN, "g - sqrt(g*x0)"),
    "zdt3": zdt(3, 30, (0, 1), MEAN, "g - sqrt(g*x0) - x0*sin(10*pi*x0)"),
    "zdt4": zdt(4, 10, (-5, 5), "91 + sum(x[i]^2 - 10*cos(4*pi*x[i]) for i in range(1, 10))", "g - sqrt(g*x0)"),
    "osy": Problem(
        "osy",
        {},
        [(0, 10), (0, 10), (1, 5), (0, 6), (1, 5), (0, 10)],
        "25*(x0 - 2)^2 + (x1 - 2)^2 + (x2 - 1)^2 + (x3 - 4)^2 + (x4 - 1)^2",
        ["-g", "sum(c^2 for c in x)"],
        [-19, 83],
        ("2 <= x0 + x1 <= 6", "x1 - x0 <= 2", "x0 - 3*x1 <= 2", "(x2 - 3)^2 + x3 <= 4", "(x4 - 3)^2 + x5 >= 4"),
    ),
    "dtlz1": Problem(
        "dtlz1",
        {"n_var": 7, "n_obj": 3},
        [(0, 1)] * 7,
        "0.5 + 50*(5 + sum((x[i] - 0.5)^2 - cos(20*pi*(x[i] - 0.5)) for i in range(2, 7)))",
        ["g*x0*x1", "g*x0*(1 - x1)", "g*(1 - x0)"],
        [0.55] * 3,
    ),
    "dtlz2": dtlz2(3),
    "dtlz2, 5 objectives": dtlz2(5),
}


def run_file(problem: Problem) -> dict[str, object]:
    """The polish is off, because a result's seconds leave it out."""
    names = [f"x{i}" for i in range(len(problem.bounds))]
    return {
        "variables": dict(zip(names, problem.bounds, strict=True)),
        "let": {"x": f"[{', '.join(names)}]", "g": problem.g},
        "objectives": {f"f{k}": {"minimize": formula} for k, formula in enumerate(problem.objectives)},
        "subject_to": problem.constraints,
        "front": {"polish": False},
    }


def hypervolume(problem: Problem, front: Points) -> float:
    import pygmo

    inside = [point for point in front if all(x < limit for x, limit in zip(point, problem.reference, strict=True))]
    return float(pygmo.hypervolume(inside).compute(problem.reference)) if inside else 0


def with_pymoo(machine: Machine, problem: Problem, seed: int, evaluations: int = 25_000) -> tuple[Found, list[float]]:
    """Also returns the variables of the front's first point."""
    # conda-forge has pymoo only for an older Python, so it has an environment of its own.
    python = Path(machine.output_of(ROOT / "scripts/conda", "pymoo").strip(), "python")
    arguments = problem.name, json.dumps(problem.options), str(seed), str(evaluations)
    *found, variables = json.loads(machine.output_of(python, "-m", "bench.peers.with_pymoo", *arguments))
    return Found(*found), variables


def with_skerry(machine: Machine, problem: Problem, **settings: object) -> Found:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "front.json")
        file.write_text(json.dumps(run_file(problem) | settings))
        result = machine.measured(file)
    front = [list(point["objectives"].values()) for point in result["front"]]
    return Found(result["evaluations"], result["seconds"], front)


def seconds_to(machine: Machine, problem: Problem, seed: int, volume: float) -> float:
    """Times the first run that reaches a hypervolume, of those with 12,500 evaluations, twice as many, and so on."""
    for doublings in range(11):
        found = with_skerry(machine, problem, seed=seed, stop={"evaluations": 12_500 << doublings, "time": "10s"})
        if hypervolume(problem, found.front) >= volume:
            return found.seconds
    return math.inf
