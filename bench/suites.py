"""What is measured. Contenders take turns, so that changes in the machine's speed affect all alike."""

import math
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

from bench import batches, budgets, discoveries, fronts
from bench.contenders import OPERATORS, Machine, is_installed
from bench.dynamics import write_calibrations, write_near_answer
from bench.laws import HELD_BACK, TUNED_ON
from bench.simulations import SIMULATIONS
from bench.task import Outcome, Task

type Trial = Callable[[Task], float]
type Solver = Callable[[Path, int], float]  # from a run file and a seed to the objective
type Samples = dict[str, list[float]]  # by contender, one for each turn


@dataclass(frozen=True)
class Table:
    title: str
    unit: str
    rows: dict[str, Samples]
    more_is_better: bool = True
    counts_wins: bool = False  # in a last row, in place of leads, where those would span many decades


@dataclass(frozen=True)
class Plan:
    """What the command line has asked for."""

    turns: int
    fits: list[Path]  # run files, for the suite "fits"
    formulas: list[Path]  # run files, for the suite "compile"
    odes: list[Path] | None  # run files, for the suite "odes", which otherwise generates its own
    limit: float  # seconds, for each of those, and for each of the suite "laws"
    baseline: Path | None = None  # the folder of another build's programs, for "fits" and "compile"


def take_turns(trials: dict[str, Trial], task: Task, turns: int) -> Samples:
    samples: Samples = {name: [] for name in trials}
    for turn in range(turns):
        for name, trial in trials.items():
            samples[name].append(trial(replace(task, seed=turn + 1)))
    return samples


def rate(contender: Callable[[Task], Outcome]) -> Trial:
    def trial(task: Task) -> float:
        outcome = contender(task)
        return outcome.evaluations / outcome.seconds / 1e6

    return trial


def wait(contender: Callable[[Task], Outcome]) -> Trial:
    """Times the whole process. A missed target counts as an infinite time."""

    def trial(task: Task) -> float:
        start = time.perf_counter()
        best = contender(task).best
        return time.perf_counter() - start if task.target is not None and best <= task.target else math.inf

    return trial


def rates(title: str, machine: Machine, peers: list[str], tasks: list[Task], turns: int) -> Table:
    rows = {}
    for task in tasks:
        trials = {"Skerry": rate(machine.island)}
        trials |= {
            p: rate(partial(machine.peer, p)) for p in peers if task.operator in OPERATORS[p] and is_installed(p)
        }
        label = f"{task.operator}, {task.genes:,} genes, {task.demes:,} × {task.size:,}, {task.precision}"
        rows[label] = take_turns(trials, task, turns)
    return Table(title, "million evaluations a second", rows)


def on_a_core(machine: Machine, plan: Plan) -> Table:
    tasks = [Task(operator) for operator in ("de", "ga", "es", "cmaes", "auto")]
    tasks += [Task(genes=genes) for genes in (4, 256, 2048)]
    tasks += [Task(demes=1, size=size) for size in (16, 128, 4096)]
    return rates(
        "One core", replace(machine, device="cpu", cores=machine.cores[:1]), ["pygmo", "scipy"], tasks, plan.turns
    )


def on_a_gpu(machine: Machine, plan: Plan) -> Table:
    usual = Task(demes=512, precision="float32")
    tasks = [replace(usual, operator=operator) for operator in ("de", "ga", "es", "cmaes", "auto")]
    tasks += [replace(usual, precision="float64"), replace(usual, genes=1024)]
    tasks += [replace(usual, demes=1, size=size) for size in (128, 1 << 16, 1 << 20)]
    tasks += [replace(usual, genes=1 << 14, demes=1, size=256)]
    return rates("GPU", replace(machine, device="gpu"), ["jax"], tasks, plan.turns)


def to_a_target(machine: Machine, plan: Plan) -> Table:
    machine = replace(machine, cores=machine.cores[:2])
    # The cold run has a cache of its own, and so does not warm the other's.
    trials = {"Skerry": wait(partial(machine.run, cold=True)), "Skerry, warm": wait(machine.run)}
    if is_installed("pygmo"):
        trials["pygmo sade"] = wait(partial(machine.peer, "pygmo"))
        trials["pygmo cmaes"] = wait(lambda task: machine.peer("pygmo", replace(task, operator="cmaes")))
    if is_installed("scipy"):
        trials["scipy"] = wait(partial(machine.peer, "scipy"))
    rows = {}
    for problem, genes in (
        ("rosenbrock", 2),
        ("griewank", 10),
        ("rastrigin", 32),
        ("rosenbrock", 32),
        ("rosenbrock", 100),
    ):
        task = Task(problem=problem, genes=genes, target=1e-6, seconds=10)
        machine.run(task)
        rows[f"{problem}, {genes} genes"] = take_turns(trials, task, plan.turns)
    return waits("To within 1e-6", machine, rows)


def waits(title: str, machine: Machine, rows: dict[str, Samples]) -> Table:
    return Table(f"{title}, cold, with two cores{' and the GPU' * (machine.device == 'gpu')}", "seconds", rows, False)


