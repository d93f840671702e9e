"""Run files for the suites that wait for a first answer. Their data is generated."""

import json
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Fit(NamedTuple):
    model: str
    bounds: dict[str, tuple[float, float]]
    rows: int
    truth: Callable[[float], float]  # of x, which goes from 1 to 10


FITS = {
    "saturation": Fit("top*x/(half + x)", {"top": (0, 1e4), "half": (0, 500)}, 12, lambda x: 210 * x / (3 + x)),
    "power": Fit("a*x^b", {"a": (0, 100), "b": (-10, 10)}, 8, lambda x: 0.7 * x**1.6),
    "growth": Fit(
        "top/(1 + exp(-rate*(x - middle)))",
        {"top": (0, 1e3), "rate": (0, 20), "middle": (0, 50)},
        15,
        lambda x: 70 / (1 + math.exp(-1.1 * (x - 5))),
    ),
    "decay": Fit(
        "amount*exp(-rate*x) + background",
        {"amount": (0, 5e3), "rate": (0, 10), "background": (0, 1e3)},
        50,
        lambda x: 900 * math.exp(-0.6 * x) + 40,
    ),
    "peak": Fit(
        "height*exp(-((x - centre)/width)^2) + floor",
        {"height": (0, 1e3), "centre": (0, 20), "width": (0.01, 10), "floor": (0, 100)},
        300,
        lambda x: 80 * math.exp(-(((x - 6.2) / 0.7) ** 2)) + 11,
    ),
}


def write_fits(folder: Path) -> list[Path]:
    """Writes each fit and its rows, which have 1% of noise."""
    noise = random.Random(1)
    for name, fit in FITS.items():
        xs = [1 + 9 * i / (fit.rows - 1) for i in range(fit.rows)]
        rows = "".join(f"{x:.4f},{fit.truth(x) * noise.gauss(1, 0.01):.4f}\n" for x in xs)
        (folder / f"{name}.csv").write_text("x,y\n" + rows)
        run = {"data": f"{name}.csv", "variables": fit.bounds, "fit": f"y ~ {fit.model}"}
        (folder / f"{name}.yaml").write_text(json.dumps(run))
    return [folder / f"{name}.yaml" for name in FITS]


def write_formulas(folder: Path) -> list[Path]:
    """Writes Rastrigin's function of 20 variables behind 0, 1 and 3 products with a matrix."""
    draw, files = random.Random(1), []
    for products in (0, 1, 3):
        let: dict[str, object] = {"M": [[draw.gauss(0, 0.2) for _ in range(20)] for _ in range(20)], "z0": "x"}
        for k in range(products):
            let[f"z{k + 1}"] = f"[sum(M[i][j]*z{k}[j] for j in range(20)) for i in range(20)]"
        run = {
            "variables": {"x": {"min": -5, "max": 5, "count": 20}},
            "let": let,
            "minimize": f"sum(c^2 - 10*cos(2*pi*c) + 10 for c in z{products})",
        }
        files.append(folder / f"{products} products.yaml")
        files[-1].write_text(json.dumps(run))
    return files
