import itertools
import os
import socket
import stat
import threading
from pathlib import Path

import numpy as np
import pytest

import skerry
from skerry._bridge import private_socket

X = {"x": (-5, 5)}


def test_a_closure_is_called_in_this_thread_and_may_print():
    calls = []

    def cost(x):
        print(123)
        calls.append((x, threading.current_thread()))
        return np.float64(x - 1) ** 2

    result = skerry.minimize(cost, X, stop={"evaluations": 30}, seed=1)
    assert result.variables["x"] == pytest.approx(1, abs=0.01)
    assert result.objective == (result.variables["x"] - 1) ** 2
    assert [(trial["x"], threading.main_thread()) for trial in result.trials] == calls
    assert result.evaluations == len(calls) == 30


def test_variables_have_their_python_types():
    variables = {
        "real": (2, 2),
        "array": {"min": 1, "max": 1, "count": 2},
        "whole": {"min": 1, "max": 3, "type": "integer"},
        "size": {"choices": [16, 32]},
        "text": {"choices": ["1", "2"]},
        "even": range(4, 0, -2),
    }
    points = []
    keys = {"stop": {"evaluations": 12}, "seed": 1}
    result = skerry.maximize(lambda point: points.append(point) or point["size"], variables, **keys)
    for point in [*points, result.variables]:
        assert [type(value) for value in point.values()] == [float, list, int, int, str, int]
        assert point["even"] in (2, 4)
        assert repr(point["array"]) == "[1.0, 1.0]"
    assert result.objective == 32
    assert {trial["text"] for trial in result.trials} == {"1", "2"}


def test_a_list_of_bounds_gives_the_function_a_vector():
    result = skerry.minimize(lambda x: (x**2).sum(keepdims=True), [(1, 2), (-4, -3)], stop={"evaluations": 15}, seed=1)
    assert result.variables == pytest.approx({"x0": 1, "x1": -3})
    assert result.objective == pytest.approx(10)


def test_a_parameter_may_be_the_micro_sign():
    assert skerry.minimize(lambda µ: µ, {"\N{MICRO SIGN}": range(3, 5)}).objective == 3


def test_text_stays_text_in_the_trials_of_each():
    result = skerry.minimize(lambda grade: int(grade), {"grade": {"choices": ["1", "2"]}}, each={"seed": [1, 2]})
    assert {(trial["seed"], trial["grade"]) for trial in result.trials} == set(itertools.product([1, 2], "12"))


def test_the_runs_of_each_keep_the_types_of_their_variables():
    result = skerry.minimize(lambda x: x, {"x": {"choices": [1.0, 2.0]}}, each={"seed": [1, 2]})
    assert [repr(run.variables["x"]) for run in result.runs] == ["1.0", "1.0"]


def test_a_table_serves_the_formulas_beside_a_function():
    keys = {"outputs": ["u"], "objective": "abs(u - mean(y))", "data": {"y": [1, 3]}}
    assert skerry.minimize(lambda x: {"u": x}, {"x": range(4)}, **keys).variables == {"x": 2}


def test_constraints_hold():
    result = skerry.minimize(
        lambda x: {"cost": x * x, "constraints": np.array([2 - x])}, X, stop={"evaluations": 30}, seed=1
    )
    assert 2 <= result.variables["x"] < 2.1


def test_no_feasible_point_raises_with_the_closest():
    with pytest.raises(skerry.Infeasible) as raised:
        skerry.minimize(lambda x: {"cost": x, "constraints": [9 - x]}, X, stop={"evaluations": 15}, seed=1)
    assert not raised.value.result.feasible
    assert raised.value.result.variables["x"] > 3


def test_named_outputs_serve_formulas_and_fronts():
    def beam(x):
        return {"mass": x, "sag": (5 - x) ** 2, "remark": object()}

    keys = {"outputs": ["mass", "sag"], "stop": {"evaluations": 30}, "seed": 1}
    lightest = skerry.minimize(beam, X, subject_to=["sag <= 4"], **keys)
    assert lightest.outputs["mass"] == lightest.objective == pytest.approx(3, abs=0.01)
    front = skerry.minimize(beam, X, objectives={"m": {"minimize": "mass"}, "s": {"minimize": "sag"}}, **keys).front
    assert len(front) > 10
    for point in front:
        x = point["variables"]["x"]
        assert point["objectives"] == {"m": x, "s": (5 - x) ** 2}


def test_workers_call_at_the_same_time():
    all_three, calls = threading.Barrier(3, timeout=30), itertools.count()

    def cost(x):
        if next(calls) < 3:
            all_three.wait()
        return x

    trials = skerry.minimize(cost, X, workers=3, stop={"evaluations": 20}).trials
    assert [trial["objective"] for trial in trials] == [trial["x"] for trial in trials]


def test_an_exception_costs_one_point_and_shows_its_traceback_once(capsys):
    calls = itertools.count()

    def cost(x):
        if next(calls) in (3, 7):
            raise ArithmeticError("the mesh folded")
        return x * x

    failed = [trial for trial in skerry.minimize(cost, X, stop={"evaluations": 20}, seed=1).trials if trial["failure"]]
    assert len(failed) == 2
    assert "ArithmeticError: the mesh folded" in failed[0]["failure"]
    shown = capsys.readouterr().err
    assert shown.count('raise ArithmeticError("the mesh folded")') == 1
    assert f"skerry called the function with (x={float(failed[0]['x'])})" in shown
    assert "_bridge.py" not in shown


@pytest.mark.parametrize("budget", [5, 50])
def test_a_function_that_never_works_is_the_cause_of_the_failure(budget):
    with pytest.raises(skerry.RunFailed, match=r"^all \d+ calls .* TypeError: the function must return a") as raised:
        skerry.minimize(lambda x: None, X, stop={"evaluations": budget})
    assert not isinstance(raised.value, skerry.Infeasible)
    assert isinstance(raised.value.__cause__, TypeError)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.complex128(1 + 1j), "must return a number"),
        ({"cost": 1, "constraints": [np.float64(1) > 2]}, "not True or False"),
        ({"loss": 1}, "cost"),
    ],
)
def test_an_answer_that_would_be_misread_fails(answer, message):
    with pytest.raises(skerry.RunFailed, match=message):
        skerry.minimize(lambda state: answer, {"state": (0, 1)}, stop={"evaluations": 4})


def test_a_function_of_other_variables_is_refused():
    with pytest.raises(ValueError, match="must take x by name"):
        skerry.minimize(lambda a, b: a + b, X)


def test_a_run_resumes_only_with_the_same_function():
    def cost(x):
        return (x - centre) ** 2

    centre = 1
    first = skerry.minimize(cost, X, out="kept", stop={"evaluations": 10}, seed=1)
    second = skerry.minimize(cost, X, out="kept", stop={"evaluations": 20})
    assert (second.trials[:10], len(second.trials)) == (first.trials, 20)
    with pytest.raises(ValueError, match="has changed"):
        skerry.minimize(lambda x: x, X, out="kept", stop={"evaluations": 20})
    centre = 2
    with pytest.raises(ValueError, match="has changed"):
        skerry.minimize(cost, X, out="kept", stop={"evaluations": 30})


def test_the_bridge_is_private_and_off_the_network():
    with private_socket() as listener:
        folder = Path(listener.getsockname()).parent
        assert listener.family == socket.AF_UNIX
        assert (stat.S_IMODE(folder.stat().st_mode), folder.stat().st_uid) == (0o700, os.getuid())
    assert not folder.exists()
