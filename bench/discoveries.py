"""Gives Skerry a law's table, and checks the formula that it finds."""

import json
import math
import tempfile
from pathlib import Path

from bench.contenders import Machine
from bench.laws import Law


def seconds_to_recover(machine: Machine, law: Law, noise: float, limit: float) -> float:
    """The length of the whole search, which goes on for a while after it has the law; or infinity if it has not."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        law.write(folder / "law.csv", noise, seed=2)
        run = {"data": "law.csv", "discover": {"target": "out"}, "stop": {"time": f"{limit}s"}, "seed": 2}
        (folder / "law.yaml").write_text(json.dumps(run))
        result = machine.skerry("coordinator", "run", folder / "law.yaml", f"--out={folder}/out")
    definitions = (result["model"]["let"] or {}) | result["model"]["outputs"]
    is_recovered = law.is_recovered([f"{name} = {formula}" for name, formula in definitions.items()])
    return float(result["seconds"]) if is_recovered else math.inf
