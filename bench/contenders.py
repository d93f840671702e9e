"""Starts Skerry and the peers, each as a process of its own on given cores."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from bench.task import CR, PROBLEMS, F, Outcome, Task, encode

ROOT = Path(__file__).parent.parent
OPERATORS = {"pygmo": {"de", "ga", "cmaes"}, "scipy": {"de"}, "jax": {"de"}}

type Result = dict[str, Any]  # as result.json has it


def outcome_of(result: Result) -> Outcome:
    return Outcome(result["evaluations"], result["seconds"], result["objective"])


def physical_cores() -> list[int]:
    """Lists one of the threads of each core that this process may use."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        cores.setdefault(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text(), cpu)
    return list(cores.values())


def is_installed(peer: str) -> bool:
    return importlib.util.find_spec(peer) is not None


def run_file(task: Task) -> dict[str, object]:
    problem = PROBLEMS[task.problem]
    run: dict[str, object] = {
        "variables": {"x": {"min": problem.lower, "max": problem.upper, "count": task.genes}},
        "minimize": problem.formula,
        "precision": task.precision,
        "seed": task.seed,
    }
    if task.target is not None:
        return run | {"stop": {"time": f"{task.seconds}s", "target": task.target}}
    de = {"name": "de", "strategy": "rand/1/bin", "f": F, "cr": CR, "bounds": "clip"}
    return run | {
        "algorithm": de if task.operator == "de" else task.operator,
        "population": {"size": task.size, "demes": task.demes},
        "stop": {"time": f"{task.seconds}s", "converged": False},
    }


@contextmanager
def written(task: Task) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "task.json")
        file.write_text(json.dumps(run_file(task)))
        yield file


@dataclass(frozen=True)
class Machine:
    """The part of this machine that a contender gets."""

    programs: Path  # the folder of coordinator and island
    device: str  # "cpu" or "gpu"
    cores: list[int]

    def output_of(self, *command: str | Path, **environment: str) -> str:
        pinned = ["taskset", "--cpu-list", ",".join(map(str, self.cores)), *command]
        done = subprocess.run(pinned, env=os.environ | environment, cwd=ROOT, capture_output=True, text=True)
        if done.returncode != 0:
            raise ChildProcessError(f"{command[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def devices(self) -> dict[str, str]:
        """Names the fastest device of each kind that there is."""
        listing = json.loads(self.output_of(self.programs / "island", "devices", "--json"))
        return {"gpu" if d["gpu"] else "cpu": d["name"] for d in reversed(listing["chosen"] + listing["devices"])}

    def script(self, name: str, *arguments: str | Path) -> str:
        # Unless it is told, JAX falls back on the CPU without a word.
        platform = "cuda" if self.device == "gpu" else "cpu"
        return self.output_of(sys.executable, "-m", f"bench.peers.{name}", *arguments, JAX_PLATFORMS=platform)

    def peer(self, name: str, task: Task) -> Outcome:
        return Outcome(*json.loads(self.script(f"with_{name}", encode(task))))

    def fit_with_scipy(self, file: Path, seed: int) -> float:
        """Returns the sum of squares that scipy finds for a run file with plain data, bounds and a fit."""
        run = yaml.safe_load(file.read_text())
        bounds = {name: [float(end) for end in ends] for name, ends in run["variables"].items()}
        arguments = file.parent / run["data"], run["fit"], json.dumps(bounds), str(seed)
        return float(self.script("fit_with_scipy", *arguments))

    def calibrate_with_scipy(self, file: Path, seed: int, limit: float) -> float:
        """The same for a fit with "ode". After so many seconds it gives up, and returns infinity."""
        return float(self.script("calibrate_with_scipy", file, str(seed), str(limit)))

    def integrate_with_diffrax(self, file: Path, solver: str) -> Outcome:
        return Outcome(*json.loads(self.script("integrate_with_diffrax", file, solver)))

    def island(self, task: Task) -> Outcome:
        """Runs one island with no coordinator."""
        with written(task) as file:
            return self.measure(file)

    def measure(self, file: Path) -> Outcome:
        return outcome_of(self.measured(file))

    def measured(self, file: Path) -> Result:
        return self.skerry("island", "bench", file, POCL_MAX_PTHREAD_COUNT=str(len(self.cores)))

    def run(self, task: Task, *flags: str, cold: bool = False) -> Outcome:
        with written(task) as file:
            return self.solve(file, *flags, cold=cold)

    def solve(self, file: Path, *flags: str, cold: bool = False) -> Outcome:
        """Runs the command that a user types. A cold run finds the driver's cache empty."""
        with tempfile.TemporaryDirectory() as folder:
            caches = dict.fromkeys(["POCL_CACHE_DIR", "CUDA_CACHE_PATH"] if cold else [], f"{folder}/cache")
            return outcome_of(self.skerry("coordinator", "run", file, f"--out={folder}/out", *flags, **caches))

    def skerry(self, program: str, *arguments: str | Path, **environment: str) -> Result:
        printed = self.output_of(
            self.programs / program, *arguments, "--json", f"--device={self.device}", **environment
        )
        result: Result = json.loads(printed)
        return result
