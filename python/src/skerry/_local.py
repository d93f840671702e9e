"""Runs a problem on this machine."""

import http.client
import itertools
import json
import os
import re
import time
import urllib.parse
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ._problem import Problem, Source
from ._programs import Coordinator, started
from ._progress import Display, Progress
from ._result import Result, progress_line

Folder = str | os.PathLike[str]

POLL = 0.02  # seconds between looks at whether the coordinator has ended


def run(
    problem: Source,
    /,
    *,
    out: Folder | None = None,
    islands: int | None = None,
    device: str | int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Result:
    """Solves a run file, or a dict of the same keys. Further keywords override its keys.

    `data` may be a DataFrame or a dict of columns. The run's files go to `out`, by default
    a new folder under runs/, and a run that is there is resumed.

    Raises ValueError for bad input, Infeasible if no point meets the constraints, and RunFailed.
    After Ctrl-C, the KeyboardInterrupt has the best so far as its `result`.
    """
    prepared = Problem(problem, keys)
    with run_folder(out, prepared.name, prepared.files) as folder:
        return solve(prepared, folder, {"islands": islands, "device": device}, Display(progress))


@contextmanager
def run_folder(out: Folder | None, name: str, files: Mapping[str, bytes]) -> Iterator[Path]:
    """Makes the folder and writes the files. If no run then begins there, it takes back what it added."""
    folder = Path("runs" if out is None else out).absolute()
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    if out is None:
        folder = _new_folder(folder, name)
        made.insert(0, folder)
    added = [folder / file for file in files if not (folder / file).exists()]
    try:
        for file, content in files.items():
            (folder / file).write_bytes(content)
        yield folder
    except BaseException:
        run_file = folder / "run.yaml"
        recorded = run_file.read_text("utf-8", errors="replace") if run_file.exists() else ""
        for path in added:
            if path.name not in recorded:
                path.unlink(missing_ok=True)
        with suppress(OSError):  # A folder that is not empty stays.
            for path in made:
                path.rmdir()
        raise


def _new_folder(parent: Path, name: str) -> Path:
    stem = re.sub(r"[^\w-]+", "-", name)[:40] + time.strftime("-%Y%m%d-%H%M%S")
    folder, numbers = parent / stem, itertools.count(2)
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = parent / f"{stem}-{next(numbers)}"


def solve(
    problem: Problem,
    folder: Path,
    flags: Mapping[str, object],
    display: Display,
    environment: Mapping[str, str] | None = None,
    meanwhile: Callable[[float], None] = time.sleep,
) -> Result:
    """Runs the coordinator to its end. Until then it keeps calling `meanwhile` with the longest to wait."""
    command = ["run", "--json", "--log-json", "--http=127.0.0.1:0", f"--out={folder}"]
    command += [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    with problem.arguments(folder) as arguments, started(command + arguments, environment or {}) as coordinator:
        try:
            while not coordinator.has_ended():
                meanwhile(POLL)
                display.update(lambda: _result_so_far(coordinator, folder))
        except KeyboardInterrupt as interrupt:
            display.end_line()
            coordinator.end()
            _attach(coordinator.result(folder), interrupt)
            raise
        result = coordinator.result(folder)
        if result is not None:
            display.finish(result)
        display.end_line()
        coordinator.check(result)
        assert result is not None
        return result


def _attach(result: Result | None, interrupt: KeyboardInterrupt) -> None:
    """A subclass would be better typed, but Python exits as an interrupted program only for this very class."""
    vars(interrupt)["result"] = result
    if result is not None:
        folder = str(result.folder)
        interrupt.add_note(f"{progress_line(result)}; skerry.load({folder!r}) reads it, and out={folder!r} resumes")


def _result_so_far(coordinator: Coordinator, folder: Path) -> Result | None:
    """Asks the run's status page, which does not answer just after the start or before the end."""
    page = next((entry["page"] for entry in coordinator.log() if entry["msg"] == "started"), None)
    if page is None:
        return None
    try:
        key = (folder / "page.key").read_text().strip()
        # urllib would send the key to any proxy that the environment names.
        with closing(http.client.HTTPConnection(urllib.parse.urlsplit(page).netloc, timeout=2)) as connection:
            connection.request("GET", "/api/v1/status", headers={"Authorization": f"Bearer {key}"})
            return Result._from_json(json.load(connection.getresponse()))
    except (OSError, http.client.HTTPException, json.JSONDecodeError):
        return None
