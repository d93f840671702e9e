"""A client of `coordinator serve`."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._local import POLL, Folder, run_folder
from ._problem import Problem, Source
from ._programs import call, scratch_folder, started
from ._progress import Display, Progress
from ._result import Result, RunFailed, load


class Server:
    """A queue of runs, at the address of its page. The token defaults to $SKERRY_TOKEN."""

    def __init__(self, url: str, *, token: str | None = None, tls_ca: str | os.PathLike[str] | None = None) -> None:
        self._url = url
        self._flags = [] if tls_ca is None else [f"--tls-ca={os.path.abspath(tls_ca)}"]
        self._environment = {} if token is None else {"SKERRY_TOKEN": token.strip()}

    def submit(self, problem: Source, /, *, priority: int = 0, **keys: Any) -> "Job":
        """Queues what `skerry.run` takes, with its data."""
        prepared = Problem(problem, keys)
        with (
            scratch_folder() as scratch,
            run_folder(scratch, prepared.name, prepared.files) as folder,
            prepared.arguments(folder) as (file, *overrides),
        ):
            command = ["submit", f"--priority={priority}", *overrides, *self._flags, "--", file, self._url]
            return Job(self, call(command, self._environment).strip())

    def runs(self) -> list[dict[str, Any]]:
        """The `id`, `name`, `state` and so on of each run, oldest first."""
        return list(json.loads(self._call("list", "--json")) or [])

    def _command(self, *words: str, run: str | None = None) -> list[str]:
        return [*words, *self._flags, "--", self._url, *([] if run is None else [run])]

    def _call(self, *words: str, run: str | None = None) -> str:
        return call(self._command(*words, run=run), self._environment)


@dataclass(frozen=True)
class Job:
    """A run on a server. `Job(server, id)` finds it again from another process."""

    server: Server
    id: str

    def status(self) -> Result:
        """The result so far."""
        return Result._from_json(json.loads(self.server._call("status", "--json", run=self.id)))

    def wait(self, *, out: Folder | None = None, progress: Progress = None) -> Result:
        """Waits for the end, fetches the run's files, and returns or raises as `skerry.run` does.

        Ctrl-C ends only the waiting.
        """
        display = Display(progress)
        command = self.server._command("status", "--wait", "--json", run=self.id)
        with started(command, self.server._environment) as waiting:
            try:
                while not waiting.has_ended(wait=POLL):
                    display.update(self._status_if_reachable)
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"the run {self.id} goes on; its status() has the best so far, and stop() ends it")
                raise
            finally:
                display.end_line()
            result = waiting.result(None)
            if result is not None:
                result = load(self._fetch(out, result.name))
                display.finish(result)
            waiting.check(result)
        assert result is not None
        return result

    def stop(self) -> None:
        """Ends the run with the best so far, which `wait` then returns."""
        self.server._call("stop", run=self.id)

    def delete(self) -> None:
        """Removes a run that has ended from the server."""
        self.server._call("delete", run=self.id)

    def _status_if_reachable(self) -> Result | None:
        with suppress(RunFailed):  # The wait outlasts a restart of the server.
            return self.status()
        return None

    def _fetch(self, out: Folder | None, name: str) -> Path:
        with run_folder(out, name, {}) as folder:
            self.server._call("fetch", f"--out={folder}", run=self.id)
        return folder
