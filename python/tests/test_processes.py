"""Interrupts, progress and notebooks, with real processes."""

import itertools
import os
import pty
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest
from jupyter_client.manager import KernelManager

import skerry

# The tenth call says so, and never ends.
STALLING = """
import itertools, threading, skerry
calls = itertools.count(1)
def cost(x):
    if next(calls) == 10:
        print("stalled", flush=True)
        threading.Event().wait()
    return x * x
def search(**keys):
    return skerry.minimize(cost, {"x": (-5, 5)}, out="kept", stop={"evaluations": 30}, **keys)
"""


def start_stalled(code):
    python = subprocess.Popen(
        [sys.executable, "-c", STALLING + code],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits SIG_IGN.
    )
    assert python.stdout.readline() == "stalled\n"
    children = psutil.Process(python.pid).children(recursive=True)
    assert {"coordinator", "island"} <= set(map(name_of, children))
    return python, children


def name_of(process):
    with suppress(psutil.NoSuchProcess):  # Another worker's calls come and go.
        return process.name()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_gives_the_best_so_far_and_leaves_no_process(workers):
    python, children = start_stalled(
        f"try:\n    search(workers={workers})\n"
        "except KeyboardInterrupt as interrupt:\n    print(interrupt.result.objective)\n    raise"
    )
    os.killpg(python.pid, signal.SIGINT)
    printed, said = python.communicate(timeout=60)
    assert python.returncode == -signal.SIGINT
    assert not any(map(is_alive, children))
    assert "KeyboardInterrupt" in said and "skerry.load(" in said
    result = skerry.load("kept")
    assert result.stop == "interrupted"
    assert float(printed) == result.objective == min(t["objective"] for t in result.trials if t["state"] == "answered")
    assert {trial["state"] for trial in result.trials} == {"answered", "lost"}


def test_a_killed_python_takes_its_run_with_it(monkeypatch, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    monkeypatch.setenv("TMPDIR", str(scratch))
    python, children = start_stalled("search()")
    assert list(scratch.iterdir())
    python.kill()
    python.communicate(timeout=60)
    assert not any(map(is_alive, psutil.wait_procs(children, timeout=30)[1]))
    assert skerry.load("kept").stop == "interrupted"
    assert list(scratch.iterdir()) == []


def test_a_callback_gets_the_result_so_far(monkeypatch):
    monkeypatch.setattr("skerry._progress.INTERVAL", 0)
    seen, calls, seen_under_way = [], itertools.count(1), threading.Event()

    # With two workers the calls have threads of their own, so the run can wait here while the callback is called.
    def cost(x):
        if next(calls) > 15:
            assert seen_under_way.wait(60)
        return x * x

    def watch(so_far):
        seen.append(so_far)
        if so_far.state == "running" and 0 < so_far.evaluations < 20:
            seen_under_way.set()

    result = skerry.minimize(cost, {"x": (-5, 5)}, workers=2, stop={"evaluations": 20}, seed=1, progress=watch)
    assert seen_under_way.is_set()
    assert seen[-1].objective == result.objective


def test_a_terminal_gets_one_line(monkeypatch, line):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        skerry.run(line)
        assert re.fullmatch(rb"(\rproblem: [^\n]*\x1b\[K)+\r\n", screen.readline())


def test_a_notebook_shows_progress_and_the_report():
    manager = KernelManager(transport="ipc")
    manager.start_kernel()
    client, shown = manager.client(), []
    try:
        client.start_channels()
        client.wait_for_ready(timeout=60)
        cell = "import skerry\nskerry.minimize(lambda x: x * x, {'x': (-5, 5)}, stop={'evaluations': 10})"
        reply = client.execute_interactive(cell, output_hook=shown.append, timeout=60)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok"
    *progress, report = [message["content"]["data"] for message in shown if "data" in message["content"]]
    assert "after 10 evaluations" in progress[-1]["text/plain"]
    assert report["text/html"].startswith("<iframe")
