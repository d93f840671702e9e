"""The answer of a run, and the exceptions that carry one."""

import csv
import dataclasses
import html
import json
import math
import os
import re
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

FORMAT = 1


@dataclasses.dataclass(frozen=True, repr=False)
class Result:
    """The fields of result.json. One that a run does not have is empty, and an objective NaN."""

    name: str = ""
    state: str = ""
    stop: str = ""
    error: str = ""
    seed: int | None = None
    objective: float = math.nan
    feasible: bool = False
    variables: dict[str, Any] = dataclasses.field(default_factory=dict)
    outputs: dict[str, float | None] = dataclasses.field(default_factory=dict)
    objectives: dict[str, float] = dataclasses.field(default_factory=dict)
    front: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    maximized: list[str] = dataclasses.field(default_factory=list)
    model: dict[str, Any] = dataclasses.field(default_factory=dict)
    discovery: dict[str, Any] = dataclasses.field(default_factory=dict)
    constraints: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    fit: dict[str, Any] = dataclasses.field(default_factory=dict)
    report: dict[str, Any] = dataclasses.field(default_factory=dict)
    estimate: dict[str, Any] = dataclasses.field(default_factory=dict)
    restarts: dict[str, int] = dataclasses.field(default_factory=dict)
    each: dict[str, Any] = dataclasses.field(default_factory=dict)
    runs: list["Result"] = dataclasses.field(default_factory=list)
    evaluations: int = 0
    seconds: float = 0.0
    islands: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)

    trials: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    """The rows of trials.csv, one for each call of a function or a program. An empty cell is None."""

    folder: Path | None = None
    """Where the run's files are, if they are on this machine."""

    json: dict[str, Any] = dataclasses.field(default_factory=dict)
    """All of result.json, as it stands."""

    @classmethod
    def _from_json(cls, fields: dict[str, Any], folder: Path | None = None) -> Self:
        if fields.get("format", FORMAT) != FORMAT:
            raise ValueError(f"the result has the format {fields['format']}, and this skerry reads {FORMAT}")
        names = {field.name for field in dataclasses.fields(cls)}
        known = {name: value for name, value in fields.items() if name in names and value is not None}
        known["objective"] = float(known.get("objective", math.nan))
        known["runs"] = [cls._from_json(run) for run in known.get("runs", [])]
        known["trials"] = _read_trials(folder / "trials.csv", _text_columns(fields)) if folder else []
        return cls(**known, folder=folder, json=fields)

    def __repr__(self) -> str:
        brief = reprlib.Repr()
        brief.maxlist, brief.maxdict, brief.maxstring = 10, 10, 200
        lines = [progress_line(self)]
        for values in (self.each, self.objectives, self.variables, self.outputs, self.model, self.report):
            lines += [f"  {name} = {brief.repr(value)}" for name, value in values.items()]
        lines += [f"  note: {note}" for note in self.notes]
        return "\n".join(lines)

    def _repr_html_(self) -> str | None:
        """Without allow-same-origin, the report's scripts cannot reach the notebook, its cookies or its kernel."""
        if self.folder is None or not (self.folder / "report.html").exists():
            return None
        page = html.escape((self.folder / "report.html").read_text("utf-8"))
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe title="Skerry report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class RunFailed(RuntimeError):
    """A run or a command has failed. `result` is the best so far, if there is one."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class Infeasible(RunFailed):
    """No point met the constraints with a finite objective. `result` has the one that came closest."""


def load(folder: str | os.PathLike[str]) -> Result:
    """Reads the result in a run's folder."""
    path = Path(folder).absolute()
    return Result._from_json(json.loads((path / "result.json").read_bytes()), path)


def progress_line(result: Result) -> str:
    reason = result.error or result.stop
    heading = f"{result.name}: {result.state}" + (f" ({reason})" if reason else "")
    if result.evaluations == 0:
        return heading
    if result.runs:
        best = f"{sum(run.feasible for run in result.runs)} of {len(result.runs)} runs with an answer"
    elif result.front:
        best = f"{len(result.front)} point(s) on the front"
    elif result.feasible:
        best = f"objective {result.objective:.7g}"
    else:
        best = "no feasible point"
    return f"{heading}, {best} after {result.evaluations:,} evaluations in {result.seconds:.1f} s"


def _read_trials(path: Path, texts: set[str]) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [
            {column: _read_cell(cell, column.partition("[")[0] in texts) for column, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def _text_columns(fields: dict[str, Any]) -> set[str]:
    """The variables, and the names under `each`, whose values are text even where they look like numbers."""
    points = [run.get(key) or {} for run in (fields, *fields.get("runs", [])) for key in ("variables", "each")]
    return {name for point in points for name, value in point.items() if _holds_text(value)}


def _holds_text(value: object) -> bool:
    if isinstance(value, Mapping):
        value = list(value.values())
    return any(map(_holds_text, value)) if isinstance(value, list) else isinstance(value, str)


def _read_cell(cell: str, is_text: bool) -> Any:
    if cell == "":
        return None
    cell = re.sub(r"^'(?=[-=+@])", "", cell)  # The apostrophe guards a spreadsheet.
    if is_text:
        return cell
    try:
        return json.loads(re.sub(r"\bInf\b", "Infinity", cell))
    except json.JSONDecodeError:
        return cell
