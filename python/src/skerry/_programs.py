"""Finds, starts and ends Skerry's programs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ._result import Infeasible, Result, RunFailed

BUNDLED = Path(__file__).with_name("bin")

# The coordinator's exit codes.
BAD_INPUT = 2
INFEASIBLE = 3

# How the lines start that follow a client's error. They hold the page's key, so no exception gets them.
CLOSING = ("to fetch     ", "report       ")


def coordinator_command() -> None:
    """The launcher's path stays the first argument, by which the program tells whether its commands are on PATH."""
    os.execv(BUNDLED / "coordinator", sys.argv)


def island_command() -> None:
    os.execv(BUNDLED / "island", sys.argv)


def find_coordinator() -> str:
    path = shutil.which("coordinator", path=BUNDLED) or shutil.which("coordinator")
    if path is None:
        raise FileNotFoundError("this copy of skerry has no programs, and `coordinator` is not on PATH")
    return path


class Coordinator:
    """A running command. It prints to files, so it never waits for a reader."""

    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str], scratch: Path) -> None:
        self._stdout, self._stderr = scratch / "stdout", scratch / "stderr"
        with self._stdout.open("wb") as stdout, self._stderr.open("wb") as stderr:
            # In a session of its own it gets Ctrl-C only from end(). A second signal would keep it from saving.
            self._process = subprocess.Popen(
                [find_coordinator(), *arguments],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env={**os.environ, **environment},
                start_new_session=True,
            )

    @property
    def pid(self) -> int:
        return self._process.pid

    def has_ended(self, wait: float | None = 0) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(wait)
        return self._process.returncode is not None

    def end(self) -> None:
        """Lets it save the best so far and exit. Another Ctrl-C kills it, and its islands then leave."""
        try:
            self._process.terminate()
            self._process.wait()
        except KeyboardInterrupt:
            self._process.kill()
            self._process.wait()

    def output(self) -> str:
        return self._stdout.read_text("utf-8")

    def log(self) -> list[dict[str, Any]]:
        """The whole entries that --log-json has written so far."""
        return [json.loads(line) for line in self._stderr_lines() if _is_log_entry(line)]

    def result(self, folder: Path | None) -> Result | None:
        """What it printed under --json, if it got that far."""
        try:
            return Result._from_json(json.loads(self.output()), folder)
        except json.JSONDecodeError:
            return None

    def check(self, result: Result | None = None) -> None:
        """Raises the exception that the exit code stands for."""
        code = self._process.returncode
        if code == 0:
            return
        lines = [line for line in self._stderr_lines() if not _is_log_entry(line) and not line.startswith(CLOSING)]
        message = "\n".join(lines).strip()
        if code == BAD_INPUT:
            raise ValueError(message)
        if code == INFEASIBLE:
            raise Infeasible(message, result)
        raise RunFailed(message or f"the coordinator ended with the status {code}", result)

    def _stderr_lines(self) -> list[str]:
        return self._stderr.read_text("utf-8", errors="replace").split("\n")


def _is_log_entry(line: str) -> bool:
    return line.startswith('{"level":') and line.endswith("}")


@contextmanager
def started(arguments: Sequence[str], environment: Mapping[str, str]) -> Iterator[Coordinator]:
    """Runs a command that outlives neither the block nor this process."""
    with scratch_folder() as scratch:
        coordinator = Coordinator(arguments, environment, scratch)
        try:
            with _if_we_die("kill", str(coordinator.pid)):
                yield coordinator
        finally:
            coordinator.end()


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    """A folder that only this user can enter, and that outlives neither the block nor this process."""
    with tempfile.TemporaryDirectory(prefix="skerry-", dir=parent) as folder, _if_we_die("rm", "-r", folder):
        yield Path(folder)


@contextmanager
def _if_we_die(*command: str) -> Iterator[None]:
    """A killed process, such as a notebook's kernel at a restart, cleans nothing up. But its pipes close."""
    script = 'read -r _; command -p "$@"'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, "sh", *command], stdin=subprocess.PIPE, start_new_session=True
    ) as shell:
        try:
            yield
        finally:
            shell.kill()
            shell.wait()


def call(arguments: Sequence[str], environment: Mapping[str, str]) -> str:
    """Runs a command to its end, and returns what it printed."""
    with started(arguments, environment) as coordinator:
        coordinator.has_ended(wait=None)
        coordinator.check()
        return coordinator.output()
