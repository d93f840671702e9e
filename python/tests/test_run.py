import datetime
import html.parser
import subprocess
from pathlib import Path

import numpy as np
import pytest

import skerry


def test_a_dict_is_solved_and_its_folder_serves_the_commands(line):
    result = skerry.run(line, report={"twice": "2*b"}, stop={"time": datetime.timedelta(minutes=1)}, seed=np.int64(3))
    assert result.variables == pytest.approx({"a": 1, "b": 2})
    assert result.objective == pytest.approx(0.04)
    assert (result.state, result.feasible, result.seed, result.fit["rows"]) == ("finished", True, 3, 4)
    assert result.report["twice"]["value"] == pytest.approx(4)
    assert (result.front, result.runs, result.trials) == ([], [], [])
    assert "objective 0.04" in repr(result)
    assert result.folder.parent == Path("runs").absolute()
    assert skerry.load(result.folder) == result
    subprocess.run(["coordinator", "check", result.folder / "run.yaml"], check=True, capture_output=True)


def test_a_table_takes_the_place_of_a_run_files_data(line):
    Path("lab").mkdir()
    Path("lab/line.yaml").write_text(
        "data: {file: old.xlsx, sheet: Old, where: x < 9}\nvariables: {a: [-9, 9], b: [-9, 9]}\nfit: y ~ a + b*x\n"
    )
    data = {"x": [*line["data"]["x"], 10], "y": [*line["data"]["y"], 0]}
    result = skerry.run("lab/line.yaml", data=data, name="a: 'b' #c\u00a0é")
    assert result.variables == pytest.approx({"a": 1, "b": 2})
    assert result.name == "a: 'b' #c\u00a0é"
    with pytest.raises(ValueError, match="fit needs a file"):
        skerry.run("lab/line.yaml", data=None)
    with pytest.raises(ValueError, match="let is too long"):
        skerry.run("lab/line.yaml", data=data, let={"grid": np.linspace(0, 1, 10_000)})


def test_paths_in_a_dict_are_relative_to_the_working_directory():
    Path("rows.csv").write_text("y\n1\n3\n")
    Path("shift.csv").write_text("10\n20\n")
    let = {"shift": {"file": "shift.csv"}, "M": np.array([[0, 0], [0, 100]])}
    result = skerry.run(
        {"data": "rows.csv", "let": let, "variables": {"a": [-500, 0]}}, fit="y ~ a + shift[1] + M[1][1]"
    )
    assert result.variables["a"] == pytest.approx(-118)


def test_bad_input_has_skerrys_message_and_leaves_nothing(line):
    with pytest.raises(ValueError, match=r'^unknown name "xx" \(did you mean "x"\?\)') as raised:
        skerry.run(line, fit="y ~ a + b*xx")
    source, caret = str(raised.value).splitlines()[1:]
    assert source[caret.index("^") :].startswith("xx")
    with pytest.raises(ValueError, match="absent.yaml: no such file"):
        skerry.run("absent.yaml")
    with pytest.raises(ValueError, match="skerry.minimize"):
        skerry.run({"variables": {"x": (0, 1)}, "minimize": lambda x: x})
    assert list(Path().iterdir()) == []


def test_a_folder_of_another_problem_is_left_as_it_was(line):
    skerry.run(line, out="kept")
    before = {path: path.read_bytes() for path in Path("kept").glob("*.*")}
    with pytest.raises(ValueError, match="different problem"):
        skerry.run(line, data={"x": [1, 2, 3], "y": [3, 2, 1]}, out="kept")
    assert {path: path.read_bytes() for path in Path("kept").glob("*.*")} == before


def test_the_report_stays_inside_a_sandboxed_frame(line):
    result = skerry.run(line, name='"></iframe><script>alert(1)</script>')
    tags = []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(result._repr_html_())
    ((tag, attributes),) = tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"] == (result.folder / "report.html").read_text()


def test_each_gives_a_result_for_every_label():
    data = {"site": ["NA", "NA", "NO", "NO"], "y": [1, 3, 5, 7]}
    result = skerry.run({"data": data, "each": "site", "variables": {"m": (0, 9)}, "fit": "y ~ m"})
    assert {run.each["site"]: run.variables["m"] for run in result.runs} == pytest.approx({"NA": 2, "NO": 6})
    assert "2 of 2 runs" in repr(result)
