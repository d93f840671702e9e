"""Shows how a run is going."""

import shutil
import sys
import time
from collections.abc import Callable
from typing import Any

from ._result import Result, progress_line

Progress = bool | Callable[[Result], object] | None
"""Whether to show progress, or a function to give it to. None shows it in a terminal or a notebook."""

# Seconds between updates: of a live line or a callback, and of a log.
INTERVAL = 0.5
LOG_INTERVAL = 10


class Display:
    """Keeps one line up to date."""

    def __init__(self, progress: Progress) -> None:
        self._callback = progress if callable(progress) else None
        self._in_notebook = _in_notebook()
        self._in_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_on = (self._in_notebook or self._in_terminal) if progress is None else bool(progress)
        self._interval = INTERVAL if self._callback or self._in_notebook or self._in_terminal else LOG_INTERVAL
        self._due = time.monotonic() + self._interval
        self._cell: Any = None
        self._has_line = False

    def update(self, fetch: Callable[[], Result | None]) -> None:
        """Shows the result so far, if it is time to."""
        if not self._is_on or time.monotonic() < self._due:
            return
        result = fetch()
        if result is not None and self._callback is not None:
            self._callback(result)
        elif result is not None:
            self._show(progress_line(result))
        self._due = time.monotonic() + self._interval

    def finish(self, result: Result) -> None:
        """Leaves the last line and the notes, which may say that rows were left out or that calls failed."""
        if self._callback is not None:
            self._callback(result)
        elif self._is_on:
            self._show(progress_line(result))
            self.end_line()
            for note in result.notes:
                print("note:", _printable(note), file=sys.stderr)

    def end_line(self) -> None:
        if self._has_line:
            print(file=sys.stderr)
        self._has_line = False

    def _show(self, line: str) -> None:
        line = _printable(line)
        if self._in_notebook and self._cell is None:
            self._cell = sys.modules["IPython.display"].display({"text/plain": line}, raw=True, display_id=True)
        elif self._in_notebook:
            self._cell.update({"text/plain": line}, raw=True)
        elif self._in_terminal:
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)
            self._has_line = True
        else:
            print(line, file=sys.stderr)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
