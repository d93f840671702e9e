"""Calls a function in this process for the relays that Skerry starts."""

import json
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ._relay import ANSWERED, FAILED

Evaluate = Callable[[dict[str, Any]], Any]

MOST_TRACEBACKS = 5
LONGEST_SOCKET_FOLDER = 70  # A socket's whole path has room for about 100 bytes.


@contextmanager
def private_socket() -> Iterator[socket.socket]:
    """Listens in a folder that only this user can enter."""
    parent = tempfile.gettempdir()
    if len(parent.encode()) > LONGEST_SOCKET_FOLDER:
        parent = "/tmp"
    with tempfile.TemporaryDirectory(prefix="skerry-", dir=parent) as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(Path(folder, "socket")))
        listener.listen(socket.SOMAXCONN)
        yield listener


class Bridge:
    """Each call is a connection: a line of JSON for the point, and a line in reply."""

    def __init__(self, listener: socket.socket, evaluate: Evaluate, threaded: bool) -> None:
        self._listener, self._evaluate, self._threaded = listener, evaluate, threaded
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._shown: set[tuple[object, ...]] = set()
        self._exit: BaseException | None = None
        self.last_error: Exception | None = None

    def serve(self, wait: float) -> None:
        """Takes one call, if one comes in time. Skerry makes no more at once than there are workers."""
        if self._exit is not None:
            raise self._exit
        self._listener.settimeout(wait)
        try:
            connection, _ = self._listener.accept()
        except TimeoutError:
            return
        if not self._threaded:
            self._answer(connection)
            return
        thread = threading.Thread(target=self._answer_in_thread, args=(connection,), name="skerry", daemon=True)
        thread.start()
        self._threads = [thread, *filter(threading.Thread.is_alive, self._threads)]

    def join(self) -> None:
        """Waits for the calls that the end of the run has cut short."""
        for thread in self._threads:
            thread.join()

    def _answer_in_thread(self, connection: socket.socket) -> None:
        try:
            self._answer(connection)
        except BaseException as exit:  # Such as SystemExit, which is meant for the caller's thread.
            self._exit = exit

    def _answer(self, connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as requests:
            request = requests.readline()
            if request.endswith(b"\n"):
                reply = self._reply_to(json.loads(request))
                with suppress(ConnectionError):  # The run has ended meanwhile.
                    connection.sendall(reply + b"\n")

    def _reply_to(self, point: dict[str, Any]) -> bytes:
        try:
            return ANSWERED + _encode(self._evaluate(point)).encode()
        except Exception as error:
            self._report(error, point)
            return FAILED + " ".join(f"{type(error).__name__}: {error}"[:500].split()).encode(errors="replace")

    def _report(self, error: Exception, point: dict[str, Any]) -> None:
        """Prints the first traceback of each kind."""
        trace = error.__traceback__
        while trace and trace.tb_next and trace.tb_frame.f_globals.get("__package__") == __package__:
            trace = trace.tb_next
        kind = (type(error), *((frame.f_code, line) for frame, line in traceback.walk_tb(trace)))
        with self._lock:
            self.last_error = error.with_traceback(trace)
            if kind not in self._shown and len(self._shown) < MOST_TRACEBACKS:
                self._shown.add(kind)
                heading = f"skerry: the function failed at {str(point):.300}, which costs only that point:\n"
                print(heading, *traceback.format_exception(error), sep="", end="", file=sys.stderr)


def _encode(answer: Any) -> str:
    if isinstance(answer, Mapping):
        return json.dumps({str(key): _numbers(value) for key, value in answer.items()})
    if not hasattr(answer, "__float__"):
        raise TypeError(f"the function must return a number or a dict, not {answer!r:.100}")
    return repr(float(answer))


def _numbers(value: Any) -> Any:
    """What is no number or list of them goes as its type's name, which Skerry refuses if it needs that key."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_numbers(item) for item in value]
    return float(value) if hasattr(value, "__float__") else type(value).__name__
