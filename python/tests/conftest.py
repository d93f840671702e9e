"""The tests use the programs in bin/, and problems that end before any kernel is compiled."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ.get("SKERRY_TEST_BIN", str(ROOT / "bin")), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python" / "src"))
    monkeypatch.delenv("SKERRY_TOKEN", raising=False)


@pytest.fixture
def line():
    """A fit whose answer is a = 1 and b = 2."""
    data = {"x": [0, 1, 2, 3], "y": [1.1, 2.9, 4.9, 7.1]}
    return {"data": data, "variables": {"a": (-9, 9), "b": (-9, 9)}, "fit": "y ~ a + b*x"}
