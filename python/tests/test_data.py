import csv
import datetime

import numpy as np
import pandas as pd
import pytest

import skerry

MEANS = {"variables": {"m": {"min": -99, "max": 99, "per": "site"}}, "fit": "y ~ m"}
MEAN = {"variables": {"m": (-99, 99)}, "fit": "y ~ m"}


def rows_used(result, column):
    with (result.folder / "residuals.csv").open() as file:
        return [float(row[column]) for row in csv.DictReader(file)]


def test_numbers_arrive_to_the_last_bit():
    doubles = [0.1 + 0.2, 1.234, 5e-324, -1.7976931348623157e308, 1e22, 1 / 3]
    frame = pd.DataFrame({"wide": doubles, "single": np.float32([0.1, 1, 2, 3, 4, 5]), "flag": [True, False] * 3})
    frame["y"] = pd.array([1, 2, 3, 4, 5, 15], dtype="Int64")
    frame["kind"], frame["unused"] = [*"abcde", "Total"], [[np.inf]] * 6
    result = skerry.run(MEAN, data=frame, fit="y ~ m + sign(wide) + single + flag + (kind == 'a')")
    for column in ("wide", "single", "flag", "y"):
        assert rows_used(result, column) == [float(value) for value in frame[column]]


@pytest.mark.parametrize(
    "y",
    [
        [1, None, float("nan"), 3],
        pd.array([1, None, None, 3], dtype="Int64"),
        np.ma.array([1, 50, 50, 3], mask=[0, 1, 1, 0]),
    ],
)
def test_missing_values_are_left_out_and_counted(y):
    result = skerry.run(MEAN, data={"y": y})
    assert rows_used(result, "y") == [1, 3]
    assert any("2 row(s) of the data have a missing value" in note for note in result.notes)


def test_labels_keep_their_spelling():
    labels = ["# 1", "NA", "nan", "Treated", "treated", "01", "1.0", " a  b", 'x,"y";z', "Total", "=1+1", "µg", "😀"]
    frame = pd.DataFrame({"Site": [*labels, None], "y": range(len(labels) + 1)})
    result = skerry.run(MEANS, data=frame)
    assert result.variables["m"] == pytest.approx({label: i for i, label in enumerate(labels)}, abs=1e-6)


def test_a_renamed_column_keeps_its_labels():
    data = {"table": {"ISO code": ["NA", "NO"], "y": [1, 2]}, "columns": {"site": "ISO code"}}
    assert skerry.run(MEANS, data=data).variables["m"] == pytest.approx({"NA": 1, "NO": 2})


SUMMER_TIME = pd.DatetimeIndex(["2024-03-31 01:00", "2024-03-31 04:00:00.25", None], tz="Europe/Oslo")


@pytest.mark.parametrize(
    ("dates", "seconds"),
    [
        (SUMMER_TIME, [0, 7200.25]),
        (np.array(["2024-02-01T00:00:00.000000001", "2024-02-01", "NaT"], dtype="M8[ns]"), [1e-9, 0]),
        ([datetime.date(2024, 1, 2), datetime.date(2024, 2, 1), None], [0, 30 * 86400]),
    ],
)
def test_dates_count_from_the_earliest(dates, seconds):
    data = {"table": {"when": dates, "y": [1, 2, 3]}, "elapsed": {"when": "seconds"}}
    assert rows_used(skerry.run(MEAN, data=data, fit="y ~ m + sign(when)"), "when") == seconds


def test_a_named_index_is_a_column_and_bytes_are_text():
    frame = pd.DataFrame({"site": [b"a", b"b"], "y": [1, 2]}).set_index("site")
    assert skerry.run(MEANS, data=frame).variables["m"] == pytest.approx({"a": 1, "b": 2})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"site": ["a", "a "], "y": [1, 2]}, "takes for one label"),
        ({"site": ["a", "b"], "y": [1, np.inf]}, "infinite"),
        ({"site": ["a", "b"], "y": [1]}, "differ in length"),
        ({"site": pd.Series(["a", "b"]), "y": pd.Series([2, 1], index=[1, 0])}, "different indexes"),
        ({"site": ["a", "b"], "y": np.ones((2, 2))}, "several values"),
        ({"site": ["a", "b"], "y": pd.to_timedelta([1, 2], unit="h")}, "durations"),
        ({"site": ["a", "b"], "y": np.array([1, 2], dtype="m8[ns]")}, "durations"),
        ({"site": [*"abc"], "y": [1, "n.d.", 2]}, "^line 3 of the table: "),
        ({"site": [*"abc"], "y": ["n.d.", 1, 2]}, "^line 2 of the table: "),
        ({"site": [*"abc"], "y": [1, 2, "n.d."]}, "^line 4 of the table: "),
        ({"site": ["site", *"bc"], "y": ["y", 1, 2]}, "^line 2 of the table: "),
        (np.ones((2, 2)), "must be a path, a DataFrame"),
    ],
)
def test_what_cannot_arrive_exactly_is_refused(data, message):
    with pytest.raises(ValueError, match=message):
        skerry.run(MEANS, data=data)
