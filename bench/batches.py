"""Many small fits at once: dose-response curves, generated from logistic curves with noise."""

import json
import random
import tempfile
from pathlib import Path

from bench.contenders import Machine

DOSES = [0.1 * 10 ** (k / 2) for k in range(12)]
RUN = {
    "data": "doses.csv",
    "each": "compound",
    "variables": {
        "bottom": [-50, 50],
        "top": [50, 150],
        "ic50": {"min": 1e-3, "max": 1e6, "scale": "log"},
        "hill": [0.2, 6],
    },
    "fit": "activity ~ bottom + (top - bottom)/(1 + (nM/ic50)^hill)",
}


def write_batch(folder: Path, compounds: int) -> Path:
    draw, lines = random.Random(1), ["compound,nM,activity"]
    for compound in range(compounds):
        bottom, top = draw.uniform(-5, 20), draw.uniform(90, 110)
        ic50, hill = 10 ** draw.uniform(0.5, 3), draw.uniform(0.7, 2)
        for dose in DOSES:
            activity = bottom + (top - bottom) / (1 + (dose / ic50) ** hill)
            lines.append(f"C{compound},{dose:.3g},{draw.gauss(activity, 2.5):.1f}")
    (folder / "doses.csv").write_text("\n".join(lines) + "\n")
    (folder / "doses.yaml").write_text(json.dumps(RUN))
    return folder / "doses.yaml"


def with_skerry(machine: Machine, file: Path, seed: int) -> list[float]:
    """Returns each compound's sum of squares. A fit that lacks standard errors counts as infinitely bad."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--out={folder}/out", f"--set=seed={seed}"
        result = machine.skerry("coordinator", "run", file, *flags, POCL_CACHE_DIR=f"{folder}/cache")
    return [run["objective"] if "standard_errors" in run.get("fit", {}) else float("inf") for run in result["runs"]]


def with_scipy(machine: Machine, file: Path, seed: int) -> list[float]:
    sums: list[float] = json.loads(machine.script("loop_with_scipy", file.with_suffix(".csv"), str(seed)))
    return sums
