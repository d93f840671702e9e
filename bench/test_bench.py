"""The comparison is fair only if all solve the same problems, and count alike."""

import json
import math
import random
import re
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygmo

from bench import batches, budgets, discoveries, fronts
from bench.contenders import ROOT, Machine, physical_cores, run_file
from bench.dynamics import write_calibration, write_near_answer
from bench.files import write_fits
from bench.laws import HELD_BACK, TUNED_ON
from bench.peers import integrate_with_diffrax, with_jax, with_scipy
from bench.peers.calibrate_with_scipy import Calibration
from bench.report import markdown, plot
from bench.simulations import SIMULATIONS
from bench.suites import Table, wait
from bench.task import PROBLEMS, Task

MACHINE = Machine(ROOT / "bin", "cpu", physical_cores()[:1])


class Contenders(unittest.TestCase):
    def test_all_have_the_same_problems(self):
        x = np.array([0.3, -1.7, 2.2])
        for name, problem in PROBLEMS.items():
            theirs = pygmo.problem(getattr(pygmo, name)(3))
            cost = theirs.fitness(x)[0]
            self.assertEqual([bounds[0] for bounds in theirs.get_bounds()], [problem.lower, problem.upper])
            self.assertAlmostEqual(with_scipy.OBJECTIVES[name](x[:, None])[0], cost)
            with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
                json.dump(run_file(Task(problem=name, genes=3)), file)
                file.flush()
                printed = MACHINE.output_of(MACHINE.programs / "coordinator", "check", file.name, "x=0.3,-1.7,2.2")
            self.assertAlmostEqual(float(printed.split()[-1]), cost)
        self.assertAlmostEqual(float(with_jax.scored(x)[1]), with_scipy.OBJECTIVES["rastrigin"](x), places=4)

    def test_all_count_whole_generations_and_get_somewhere(self):
        task = Task(genes=3, demes=2, size=37, seconds=0.3)
        for outcome in [MACHINE.island(task), *(MACHINE.peer(name, task) for name in ("pygmo", "scipy", "jax"))]:
            self.assertEqual(outcome.evaluations % task.size, 0)
            self.assertLess(outcome.best, 20)

    def test_a_missed_target_takes_for_ever(self):
        task = Task(problem="rosenbrock", genes=2, target=1e-6, seconds=60)
        for contender in MACHINE.run, lambda t: MACHINE.peer("pygmo", t), lambda t: MACHINE.peer("scipy", t):
            self.assertLess(wait(contender)(task), math.inf)
            self.assertEqual(wait(contender)(replace(task, target=-1, seconds=0.1)), math.inf)

    def test_all_fit_the_same_rows(self):
        with tempfile.TemporaryDirectory() as folder:
            file = write_fits(Path(folder))[0]
            self.assertAlmostEqual(MACHINE.fit_with_scipy(file, 1) / MACHINE.solve(file).best, 1, places=4)

    def test_all_fit_the_same_curves(self):
        with tempfile.TemporaryDirectory() as folder:
            file = batches.write_batch(Path(folder), 2)
            ours, theirs = batches.with_skerry(MACHINE, file, 1), batches.with_scipy(MACHINE, file, 1)
            np.testing.assert_allclose(ours, theirs, rtol=1e-4)

    def objective_at(self, file, point):
        values = (f"{name}={value}" for name, value in point.items())
        return float(MACHINE.output_of(MACHINE.programs / "coordinator", "check", file, *values).split()[-1])

    def test_all_integrate_the_same_equations(self):
        with tempfile.TemporaryDirectory() as folder:
            file, point = write_calibration(Path(folder), "doses"), {"ka": 0.5, "volume": 20, "ke": 0.3}
            theirs = Calibration.read(file).squares(np.log(list(point.values())))
            self.assertAlmostEqual(theirs / self.objective_at(file, point), 1, places=4)
            self.assertEqual(MACHINE.calibrate_with_scipy(file, 1, limit=0), math.inf)

            file, point = write_near_answer(Path(folder), "cracking", "float64"), {"k1": 3.0, "k2": 1.0}
            theirs = integrate_with_diffrax.scorer(file, "Tsit5")(np.array([list(point.values())]))[0]
            self.assertAlmostEqual(float(theirs) / self.objective_at(file, point), 1, places=4)

    def test_all_have_the_same_fronts(self):
        for problem in fronts.PROBLEMS.values():
            theirs, variables = fronts.with_pymoo(MACHINE, problem, 1, evaluations=1000)
            with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
                json.dump(fronts.run_file(problem), file)
                file.flush()
                point = (f"x{i}={x}" for i, x in enumerate(variables))
                printed = MACHINE.output_of(MACHINE.programs / "coordinator", "check", file.name, *point)
            ours = [float(x) for x in re.findall(r"^f\d +(\S+)$", printed, re.MULTILINE)]
            np.testing.assert_allclose(ours, theirs.front[0], atol=1e-9, rtol=1e-6)
        self.assertLess(fronts.seconds_to(MACHINE, problem, 1, fronts.hypervolume(problem, theirs.front)), math.inf)

    def test_the_command_prints_a_table(self):
        whole = replace(MACHINE, cores=physical_cores())
        printed = whole.output_of(sys.executable, "-m", "bench", "--only=islands", "--turns=1")
        self.assertRegex(printed, r"pygmo 2\.19(.|\n)*## Islands")


