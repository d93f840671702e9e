import json
import subprocess
from pathlib import Path

import pytest

import skerry


@pytest.fixture
def address():
    command = [
        "coordinator",
        "serve",
        "--out=queue",
        "--islands=1",
        "--http=127.0.0.1:0",
        "--log-json",
        "--allow-command",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            yield next(entry["page"] for entry in map(json.loads, process.stderr) if entry["msg"] == "started")
        finally:
            process.terminate()
            process.communicate()


def test_a_run_travels_with_its_table(address, line):
    server = skerry.Server(address, token=Path("queue/token").read_text())
    job = server.submit(line, name="line", priority=2)
    result = job.wait()
    assert result.variables == pytest.approx({"a": 1, "b": 2})
    assert result._repr_html_().startswith("<iframe")
    assert skerry.Job(server, job.id).status().objective == result.objective
    assert [(run["id"], run["name"], run["priority"]) for run in server.runs()] == [(job.id, "line", 2)]
    job.delete()
    assert server.runs() == []

    with pytest.raises(ValueError, match='unknown name "xx"'):
        server.submit(line, fit="y ~ a + b*xx")
    with pytest.raises(ValueError, match="token"):
        skerry.Server(address).submit(line)


def test_a_stopped_run_gives_the_best_so_far(address):
    server = skerry.Server(address, token=Path("queue/token").read_text())
    endless = {"command": ["echo", "{x}"], "workers": 1}
    job = server.submit({"variables": {"x": (0, 1)}, "minimize": endless, "noisy": True, "stop": {"time": "1h"}})
    result = job.wait(progress=lambda so_far: so_far.feasible and so_far.state == "running" and job.stop())
    assert result.stop == "interrupted"
    assert 0 <= result.objective <= 1