def timed(call: Callable[[], float]) -> tuple[float, float]:
    """Returns the seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def cold_builds(machine: Machine, plan: Plan, stop: str) -> dict[str, Solver]:
    """Gives each build of Skerry a solver."""

    def solve(programs: Path, file: Path, seed: int) -> float:
        return (
            replace(machine, programs=programs).solve(file, f"--set=seed={seed}", f"--set=stop={stop}", cold=True).best
        )

    builds = {"Skerry": machine.programs, "baseline": plan.baseline}
    return {name: partial(solve, programs) for name, programs in builds.items() if programs}


def to_a_fit(machine: Machine, plan: Plan) -> Table:
    """Nobody is told a target. An answer is a miss unless it is within a millionth of the turn's best."""
    machine = replace(machine, cores=machine.cores[:2])
    solvers = cold_builds(machine, plan, "{time: 60s}")
    if is_installed("scipy"):
        solvers["scipy"] = machine.fit_with_scipy
    return waits("To a fit, with no target", machine, race(solvers, plan.fits, plan.turns, 1e-6))


def to_a_calibration(machine: Machine, plan: Plan) -> Table:
    """Fits of differential equations. An answer may be a hundredth from the best, which is where scipy stops."""
    machine = replace(machine, cores=machine.cores[:2])
    solvers = cold_builds(machine, replace(plan, baseline=None), f"{{time: {plan.limit}s}}")
    solvers["scipy"] = partial(machine.calibrate_with_scipy, limit=plan.limit)
    with tempfile.TemporaryDirectory() as folder:
        rows = race(solvers, plan.odes or write_calibrations(Path(folder)), plan.turns, 1e-2)
    return waits("To a fit of differential equations", machine, rows)


def trajectories(machine: Machine, plan: Plan) -> Table:
    """Both score points within a tenth of the answer. Skerry also evolves them, and is not told which are stiff."""
    rows: dict[str, Samples] = {}
    for problem, solver, precision in (
        ("predators", "Tsit5", "float64"),
        ("predators", "Tsit5", "float32"),
        ("enzyme", "Kvaerno5", "float64"),
    ):
        with tempfile.TemporaryDirectory() as folder:
            file = write_near_answer(Path(folder), problem, precision)
            contenders = {"Skerry": partial(machine.measure, file)}
            if is_installed("diffrax"):
                contenders["diffrax"] = partial(machine.integrate_with_diffrax, file, solver)
            samples = rows[f"{problem}, {precision}, against {solver}"] = {name: [] for name in contenders}
            for _, name in product(range(plan.turns), contenders):
                outcome = contenders[name]()
                samples[name].append(outcome.evaluations / outcome.seconds / 1e3)
    where = "the GPU" if machine.device == "gpu" else f"{len(machine.cores)} cores"
    return Table(f"Trajectories, on {where}", "thousand trajectories a second", rows)


def to_a_hypervolume(machine: Machine, plan: Plan) -> Table:
    """pymoo's time for 25,000 evaluations, and Skerry's to the hypervolume that those gave, with as many points."""
    machine = replace(machine, cores=machine.cores[:2])
    rows: dict[str, Samples] = {name: {"Skerry": [], "pymoo": []} for name in fronts.PROBLEMS}
    for seed, (name, problem) in product(range(1, plan.turns + 1), fronts.PROBLEMS.items()):
        theirs, _ = fronts.with_pymoo(machine, problem, seed)
        rows[name]["pymoo"].append(theirs.seconds)
        rows[name]["Skerry"].append(
            fronts.seconds_to(machine, problem, seed, fronts.hypervolume(problem, theirs.front))
        )
    where = f"two cores{' and the GPU' * (machine.device == 'gpu')}"
    return Table(f"To pymoo's hypervolume, start-up aside, with {where}", "seconds", rows, False)


def front_rates(machine: Machine, plan: Plan) -> Table:
    """Skerry's rates include the host's work on the front. Its nsga2 has one deme, and so one core."""
    machine = replace(machine, cores=machine.cores[:2])
    rows: dict[str, Samples] = {}
    for name in ("zdt1", "osy", "dtlz2", "dtlz2, 5 objectives"):
        problem, stop = fronts.PROBLEMS[name], {"time": "1s", "converged": False}
        samples = rows[name] = {"Skerry": [], "Skerry, nsga2": [], "pymoo": []}
        for seed in range(1, plan.turns + 1):
            turn = [fronts.with_skerry(machine, problem, algorithm=a, seed=seed, stop=stop) for a in ("auto", "nsga2")]
            for rates, found in zip(
                samples.values(), [*turn, fronts.with_pymoo(machine, problem, seed)[0]], strict=True
            ):
                rates.append(found.evaluations / found.seconds / 1e6)
    return Table("Several objectives", "million evaluations a second", rows)


