"""Optimises a Python function, which Skerry sees as a program."""

import dataclasses
import hashlib
import importlib
import inspect
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType
from typing import Any

from . import _relay
from ._bridge import Bridge, Evaluate, private_socket
from ._local import Folder, run_folder, solve
from ._problem import Problem, plain_variables
from ._progress import Display, Progress
from ._result import Result, RunFailed

Variables = Mapping[str, Any] | Iterable[Sequence[float]]
"""As in a run file, or a list of bounds as SciPy takes it."""

# Skerry refuses to resume if a file that the command names has changed.
CODE_FILE = "function.sha256"

# A call in this process cannot be cut short, so it gets all the time that it takes.
NO_TIMEOUT = "8760h"


def minimize(
    function: Callable[..., Any],
    variables: Variables,
    *,
    outputs: Sequence[str] | None = None,
    objective: str | None = None,
    workers: int = 1,
    out: Folder | None = None,
    device: str | int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Result:
    """Finds the variables at which a function is least. Further keywords are keys of a run file, such as `stop`.

    The function takes the variables by name, or one dict of them. Given a list of bounds in place of a dict,
    it takes one NumPy vector, whose elements the result calls x0, x1 and so on. It returns a number, or
    `{"cost": 1.5, "constraints": [-0.2]}`, where zero or less is satisfied. With `outputs` it returns a dict
    of those, for use in `objective` (by default the first), `objectives`, `subject_to` and `report`.

    One worker calls it in this thread, and several in threads of their own. An exception costs only that point.
    The other arguments, and what is raised, are as for `run`.
    """
    return _optimize("minimize", function, variables, outputs, objective, workers, out, device, progress, keys)


def maximize(
    function: Callable[..., Any],
    variables: Variables,
    *,
    outputs: Sequence[str] | None = None,
    objective: str | None = None,
    workers: int = 1,
    out: Folder | None = None,
    device: str | int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Result:
    """As `minimize`, but finds where the function is greatest."""
    return _optimize("maximize", function, variables, outputs, objective, workers, out, device, progress, keys)


def _optimize(
    sense: str,
    function: Callable[..., Any],
    variables: Variables,
    outputs: Sequence[str] | None,
    objective: str | None,
    workers: int,
    out: Folder | None,
    device: str | int | None,
    progress: Progress,
    keys: dict[str, Any],
) -> Result:
    if not callable(function):
        raise TypeError(f"{function!r:.100} is no function; a formula or a run file goes to skerry.run")
    for key in keys.keys() & {"minimize", "maximize", "simulate", "fit", "discover"}:
        raise ValueError(f"{key} cannot stand beside a function; give outputs, and a formula of them as objective")
    if isinstance(variables, Mapping):
        declared, call = _Variables(variables), _caller(function, list(map(str, variables)))
    elif isinstance(variables, Iterable) and not isinstance(variables, str):
        declared, call = _Variables({f"x{i}": pair for i, pair in enumerate(variables)}), _vector_caller(function)
    else:
        raise TypeError('variables must be a dict, such as {"x": (-5, 5)}, or a list of bounds, such as [(-5, 5)]')
    keys = {"name": getattr(function, "__name__", "function").strip("<>"), **keys}
    with private_socket() as listener, run_folder(out, keys["name"], {CODE_FILE: _checksum(function)}) as folder:
        command = [sys.executable, "-I", "-S", _relay.__file__, CODE_FILE]
        program = {"command": command, "workers": workers, "timeout": NO_TIMEOUT, "folder": folder}
        problem = Problem({"variables": declared.for_skerry(), **_goal(sense, program, outputs, objective, keys)}, keys)
        bridge = Bridge(listener, lambda point: call(declared.typed(point)), threaded=workers != 1)
        environment = {_relay.SOCKET_VARIABLE: listener.getsockname()}
        try:
            with run_folder(folder, problem.name, problem.files):  # A table is known only now.
                flags = {"islands": 1, "device": device}
                result = solve(problem, folder, flags, Display(progress), environment, bridge.serve)
        except RunFailed as failure:
            bridge.join()
            raise _explained(failure) from bridge.last_error
        bridge.join()
    return declared.typed_result(result)


def _explained(failure: RunFailed) -> RunFailed:
    """If every call failed, that is the news, and not the lack of a feasible point or the relay's exit code."""
    trials = failure.result.trials if failure.result else []
    reasons = [_own_cell(trial, "failure") for trial in trials if _own_cell(trial, "state") != "lost"]
    if not reasons or None in reasons:
        return failure
    reason = reasons[-1].rpartition("its standard error: ")[2]
    return RunFailed(f"all {len(reasons)} calls of the function failed; the last: {reason}", failure.result)


def _own_cell(trial: dict[str, Any], column: str) -> Any:
    """Skerry's column gives way to a variable of its name."""
    return trial[column + "_" if column + "_" in trial else column]


def _goal(
    sense: str, program: dict[str, Any], outputs: Sequence[str] | None, objective: str | None, keys: dict[str, Any]
) -> dict[str, Any]:
    if outputs is None:
        if objective is not None or "objectives" in keys:
            raise ValueError("objective and objectives are formulas of the function's outputs; name those in outputs")
        return {sense: program}
    if isinstance(outputs, str) or len(outputs) == 0:
        raise ValueError('outputs must be a list of names, such as ["mass", "stress"]')
    default = None if "objectives" in keys else outputs[0]
    return {"simulate": program | {"outputs": outputs}, sense: objective or default}


def _caller(function: Callable[..., Any], names: list[str]) -> Evaluate:
    """Passes the variables by name if the function takes them so, and otherwise as one dict."""
    signature = inspect.signature(function)
    # Python respells a parameter such as µ, the micro sign, with the Greek letter.
    keywords = {name: unicodedata.normalize("NFKC", name) for name in names}
    try:
        signature.bind(**dict.fromkeys(keywords.values()))
    except TypeError as mismatch:
        try:
            signature.bind({})
        except TypeError:
            raise ValueError(f"the function must take {', '.join(names)} by name, or one dict: {mismatch}") from None
        return lambda point: _call(function, point)
    return lambda point: _call(function, **{keywords[name]: value for name, value in point.items()})


def _vector_caller(function: Callable[..., Any]) -> Evaluate:
    numpy = importlib.import_module("numpy")
    return lambda point: _call(function, numpy.array(list(point.values())))


def _call(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """An exception says what the function was given, since it may have expected another form."""
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        given = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
        error.add_note(f"skerry called the function with ({', '.join(given):.300})")
        raise


class _Variables:
    """Keeps the Python types of the variables, which JSON loses: it writes the real number 5.0 as 5."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self._variables = plain_variables(variables)
        self._types = {name: _type_of(variable) for name, variable in self._variables.items()}

    def for_skerry(self) -> dict[str, Any]:
        """Skerry would take choices such as "1" and "e" for numbers."""
        return {
            name: {"type": "text", **variable} if self._types[name] is str else variable
            for name, variable in self._variables.items()
        }

    def typed(self, point: dict[str, Any]) -> dict[str, Any]:
        return {name: _convert(value, self._types.get(name, float)) for name, value in point.items()}

    def typed_result(self, result: Result) -> Result:
        front = [point | {"variables": self.typed(point["variables"])} for point in result.front]
        runs = list(map(self.typed_result, result.runs))
        return dataclasses.replace(result, variables=self.typed(result.variables), front=front, runs=runs)


def _type_of(variable: Any) -> type:
    if not isinstance(variable, Mapping):
        return float
    if "type" in variable:
        return {"real": float, "text": str}.get(str(variable["type"]).lower(), int)
    given = variable.get("choices", [variable.get("min"), variable.get("step")])
    given = given if isinstance(given, list) else [given]
    if "choices" in variable and all(isinstance(value, str) for value in given):
        return str
    return int if all(isinstance(value, int) for value in given) else float


def _convert(value: Any, kind: type) -> Any:
    if isinstance(value, dict):
        return {label: _convert(item, kind) for label, item in value.items()}
    if isinstance(value, list):
        return [_convert(item, kind) for item in value]
    return value if isinstance(value, str) else kind(value)


def _checksum(function: Callable[..., Any]) -> bytes:
    """Changes with the function's own code, but not with its comments, its place or what it refers to."""
    code = getattr(inspect.unwrap(function), "__code__", type(function).__qualname__)
    return hashlib.sha256(_describe(code).encode()).hexdigest().encode() + b"\n"


def _describe(constant: object) -> str:
    if isinstance(constant, CodeType):
        return repr((constant.co_code, constant.co_names, [_describe(inner) for inner in constant.co_consts]))
    if isinstance(constant, frozenset):  # Its order differs from one process to the next.
        return repr(sorted(map(_describe, constant)))
    return repr(constant)
