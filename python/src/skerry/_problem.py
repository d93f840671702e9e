"""Turns a run file or a dict, and keys that override it, into arguments for the coordinator."""

import datetime
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ._programs import scratch_folder
from ._table import EXACT, NOT_FOR_TABLES, Table, is_table

Source = str | os.PathLike[str] | Mapping[str, Any]
"""The path of a run file, or a dict of the same keys."""

LONGEST_ARGUMENT = 128 * 1024  # bytes, on Linux


class Problem:
    """Paths that come from Python are relative to the working directory."""

    def __init__(self, source: Source, overrides: Mapping[str, Any]) -> None:
        base = source if isinstance(source, Mapping) else {}
        self._file = None if isinstance(source, Mapping) else Path(source)
        self._drops_data = "data" in overrides and overrides["data"] is None
        data = _data_keys(None if self._drops_data else base.get("data"))
        replacement = _data_keys(overrides.get("data"))
        if not replacement.keys().isdisjoint({"file", "table"}):
            data.pop("table", None)
        data |= replacement
        table = data.pop("table", None)
        keys = {**base, **overrides, "data": data}
        if isinstance(keys.get("variables"), Mapping):
            keys["variables"] = plain_variables(keys["variables"])
        self._keys = _plain(keys)
        self._data = self._keys.pop("data")
        _anchor_paths(self._keys, self._data)
        self.name = str(self._keys.get("name") or (self._file.stem if self._file else "problem"))
        self.files: dict[str, bytes] = {}
        """What the run needs beside it. A table is named by its content, so it never replaces another."""
        if table is not None:
            csv = self._convert(table)
            self.files[f"data-{hashlib.sha256(csv).hexdigest()[:12]}.csv"] = csv

    def _convert(self, source: Any) -> bytes:
        if not is_table(source):
            raise ValueError("data.table must be a DataFrame or a dict of columns")
        text = self._file_text()
        renames_unseen = "columns" not in self._data and re.search(r"\bcolumns\b", text)
        text += _words({**self._keys, "data": self._data})
        table = Table(source, text)
        self._data = {**EXACT, **self._data, **dict.fromkeys(NOT_FOR_TABLES)}
        for column, labels in table.labels.items():
            if renames_unseen or re.search(r"\bdiscover\b", text):
                raise ValueError(
                    f"the column {column!r} has a label, such as 'NA' or ' a', that cannot be kept as it is "
                    "under discover, or beside data.columns in a run file; rename the label"
                )
            renamed = [name for name, header in self._data.get("columns", {}).items() if header == column]
            for name in table.names_of(column) + renamed:
                listed = self._data.setdefault("labels", {}).get(name, [])
                self._data["labels"][name] = list(dict.fromkeys([*listed, *labels]))
        return table.csv()

    def _file_text(self) -> str:
        try:
            return self._file.read_text("utf-8", errors="replace").replace("\0", "") if self._file else ""
        except OSError as error:
            raise ValueError(f"{self._file}: {error.strerror}") from None

    @contextmanager
    def arguments(self, folder: Path) -> Iterator[list[str]]:
        """The run file and its overrides, once the files are in the folder."""
        data = dict(self._data)
        with ExitStack() as stack:
            for table in self.files:
                data["file"] = str(folder / table)
                stack.enter_context(_reworded(re.escape(data["file"]) + r":(\d+)", r"line \1 of the table"))
            if self._file is not None:
                overrides = self._keys | {f"data.{key}": value for key, value in data.items()}
                if self._drops_data:
                    overrides["data"] = None
                yield [os.path.abspath(self._file), *(_set_flag(key, value) for key, value in overrides.items())]
                return
            keys = self._keys | {"data": {key: value for key, value in data.items() if value is not None} or None}
            lines = [f"{_yaml(key)}: {_yaml(value)}\n" for key, value in keys.items() if value is not None]
            path = stack.enter_context(scratch_folder()) / "problem"
            path.write_text("".join(lines), "utf-8")
            stack.enter_context(_reworded(re.escape(str(path)) + r"(:\d+)*: ", ""))
            yield [str(path)]


def _set_flag(key: str, value: Any) -> str:
    flag = f"--set={key}={_yaml(value)}"
    if len(flag.encode()) >= LONGEST_ARGUMENT:
        raise ValueError(f"{key} is too long to override a run file, at over 128 KiB; give the problem as a dict")
    return flag


@contextmanager
def _reworded(pattern: str, replacement: str) -> Iterator[None]:
    """Keeps a refusal from naming a file that the user has never seen, and that is gone."""
    try:
        yield
    except ValueError as error:
        if re.search(pattern, str(error)):
            error.args = (re.sub(pattern, replacement, str(error)),)
        raise


def _data_keys(data: Any) -> dict[str, Any]:
    if data is None:
        return {}
    if is_table(data):
        return {"table": data}
    if isinstance(data, str | os.PathLike):
        return {"file": data}
    if not isinstance(data, Mapping):
        raise ValueError(f"data must be a path, a DataFrame or a dict of columns, not a {type(data).__name__}")
    return {"table" if key == "file" and is_table(value) else key: value for key, value in data.items()}


def plain_variables(variables: Mapping[str, Any]) -> dict[str, Any]:
    """A range stands for its members. As a list, range(2) would be the bounds of a real number."""
    return {
        str(name): _plain(_members(variable) if isinstance(variable, range) else variable)
        for name, variable in variables.items()
    }


def _members(numbers: range) -> dict[str, Any]:
    if not numbers:
        raise ValueError(f"a variable's {numbers} is empty")
    least, most = sorted((numbers[0], numbers[-1]))
    return {"min": least, "max": most, "step": abs(numbers.step)}


def _plain(value: Any) -> Any:
    """A copy that has only JSON's types."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if hasattr(value, "to_numpy"):  # Iterating over a DataFrame would give its header.
        return _plain(value.to_numpy())
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, Set | bytes):
        return [_plain(item) for item in value]
    if isinstance(value, type):
        raise ValueError(f'a problem cannot hold the class {value.__name__}; a type is "real", "integer" or the like')
    advice = "; a function goes to skerry.minimize, which runs on this machine" if callable(value) else ""
    raise ValueError(f"a problem cannot hold a {type(value).__name__}{advice}")


def _anchor_paths(keys: dict[str, Any], data: dict[str, Any]) -> None:
    places: list[tuple[Any, str]] = [(keys, "start_from"), (data, "file")]
    if isinstance(keys.get("let"), dict):
        places += [(entry, "file") for entry in keys["let"].values()]
    for objective in map(keys.get, ("minimize", "maximize", "simulate")):
        if isinstance(objective, dict) and "command" in objective:
            objective.setdefault("folder", ".")
        places += [(objective, "opencl"), (objective, "folder")]
    for holder, key in places:
        if isinstance(holder, dict) and isinstance(holder.get(key), str):
            holder[key] = os.path.abspath(holder[key])


def _words(value: Any) -> str:
    """All keys and texts, with no escapes."""
    if isinstance(value, dict):
        value = list(value.items())
    return "".join(map(_words, value)) if isinstance(value, list | tuple) else f" {value}"


def _yaml(value: Any) -> str:
    """JSON on one line. Letters stay as they are, for the sake of the messages that quote them."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
