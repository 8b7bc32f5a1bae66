import csv
import io

import pytest

import tourmodel as tm
from tourmodel.comparison.records import as_csv, as_json
from tourmodel.comparison.results import Row
from tourmodel.comparison.resuming import resume_from

ROWS = [Row("6x6", "a", 0, "tour", 0.25, 1.5, 32), Row("8x8", "b", 1, "unknown", 10.0, 0.0)]
CLEAN = (
    "model,strategy,seed,status,seconds,peak_mb,objective\n6x6,a,0,tour,0.25,1.5,32\n8x8,b,1,unknown,10,0,\n"
)


@pytest.fixture
def resumed(tmp_path, planned):
    def resumed(data, suffix=".csv", **plan):
        (path := tmp_path / f"runs{suffix}").write_bytes(data.encode() if isinstance(data, str) else data)
        resume_from(path, comparison := planned(**plan))
        return comparison.rows

    return resumed


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "My runs\n\n" + CLEAN.replace("\n8x8", "\n,,,,,,\n\n8x8"),
        CLEAN.replace(",", " , ").replace("peak_mb", "Peak MB").replace("tour", "Tour"),
        CLEAN.replace("0.25", "2.5E-01").replace("32", "32.0"),
        CLEAN + CLEAN,
        "".join(f"note,{','.join(line.split(',')[::-1])}\n" for line in CLEAN.splitlines()),
    ],
)
def test_csv_is_read_as_spreadsheets_save_it(resumed, data):
    assert resumed(data) == ROWS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a,b\n1,2\n", "no header with the columns"),
        (CLEAN.replace("8x8", "9x9"), "line 3: this comparison has no run of b on 9x9"),
        (CLEAN + "6x6,a,0,error,1,1,\n", "line 4: this is a second, different row"),
        (CLEAN + "6x6,a,1,tour\n", "line 4 has 4 cells"),
        (CLEAN.replace("unknown", "lost"), "line 3: the status 'lost'"),
        (CLEAN.replace("0.25", "nan"), "line 2: seconds: 'nan'"),
        (CLEAN.replace("1.5", '"1,500"'), "thousands or decimals"),
    ],
)
def test_a_csv_that_does_not_fit_is_refused(resumed, data, message):
    with pytest.raises(tm.InputError, match=f"runs.csv: .*{message}"):
        resumed(data)


@pytest.mark.parametrize("name", ["=1+1", "-", "@x", "+1", " =1", "'quoted", "\tx"])
def test_names_are_no_formulas_and_come_back(planned, resumed, name):
    plan = {"models": {name: tm.Model("6x6")}, "strategies": [name]}
    rows = [Row(name, name, 0, "tour")]
    data = as_csv(planned(rows, **plan))
    assert list(csv.reader(io.StringIO(data.decode())))[1][:2] == [f"'{name}"] * 2
    assert resumed(data, **plan) == rows


def test_json_keeps_everything_and_allows_more_runs(planned, resumed):
    rows = [Row("6x6", "a", 0, "tour", 0.25, 1.5, 32, 30, "the time limit passed")]
    assert resumed(as_json(planned(rows)), ".json", seeds=5, strategies="abc") == rows


def test_json_refuses_other_limits_and_changed_models(planned, resumed):
    data = as_json(planned(ROWS))
    with pytest.raises(tm.InputError, match="had a time limit of 10 s"):
        resumed(data, ".json", time_limit=5.0)
    with pytest.raises(tm.InputError, match="another model named 6x6"):
        resumed(data, ".json", models={"6x6": tm.Model("6x6", closed=False)})


@pytest.mark.parametrize("data", ["[]", '{"format": 1}', "{", "[" * 100_000])
def test_other_json_is_refused(resumed, data):
    with pytest.raises(tm.InputError, match=r"runs.json: .*not (the )?JSON"):
        resumed(data, ".json")
