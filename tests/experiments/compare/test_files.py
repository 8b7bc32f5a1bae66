import csv
import io

import pytest

import tourmodel as tm
from tourmodel.experiments.compare.run import FILES
from tourmodel.experiments.journal import Journal
from tourmodel.experiments.row import CLAIMED, Row

ROWS = [Row("6x6", "a", 0, "tour", 0.25, 1.5, 32), Row("8x8", "b", 1, "unknown", 10.0, 0.0)]
CLEAN = (
    "model,strategy,seed,status,seconds,peak_mb,objective\n6x6,a,0,tour,0.25,1.5,32\n8x8,b,1,unknown,10,0,\n"
)


def gives_up(model):
    return None


@pytest.fixture
def saved(tmp_path, planned):
    """The bytes of a file with these rows."""

    def saved(rows, suffix=".csv", **plan):
        with Journal(planned(rows, **plan), [path := tmp_path / f"runs{suffix}"], FILES).keeping():
            pass
        return path.read_bytes()

    return saved


@pytest.fixture
def resumed(tmp_path):
    """The rows that a comparison begins with."""

    def stop(comparison, stage):
        raise KeyboardInterrupt

    def resumed(data, suffix=".csv", models=("6x6", "8x8"), strategies="ab", **options):
        (path := tmp_path / f"runs{suffix}").write_bytes(data.encode() if isinstance(data, str) else data)
        options = {"seeds": 2, "time_limit": 10, "resume": True, "outputs": [path]} | options
        with pytest.raises(KeyboardInterrupt) as stopped:
            tm.compare(models, dict.fromkeys(strategies, gives_up), progress=stop, **options)
        return stopped.value.result.rows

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
        (CLEAN.replace("8x8", "9x9"), "its row for b on 9x9 .* is not asked for"),
        (CLEAN + "6x6,a,0,error,1,1,\n", "two different rows for a on 6x6"),
        (CLEAN + "6x6,a,1,tour\n", "line 4 has 4 cells"),
        (CLEAN.replace("unknown", "lost"), "line 3: status: 'lost'"),
        (CLEAN.replace("0.25", "nan"), "line 2: seconds: 'nan'"),
        (CLEAN.replace("1.5", '"1,500"'), "thousands or decimals"),
        (CLEAN.replace("32", '"[3, 2]"'), "the value of another objective"),
        (CLEAN.replace("32", "1.23457E+11"), "line 2: objective: .* not a plain whole number"),
    ],
)
def test_a_csv_that_does_not_fit_is_refused(resumed, data, message):
    with pytest.raises(tm.InputError, match=f"runs.csv: .*{message}"):
        resumed(data)


@pytest.mark.parametrize("name", ["=1+1", "-", "@x", "+1", " =1", "'quoted", "'=1"])
def test_names_are_no_formulas_and_come_back(saved, resumed, name):
    plan = {"models": {name: tm.Model("6x6")}, "strategies": [name]}
    rows = [Row(name, name, 0, "tour")]
    data = saved(rows, **plan)
    assert list(csv.reader(io.StringIO(data.decode())))[1][:2] == [f"'{name}"] * 2
    assert resumed(data, **plan) == rows


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("value", [0, -7, 2**62 + 1, [30, -1250]])
def test_a_value_and_its_bound_come_back(saved, resumed, suffix, value):
    rows = [Row("6x6", "a", 0, "tour", objective=value, bound=value)]
    objective = ["longest", "minimize -length"] if isinstance(value, list) else "maximize length"
    models = {"6x6": tm.Model("6x6", objective=objective)}
    assert resumed(saved(rows, suffix, models=models), suffix, models) == rows


def test_a_claim_is_still_one_when_it_comes_from_a_csv(resumed):
    assert resumed(CLEAN.replace("unknown", "impossible"))[1].note == CLAIMED


@pytest.mark.parametrize("suffix", FILES)
def test_finished_runs_are_never_discarded_unasked(saved, resumed, tmp_path, suffix):
    data = saved(ROWS, suffix)
    with pytest.raises(tm.InputError, match=f"runs{suffix}: .*--resume would keep.*--afresh"):
        resumed(data, suffix, resume=False)
    assert (tmp_path / f"runs{suffix}").read_bytes() == data


def test_afresh_discards_the_runs_but_only_once_there_is_a_new_one(resumed, tmp_path):
    assert resumed(CLEAN, resume=False, afresh=True) == []
    assert (tmp_path / "runs.csv").read_text() == CLEAN


def test_json_keeps_everything_and_allows_more_runs(saved, resumed):
    rows = [Row("6x6", "a", 0, "tour", 0.25, 1.5, 32, 30, "the time limit passed")]
    assert resumed(saved(rows, ".json"), ".json", seeds=5, strategies="abc") == rows


def test_json_refuses_other_limits_and_changed_models(saved, resumed):
    data = saved(ROWS, ".json")
    with pytest.raises(tm.InputError, match="had a time limit of 10 s"):
        resumed(data, ".json", time_limit=5.0)
    with pytest.raises(tm.InputError, match="another model named 6x6"):
        resumed(data, ".json", models={"6x6": tm.Model("6x6", closed=False)})


@pytest.mark.parametrize("data", ["[]", '{"format": 1}', "{", "[" * 100_000])
def test_other_json_is_refused(resumed, data):
    with pytest.raises(tm.InputError, match=r"runs.json: .*not (the )?JSON"):
        resumed(data, ".json")