def race(solvers: dict[str, Solver], files: list[Path], turns: int, tolerance: float) -> dict[str, Samples]:
    """Times each solver on each file. An answer misses unless it is within the tolerance of the turn's best."""
    rows: dict[str, Samples] = {file.stem: {name: [] for name in solvers} for file in files}
    medians: Samples = {name: [] for name in solvers}
    for seed in range(1, turns + 1):
        turn = {
            file.stem: {name: timed(partial(solve, file, seed)) for name, solve in solvers.items()} for file in files
        }
        for fit, answers in turn.items():
            least = min(squares for _, squares in answers.values())
            for name, (seconds, squares) in answers.items():
                rows[fit][name].append(seconds if squares <= least * (1 + tolerance) else math.inf)
        for name in solvers:
            medians[name].append(median(answers[name][0] for answers in turn.values()))
    return rows | {"the median, right or wrong": medians}


def at_equal_calls(machine: Machine, plan: Plan) -> Table:
    """Judges the point that each contender ends with. Nothing is timed."""
    contenders = {"Skerry": partial(budgets.with_skerry, machine)}
    contenders |= {peer: partial(budgets.with_peer, peer) for peer in budgets.PEERS}
    rows = {}
    for name, simulation in SIMULATIONS.items():
        rows[f"{name}, {len(simulation.variables)} variables, {simulation.calls} calls"] = {
            contender: [budgets.shortfall(simulation, choose(name, turn + 1).point) for turn in range(plan.turns)]
            for contender, choose in contenders.items()
        }
    return Table(
        "Slow simulators, at equal calls", "cost above the least", rows, more_is_better=False, counts_wins=True
    )


def to_a_generation(machine: Machine, plan: Plan) -> Table:
    """Times a run of one generation, which has all the start-up in it."""
    machine = replace(machine, cores=machine.cores[:2])
    builds = cold_builds(machine, plan, "{generations: 1, converged: false}")
    rows: dict[str, Samples] = {file.stem: {name: [] for name in builds} for file in plan.formulas}
    for seed, file, name in product(range(1, plan.turns + 1), plan.formulas, builds):
        rows[file.stem][name].append(timed(partial(builds[name], file, seed))[0])
    return waits("To the first generation on the device", machine, rows)


def to_many_fits(machine: Machine, plan: Plan) -> Table:
    """Skerry misses unless every fit is as good as scipy's, to a millionth. scipy's time counts whatever it finds."""
    machine, compounds = replace(machine, device="cpu", cores=machine.cores[:2]), 200
    samples: Samples = {"Skerry": [], "scipy": []}
    with tempfile.TemporaryDirectory() as folder:
        file = batches.write_batch(Path(folder), compounds)
        for seed in range(1, plan.turns + 1):
            start = time.perf_counter()
            ours = batches.with_skerry(machine, file, seed)
            between = time.perf_counter()
            theirs = batches.with_scipy(machine, file, seed)
            samples["scipy"].append(time.perf_counter() - between)
            is_right = all(a <= b * (1 + 1e-6) for a, b in zip(ours, theirs, strict=True))
            samples["Skerry"].append(between - start if is_right else math.inf)
    return Table("From command to many small fits", "seconds", {f"{compounds} curves": samples}, more_is_better=False)


def to_a_law(machine: Machine, plan: Plan) -> Table:
    """One turn, since the laws are many. A law that is not recovered is a miss."""
    machine, rows = replace(machine, device="cpu", cores=machine.cores[:2]), {}
    contenders = {"Skerry": discoveries.with_skerry, "gplearn": discoveries.with_gplearn}
    for noisy, noise in {"": 0.0, ", 1% noise": 0.01}.items():
        for half, laws in {"": TUNED_ON, ", held back": HELD_BACK}.items():
            for name, law in laws.items():
                rows[name + half + noisy] = {
                    contender: [recover(machine, law, noise, plan.limit)] for contender, recover in contenders.items()
                }
    return Table("From a table to its law", "seconds", rows, more_is_better=False, counts_wins=True)


def over_islands(machine: Machine, plan: Plan) -> Table:
    def grid(islands: int, task: Task) -> Outcome:
        return replace(machine, device="cpu", cores=machine.cores[:islands]).run(task, f"--islands={islands}")

    rows = {}
    for islands in (n for n in (2, 4, 8) if n <= len(machine.cores)):
        trials = {"Skerry": rate(partial(grid, islands)), "one island": rate(partial(grid, 1))}
        rows[f"{islands} islands"] = take_turns(trials, Task(seconds=4), plan.turns)
    return Table("Islands, each on a core", "million evaluations a second", rows)


SUITES = {
    "core": on_a_core,
    "gpu": on_a_gpu,
    "target": to_a_target,
    "fits": to_a_fit,
    "batches": to_many_fits,
    "odes": to_a_calibration,
    "trajectories": trajectories,
    "fronts": to_a_hypervolume,
    "front-rates": front_rates,
    "simulators": at_equal_calls,
    "laws": to_a_law,
    "compile": to_a_generation,
    "islands": over_islands,
}
