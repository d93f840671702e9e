"""Gives Skerry and gplearn a law's table, and checks the formula that each finds.

Each returns the seconds of its whole search, which may go on after it has the law; or infinity if it has not.
"""

import json
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from bench.contenders import ROOT, Machine
from bench.laws import Law

# gplearn's root and logarithm take the size of their argument.
GPLEARN_FUNCTIONS: dict[str, object] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "sqrt": lambda x: np.sqrt(np.abs(x)),
    "log": lambda x: np.log(np.abs(x)),
}


@contextmanager
def table_of(law: Law, noise: float) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "law.csv")
        law.write(table, noise, seed=2)
        yield table


def with_skerry(machine: Machine, law: Law, noise: float, limit: float) -> float:
    with table_of(law, noise) as table:
        file = table.with_suffix(".yaml")
        run = {"data": table.name, "discover": {"target": "out"}, "stop": {"time": f"{limit}s"}, "seed": 2}
        file.write_text(json.dumps(run))
        result = machine.skerry("coordinator", "run", file, f"--out={table.parent}/out")
    definitions = (result["model"]["let"] or {}) | result["model"]["outputs"]
    is_recovered = law.is_recovered([f"{name} = {formula}" for name, formula in definitions.items()])
    return float(result["seconds"]) if is_recovered else math.inf


def with_gplearn(machine: Machine, law: Law, noise: float, limit: float) -> float:
    """It runs on one core for the processor time of them all, as if it shared its work among them at no cost."""
    python, cores = Path(machine.output_of(ROOT / "scripts/conda", "gplearn").strip(), "python"), len(machine.cores)
    with table_of(law, noise) as table:
        arguments = "-m", "bench.peers.with_gplearn", table, str(limit * cores)
        seconds, formula = json.loads(machine.output_of(python, *arguments, OMP_NUM_THREADS="1"))
    return float(seconds) / cores if law.is_recovered([formula], GPLEARN_FUNCTIONS) else math.inf
