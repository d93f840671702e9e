"""The program that Skerry starts in place of a Python function. It passes each point to the function's process."""

import os
import socket
import sys
from contextlib import suppress

SOCKET_VARIABLE = "SKERRY_FUNCTION_SOCKET"
ANSWERED, FAILED = b"+", b"-"  # the first byte of a reply


def main() -> None:
    if SOCKET_VARIABLE not in os.environ:
        sys.exit("this run's objective is a Python function; resume it from Python, with the same out=")
    for point in sys.stdin.buffer:
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
            connection.connect(os.environ[SOCKET_VARIABLE])
            connection.sendall(point)
            reply = replies.readline()
        if reply.startswith(FAILED):
            sys.exit(reply[1:].decode().strip())
        if not reply.endswith(b"\n"):
            break
        sys.stdout.buffer.write(reply[1:])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(ConnectionError, FileNotFoundError):
        main()
    # A call with no reply was interrupted. To exit before Skerry has heard of that would count against the point.
    sys.stdin.buffer.read()
