"""Calls a function in this process for the relays that Skerry starts."""

import json
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ._programs import scratch_folder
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
    with scratch_folder(parent) as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "socket"))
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
            self._report(error)
            return FAILED + " ".join(f"{type(error).__name__}: {error}"[:500].split()).encode(errors="replace")

    def _report(self, error: Exception) -> None:
        """Prints the first traceback of each kind."""
        trace = error.__traceback__
        while trace and trace.tb_next and trace.tb_frame.f_globals.get("__package__") == __package__:
            trace = trace.tb_next
        kind = (type(error), *((frame.f_code, line) for frame, line in traceback.walk_tb(trace)))
        with self._lock:
            self.last_error = error.with_traceback(trace)
            if kind not in self._shown and len(self._shown) < MOST_TRACEBACKS:
                self._shown.add(kind)
                heading = "skerry: the function failed, which costs only that point:\n"
                print(heading, *traceback.format_exception(error), sep="", end="", file=sys.stderr)


def _encode(answer: Any) -> str:
    if isinstance(answer, Mapping):
        if _holds_truth(answer.get("constraints")):
            raise TypeError("a constraint must be a number, of which zero or less is satisfied, and not True or False")
        return json.dumps({str(key): _numbers(value) for key, value in answer.items()})
    match _numbers(answer):
        case float(number) | [float(number)]:
            return repr(number)
    raise TypeError(f"the function must return a number, or a dict of several, not {answer!r:.100}")


def _numbers(value: Any) -> Any:
    """What is no real number or list of them goes as its type's name, which Skerry refuses if it needs that key."""
    value = _without_numpy(value)
    if isinstance(value, list | tuple):
        return [_numbers(item) for item in value]
    return float(value) if hasattr(value, "__float__") else type(value).__name__


def _holds_truth(value: Any) -> bool:
    value = _without_numpy(value)
    return any(map(_holds_truth, value)) if isinstance(value, list | tuple) else isinstance(value, bool)


def _without_numpy(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
