"""Writes a DataFrame, or a dict of columns, as a file that Skerry reads back exactly."""

import datetime
import decimal
import math
import numbers
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Set
from typing import Any

# Skerry's reader makes guesses about files that people typed. These keys of `data` turn them off.
# Text is always quoted, so that no row passes for a remark.
EXACT = {"plain": True, "decimal": ".", "totals": "keep", "case": "sensitive"}
NOT_FOR_TABLES = ("sheet", "encoding", "header", "dates")


def is_table(value: object) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and all(_is_column(column) for column in value.values())
    return hasattr(value, "columns")


def _is_column(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set) and not is_table(value)


class Table:
    """The cells of the columns that a problem may use. The others keep only their names, for Skerry's hints."""

    def __init__(self, table: Any, problem_text: str) -> None:
        self._words = set(re.findall(r"\w+", problem_text))
        self._letters = _letters(problem_text)
        uses_any = not self._words.isdisjoint({"discover", "opencl"})
        self._header: list[str] = []
        self._columns: dict[int, list[str]] = {}
        self.labels: dict[str, list[str]] = {}
        """Of each column with a label that Skerry would respell or take for missing, unless it is told."""

        for place, (name, values) in enumerate(_columns_of(table)):
            self._header.append(name)
            is_named = self._is_named(name)
            if is_named or uses_any:
                cells = [_cell(name, value) for value in values]
                self._columns[place] = _written(cells)
                if is_named:
                    self._check_labels(name, cells)
        lengths = {self._header[place]: len(cells) for place, cells in self._columns.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"the columns of the data differ in length: {lengths}")

    def csv(self) -> bytes:
        rows = max(map(len, self._columns.values()), default=0)
        blank = [""] * rows
        columns = [self._columns.get(place, blank) for place in range(len(self._header))]
        lines = [",".join(map(_quoted, self._header)), *map(",".join, zip(*columns, strict=True)), ""]
        return "\n".join(lines).encode()

    def names_of(self, column: str) -> list[str]:
        """The words of the problem that Skerry matches with a column."""
        return sorted(word for word in self._words if _loosely(word) == _loosely(column))

    def _is_named(self, column: str) -> bool:
        return bool(self.names_of(column)) if column.isidentifier() else _letters(column) in self._letters

    def _check_labels(self, column: str, cells: list[float | str | None]) -> None:
        labels = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
        by_key: dict[str, str] = {}
        for label in labels:
            other = by_key.setdefault(_label_key(label), label)
            if other != label:
                raise ValueError(f"the column {column!r} has {other!a} and {label!a}, which Skerry takes for one label")
        if any(key != label or key.lower() in ("na", "n/a", "nan") for key, label in by_key.items()):
            self.labels[column] = labels


def _columns_of(table: Any) -> list[tuple[str, Iterable[Any]]]:
    if not hasattr(table, "items"):
        return [(str(name), table[name]) for name in table.columns]
    columns = list(table.items())
    indexes = [values.index for _, values in columns if hasattr(values, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError("the Series in the data have different indexes; pandas.DataFrame(data) would align them")
    for name in getattr(getattr(table, "index", None), "names", []):
        if name is not None and name not in table.columns:
            columns.append((name, table.index.get_level_values(name)))
    return [(str(name), values) for name, values in columns]


def _cell(column: str, value: Any) -> float | str | None:
    """A number, a text, or None for a missing value."""
    if isinstance(value, float):
        if math.isinf(value):
            raise ValueError(f"the column {column!r} has an infinite value; a missing one is NaN or None")
        return None if math.isnan(value) else float(value)
    if isinstance(value, bytes):  # as HDF5 and NumPy's "S" hold text
        value = value.decode()
    if isinstance(value, str):
        return value if value.strip() else None
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if isinstance(value, datetime.timedelta) or kind == "m":
        raise ValueError(f"the column {column!r} has durations; divide it by a unit, such as timedelta(hours=1)")
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat() if value == value else None  # pandas' NaT is unequal to itself.
    if kind == "M":
        return str(value) if value == value else None
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | decimal.Decimal):
        return _cell(column, float(value))
    if kind in ("b", "f"):  # NumPy's booleans, and its masked values, which become None.
        value = value.tolist()
        if not isinstance(value, list):
            return _cell(column, value)
    if _is_column(value):
        raise ValueError(f"the column {column!r} has several values in one row")
    return str(value)


def _written(cells: list[float | str | None]) -> list[str]:
    # A wholly empty line would not be counted among the rows that were left out. But among texts, NaN may be a label.
    missing = "" if any(isinstance(cell, str) for cell in cells) else "NaN"
    return [missing if cell is None else _quoted(cell) if isinstance(cell, str) else repr(cell) for cell in cells]


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace('"', '""') + '"'


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).lower()


def _letters(text: str) -> str:
    return re.sub(r"\W", "", _loosely(text))


def _label_key(label: str) -> str:
    """Is the same for two spellings that Skerry takes for one label, as LabelKey in internal/table is."""
    visible = "".join(c for c in unicodedata.normalize("NFKC", label) if unicodedata.category(c) != "Cf")
    key = re.sub(r"^'(?=[-=+@])", "", " ".join(visible.split()))
    if re.fullmatch(r"-?\d([.,]\d{1,14})?[eE][+-]\d\d?", key):
        return format(decimal.Decimal(key.replace(",", ".")).normalize(), "f")
    return re.sub(r"^(-?\d+)\.00?$", r"\1", re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", key))
