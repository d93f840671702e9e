import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

MINIMISE = """
import importlib.util, pathlib, sys, skerry
assert not importlib.util.find_spec("numpy") and not importlib.util.find_spec("pandas")
folder = pathlib.Path(skerry.__file__).parent
assert folder.is_relative_to(sys.prefix) and (folder / "py.typed").exists()
result = skerry.minimize(lambda x: (x - 1) ** 2, {"x": (-5, 5)}, stop={"evaluations": 30}, seed=1)
print(round(result.variables["x"], 1))
"""

FIT = """
import numpy, pandas, skerry
frame = pandas.DataFrame({"t": numpy.arange(10)}).assign(y=lambda rows: 5 * numpy.exp(-0.3 * rows.t))
result = skerry.run({"data": frame, "variables": {"a": (0, 10), "k": (0, 1)}, "fit": "y ~ a*exp(-k*t)"})
print("{a:.5f} {k:.5f}".format(**result.variables))
"""


def test_the_wheel_works_in_a_fresh_environment(tmp_path):
    environment = os.environ | {"PATH": os.defpath, "PYTHONPATH": ""}

    def output(*command, **variables):
        return subprocess.check_output(command, text=True, env=environment | variables).strip()

    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=PACKAGE, check=True)
    (wheel,) = tmp_path.glob(f"skerry-*-py3-none-linux_{platform.machine()}.whl")
    venv.create("fresh")
    programs = tmp_path / "fresh" / "bin"
    output(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-index", wheel)

    assert output(programs / "python", "-c", MINIMISE) == "1.0"
    assert output(programs / "python", "-c", FIT, PYTHONPATH=sysconfig.get_path("purelib")) == "5.00000 0.30000"
    for command in ("coordinator", "island"):
        assert output(programs / command, "--version").startswith(f"{command} version")

    Path("wait.yaml").write_text("variables: {x: [0, 1]}\nminimize: x")
    (bundled,) = tmp_path.glob("fresh/lib/*/site-packages/skerry/bin")
    for path, prefix in ((f"{programs}:{os.defpath}", ""), (os.defpath, f"{bundled}/")):
        waiting = [programs / "coordinator", "run", "wait.yaml", "--islands=0", "--http=127.0.0.1:0"]
        with subprocess.Popen(waiting, stderr=subprocess.PIPE, text=True, env=environment | {"PATH": path}) as run:
            join = next(line for line in run.stderr if line.startswith("to join"))
            run.terminate()
            assert f"&& {prefix}coordinator run" in run.stderr.read()
        assert f") {prefix}island join" in join
        output("/bin/sh", "-c", join.removeprefix("to join").strip() + " --help", PATH=path)
