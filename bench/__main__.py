"""Runs Skerry and its peers on the same work, and prints how they compare."""

import argparse
import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path
from shutil import which

from bench.contenders import OPERATORS, ROOT, Machine, is_installed, physical_cores
from bench.files import write_fits, write_formulas
from bench.report import markdown, plot
from bench.suites import SUITES, Plan


def whole_path(text: str) -> Path:
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=SUITES, help="the suites to run (default: all that can, but for laws)"
    )
    parser.add_argument("--turns", type=int, choices=range(1, 100), default=5, metavar="N", help="default: 5")
    parser.add_argument(
        "--programs", type=whole_path, default=ROOT / "bin", help="the folder of coordinator and island"
    )
    parser.add_argument("--plot", type=Path, help="an SVG or PNG file to draw in")
    files = partial(parser.add_argument, nargs="+", type=whole_path, metavar="FILE")
    files("--fits", help='run files of plain fits, for "fits" (default: generated ones)')
    files("--odes", help='run files of fits with "ode", for "odes" (default: generated ones)')
    parser.add_argument(
        "--limit", type=float, default=60, metavar="SECONDS", help='of each run in "odes" and "laws" (default: 60)'
    )
    files("--formulas", help='run files for "compile" (default: generated ones)')
    parser.add_argument("--baseline", type=whole_path, help='the programs of another build, for "fits" and "compile"')
    options = parser.parse_args()

    programs, cores = options.programs, physical_cores()
    devices = Machine(programs, "", cores).devices()
    machine = Machine(programs, "gpu" if "gpu" in devices else "cpu", cores)
    peers = [
        f"{peer} {import_module(peer).__version__ if is_installed(peer) else 'is not installed'}"
        for peer in [*OPERATORS, "diffrax", "optuna", "cma"]
    ]
    print(f"{'; '.join(devices.values())}; {len(cores)} cores. {', '.join(peers)}.")
    print(f"Medians of {options.turns} turns. In brackets is Skerry's lead, and its range.\n", flush=True)

    tables = []
    with tempfile.TemporaryDirectory() as folder:
        fits, formulas = options.fits or write_fits(Path(folder)), options.formulas or write_formulas(Path(folder))
        plan = Plan(options.turns, fits, formulas, options.odes, options.limit, options.baseline)
        possible = {"gpu": "gpu" in devices, "odes": is_installed("scipy"), "trajectories": is_installed("scipy")}
        possible |= dict.fromkeys(["fronts", "front-rates"], is_installed("pygmo") and bool(which("micromamba")))
        possible["laws"] = False  # It takes hours, so it runs only by name.
        possible["batches"] = is_installed("scipy")
        possible["simulators"] = all(map(is_installed, ["optuna", "cma", "scipy"]))
        for name in options.only or [name for name in SUITES if possible.get(name, True)]:
            tables.append(SUITES[name](machine, plan))
            print(markdown(tables[-1]), flush=True)
    with_leads = [table for table in tables if not table.counts_wins]
    if options.plot and with_leads:
        plot(with_leads, options.plot)


if __name__ == "__main__":
    try:
        main()
    except ChildProcessError as failure:
        sys.exit(str(failure))
