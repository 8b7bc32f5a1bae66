import csv
import json

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.runtime.memory import reserve
from tourmodel.search.table import STRATEGIES


def test_every_strategy_meets_every_model(tmp_path, many_open_files):
    models = {
        "ring": tm.Model(nx.cycle_graph(5)),
        "3x4": "3x4",
        "own": tm.Model(
            "3x3", closed=False, constraints=["not visited(a1)"], objective=["longest", "maximize -step(c2)"]
        ),
    }
    files = [tmp_path / "runs.csv", tmp_path / "runs.json"]
    comparison = tm.compare(models, ["backtrack", "warnsdorff"], seeds=2, time_limit=None, outputs=files)
    assert list(comparison.finished()) == list(comparison.runs())
    assert {
        (row.model, row.strategy, row.status, row.objective and str(row.objective)) for row in comparison.rows
    } == {
        ("ring", "backtrack", "tour", None),
        ("ring", "warnsdorff", "tour", None),
        ("3x4", "backtrack", "impossible", None),
        ("3x4", "warnsdorff", "unknown", None),
        ("own", "backtrack", "tour", "[7, -1]"),
        ("own", "warnsdorff", "unsupported", None),
    }
    header, *lines = csv.reader(files[0].read_text().splitlines())
    assert header == ["model", "strategy", "seed", "status", "seconds", "peak_mb", "objective", "bound"]
    assert [line[3] for line in lines] == [row.status for row in comparison.rows]
    saved = json.loads(files[1].read_text())
    assert (saved["complete"], len(saved["rows"])) == (True, 12)
    assert saved["machines"][0]["versions"]["tourmodel"] == tm.__version__


def test_every_named_strategy_can_enter_and_a_formulation_gives_its_counts(tmp_path):
    entrants = [name for name in STRATEGIES if name not in ("auto", "weave")]  # those warm up at length
    files = [tmp_path / "runs.csv", tmp_path / "runs.json"]
    comparison = tm.compare("5x6", entrants, time_limit=np.int64(600), outputs=files)
    rows = {row.strategy: row for row in comparison.rows}
    assert {row.status for row in rows.values()} <= {"tour", "unknown"}
    assert rows["cpsat"].variables >= 2 * tm.Model("5x6").graph.number_of_edges()
    assert rows["cpsat"].constraints > 0 and rows["cpsat"].branches > 0
    assert rows["warnsdorff"].variables is None
    for path in files:
        resumed = tm.compare("5x6", entrants, time_limit=600, outputs=path, resume=True).rows
        assert [(row.variables, row.cuts, row.seconds) for row in resumed] == [
            (row.variables, row.cuts, row.seconds) for row in comparison.rows
        ]


def test_no_limits_and_an_interrupt(tmp_path):
    def interrupt(comparison, stage):
        if comparison.rows:
            raise KeyboardInterrupt

    question = {
        "models": ["3x3", "5x6"],
        "strategies": "warnsdorff",
        "time_limit": None,
        "memory_limit": None,
    }
    files = [tmp_path / "runs.json", tmp_path / "report.html"]
    with pytest.raises(KeyboardInterrupt) as stop:
        tm.compare(**question, outputs=files, progress=interrupt)
    assert [(row.model, row.status) for row in stop.value.result.rows] == [("3x3", "unknown")]
    assert json.loads(files[0].read_text())["time_limit"] is None
    assert tm.compare(**question, outputs=files, resume=True).rows[0] == stop.value.result.rows[0]
    assert "and no limits." in files[1].read_text()


def test_whatever_a_strategy_does_is_a_row():
    def raises(model):
        raise KeyError("oops")

    def cheats(model):
        return sorted(model.graph)

    def is_vast(model):
        reserve(1e18, "its table")

    def has_a_fresh_model(model):
        assert "built" not in model.graph.graph
        model.graph.graph["built"] = "by an earlier run"

    model = tm.Model("6x6")
    model.graph.graph["built"] = "off the clock"
    rows = tm.compare(model, [raises, cheats, is_vast, has_a_fresh_model], seeds=2, time_limit=None).rows
    assert [row.status for row in rows] == ["error", "error", "unknown", "unknown"] * 2
    notes = ["KeyError: 'oops'", "wrong tour", "its table needs", "gave up"] * 2
    assert [row for row, note in zip(rows, notes, strict=True) if note not in row.note] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"models": []}, "no model"),
        ({"models": [8]}, "8 is not a Model"),
        ({"strategies": []}, "no strategy"),
        ({"strategies": ["cpsat:lineariation_level=2"]}, "Did you mean"),
        ({"seeds": 0}, "seeds must be"),
        ({"seeds": 99_999}, "499,995 runs"),
        ({"time_limit": float("nan")}, "time limit must be"),
        ({"memory_limit": -1}, "memory limit must be"),
        ({"title": 5}, "title must be text"),
        ({"jobs": 0}, "jobs must be"),
        ({"jobs": 2, "scheduler": ""}, "not both"),
        ({"outputs": ["runs.xlsx"]}, "unknown format"),
        ({"resume": True, "afresh": True}, "resume or afresh"),
        ({"resume": True}, "nothing to resume from"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(arguments, message):
    with pytest.raises(tm.InputError, match=message):
        tm.compare(**{"models": "6x6", "progress": pytest.fail} | arguments)
