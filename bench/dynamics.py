"""Run files of fits of differential equations. Their data is generated, which needs scipy."""

import json
import random
from pathlib import Path
from typing import Any, NamedTuple


class Unknown(NamedTuple):
    truth: float
    min: float
    max: float
    scale: str = "linear"


class System(NamedTuple):
    unknowns: dict[str, Unknown]
    states: dict[str, tuple[float | str, str]]  # the start and the rate
    observed: list[str]
    times: list[float]
    events: tuple[dict[str, Any], ...] = ()


SYSTEMS = {
    "cracking": System(  # Most of the box is stiff, and the answer is not.
        {"k1": Unknown(4.2, 0, 1000), "k2": Unknown(1.3, 0, 1000)},
        {"A": (1, "-k1*A^2"), "B": (0, "k1*A^2 - k2*B")},
        ["A", "B"],
        [0.1 * i for i in range(1, 21)],
    ),
    "epidemic": System(
        {
            "contact": Unknown(0.9, 0, 5),
            "onset": Unknown(0.3, 0, 2),
            "recovery": Unknown(0.15, 0, 2),
            "first": Unknown(20, 0.1, 1e4, "log"),
        },
        {
            "S": ("1e6 - first", "-contact*S*I/1e6"),
            "E": ("first", "contact*S*I/1e6 - onset*E"),
            "I": (0, "onset*E - recovery*I"),
        },
        ["E", "I"],
        [2.0 * i for i in range(1, 41)],
    ),
    "predators": System(  # Each wrong number of cycles has a minimum of its own.
        {
            "birth": Unknown(0.8, 0, 4),
            "eaten": Unknown(0.04, 0, 1),
            "death": Unknown(0.6, 0, 4),
            "fed": Unknown(0.015, 0, 1),
        },
        {"prey": (70, "birth*prey - eaten*prey*hunters"), "hunters": (9, "fed*prey*hunters - death*hunters")},
        ["prey", "hunters"],
        [1.0 * i for i in range(1, 26)],
    ),
    "enzyme": System(  # The answer is stiff too.
        {
            "on": Unknown(3e3, 1, 1e6, "log"),
            "off": Unknown(900, 1, 1e6, "log"),
            "turnover": Unknown(12, 1e-2, 1e3, "log"),
        },
        {
            "S": (1, "off*C - on*S*(0.01 - C)"),
            "C": (0, "on*S*(0.01 - C) - (off + turnover)*C"),
            "P": (0, "turnover*C"),
        },
        ["S", "C", "P"],
        [1e-4 * 1.7**i for i in range(24)],
    ),
    "doses": System(
        {
            "ka": Unknown(1.1, 0.01, 100, "log"),
            "volume": Unknown(28, 1, 1e3, "log"),
            "ke": Unknown(0.16, 1e-3, 1, "log"),
        },
        {"gut": (250, "-ka*gut"), "blood": (0, "ka*gut/volume - ke*blood")},
        ["blood"],
        [1.0 * i for i in range(1, 33)],
        ({"at": 8, "set": {"gut": "gut + 250"}}, {"at": 16, "set": {"blood": "blood + 100/volume"}}),
    ),
    "oscillator": System(  # Van der Pol's, of which only the position is seen.
        {"damping": Unknown(1.5, 0, 20), "stiffness": Unknown(2.2, 0.1, 20), "x0": Unknown(0.5, -3, 3)},
        {"x": ("x0", "v"), "v": (0, "damping*(1 - x^2)*v - stiffness*x")},
        ["x"],
        [0.25 * i for i in range(1, 61)],
    ),
    "cascade": System(
        {f"k{i}": Unknown(k, 1e-3, 1e3, "log") for i, k in enumerate([2, 0.7, 1.4, 0.3, 0.9, 0.2])},
        {"y0": (1, "-k0*y0")} | {f"y{i}": (0, f"k{i - 1}*y{i - 1} - k{i}*y{i}") for i in range(1, 6)},
        [f"y{i}" for i in range(6)],
        [0.5 * i for i in range(1, 25)],
    ),
}


def write_calibration(folder: Path, name: str, **overrides: object) -> Path:
    """Writes a system's run file and its rows, which have 2% of noise."""
    from bench.peers.calibrate_with_scipy import Equations

    system, noise = SYSTEMS[name], random.Random(1)
    states = {state: {"start": start, "rate": rate} for state, (start, rate) in system.states.items()}
    run = {
        "data": f"{name}.csv",
        "variables": {key: {"min": u.min, "max": u.max, "scale": u.scale} for key, u in system.unknowns.items()},
        "ode": {"time": "t", "from": 0, "states": states} | ({"events": system.events} if system.events else {}),
        "fit": [f"seen_{state} ~ {state}" for state in system.observed],
    }
    truth = {key: u.truth for key, u in system.unknowns.items()}
    courses = Equations(run).integrate(truth, 0, system.times)
    lines = [["t", *(f"seen_{state}" for state in system.observed)]]
    for row, t in enumerate(system.times):
        lines.append([f"{t:.10g}", *(f"{courses[s][row] * noise.gauss(1, 0.02):.5g}" for s in system.observed)])
    (folder / f"{name}.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    (folder / f"{name}.yaml").write_text(json.dumps(run | overrides))
    return folder / f"{name}.yaml"


def write_calibrations(folder: Path) -> list[Path]:
    return [write_calibration(folder, name) for name in SYSTEMS]


def write_near_answer(folder: Path, name: str, precision: str) -> Path:
    """Writes a run of DE in a box so small that all trajectories take about as many steps."""
    box = {key: [0.9 * u.truth, 1.1 * u.truth] for key, u in SYSTEMS[name].unknowns.items()}
    stop = {"time": "2s", "converged": False}
    return write_calibration(folder, name, variables=box, precision=precision, algorithm="de", stop=stop)