class Simulators(unittest.TestCase):
    def test_no_point_is_better_than_the_stated_best(self):
        draws = random.Random(1)
        for simulation in SIMULATIONS.values():
            best = dict(zip(simulation.variables, simulation.best, strict=True))
            self.assertEqual(budgets.shortfall(simulation, best), budgets.SOLVED)
            ledger = budgets.Ledger(simulation._replace(calls=300, noise=0), 1)
            for _ in range(150):
                ledger.cost([draws.random() for _ in best])
                ledger.ask({n: x * draws.uniform(0.99, 1.01) if type(x) is float else x for n, x in best.items()})
            self.assertGreater(ledger.least, 0)

    def test_all_get_the_same_number_of_calls(self):
        for name in "1 constraint", "mixed", "failing", "noisy":
            simulation = SIMULATIONS[name]._replace(calls=24)
            with patch.dict(SIMULATIONS, {name: simulation}):
                choices = [budgets.with_peer(peer, name, 1) for peer in budgets.PEERS]
                choices.append(budgets.with_skerry(MACHINE, name, 1))
            for choice in choices:
                self.assertEqual(choice.calls, 24, name)
                self.assertLess(budgets.shortfall(simulation, choice.point), math.inf, name)

    def test_a_peer_pays_for_a_repeat_only_under_noise(self):
        for name, calls in ("1 constraint", 1), ("noisy", 2):
            ledger = budgets.Ledger(SIMULATIONS[name], 1)
            middle = [0.5] * len(SIMULATIONS[name].variables)
            ledger.cost(middle), ledger.constraints(middle)
            self.assertEqual(ledger.calls, calls)


class Laws(unittest.TestCase):
    def test_only_a_factor_or_an_offset_is_forgiven(self):
        for name, law in (TUNED_ON | HELD_BACK).items():
            exact = f"t1 = {law.formula}"
            self.assertTrue(law.is_recovered([exact, "out = 1.01*t1"]), name)
            self.assertTrue(law.is_recovered([exact, "out = t1 + 2"]), name)
            self.assertFalse(law.is_recovered([exact, "out = t1*(1 + 1e-4*sin(t1/t1[0]))"]), name)

    def test_a_model_of_skerrys_is_judged(self):
        self.assertLess(discoveries.with_skerry(MACHINE, TUNED_ON["II.3.24"], 0, 600), math.inf)

    def test_a_model_of_gplearns_is_judged_with_its_functions(self):
        law, functions = TUNED_ON["I.44.4"], discoveries.GPLEARN_FUNCTIONS
        self.assertTrue(law.is_recovered(["mul(mul(n, kb), mul(T, log(div(sub(V2, add(V2, V2)), V1))))"], functions))
        self.assertFalse(law.is_recovered(["mul(mul(n, kb), mul(T, sqrt(div(V2, V1))))"], functions))


class Report(unittest.TestCase):
    def test_leads_are_taken_turn_by_turn(self):
        rows = {"easy": {"Skerry": [1, 2, 4], "peer": [3, 2, math.inf]}, "hard": {"Skerry": [5], "peer": [math.inf]}}
        table = Table("Waits", "seconds", rows, more_is_better=False)
        self.assertEqual(
            markdown(table).splitlines()[-2:],
            ["| easy | 2 | 2.5, missed 1 of 3 (**2×**, 1 to 3) |", "| hard | 5 | missed |"],
        )
        self.assertIn("| Skerry is ahead, level, behind |  | 2, 0, 0 |", markdown(replace(table, counts_wins=True)))
        with tempfile.TemporaryDirectory() as folder:
            plot([table], Path(folder, "plot.svg"))
            self.assertIn(">easy<", Path(folder, "plot.svg").read_text())
