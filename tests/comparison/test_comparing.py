import csv
import ctypes
import json
import os
import signal
import subprocess
import sys
import time

import networkx as nx
import numpy as np
import psutil
import pytest

import tourmodel as tm
from tourmodel.runtime.memory import reserve
from tourmodel.search.table import STRATEGIES


def is_gone(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_every_strategy_meets_every_model(tmp_path):
    models = {
        "ring": tm.Model(nx.cycle_graph(5)),
        "3x4": "3x4",
        "turns": tm.Model("3x10", objective="fewest-turns"),
    }
    files = [tmp_path / "runs.csv", tmp_path / "runs.json"]
    comparison = tm.compare(models, ["backtrack", "warnsdorff"], seeds=2, jobs=2, outputs=files)
    assert [row.key for row in comparison.rows] == list(comparison.runs())
    assert {(row.model, row.strategy, row.status, row.objective) for row in comparison.rows} == {
        ("ring", "backtrack", "tour", None),
        ("ring", "warnsdorff", "tour", None),
        ("3x4", "backtrack", "impossible", None),
        ("3x4", "warnsdorff", "unknown", None),
        ("turns", "backtrack", "tour", 26),
        ("turns", "warnsdorff", "unsupported", None),
    }
    header, *lines = csv.reader(files[0].read_text().splitlines())
    assert header[:7] == ["model", "strategy", "seed", "status", "seconds", "peak_mb", "objective"]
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


def test_a_run_does_not_inherit_what_a_dask_nanny_sets(monkeypatch):
    def tells(model):
        raise KeyError(os.environ["PYTHONHASHSEED"], os.environ.get("MALLOC_TRIM_THRESHOLD_"))

    monkeypatch.setenv("PYTHONHASHSEED", "6640")
    monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
    assert "('0', None)" in tm.compare("6x6", tells).rows[0].note


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("unruly")


@pytest.fixture(scope="module")
def unruly(folder):
    """The rows of strategies that misbehave, each in its own way."""
    (folder / "slow_to_import.py").write_text("import time\ntime.sleep(4.5)\n")

    def hangs(model):
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        (folder / "hung").write_text(f"{os.getpid()} {helper.pid}")
        ctypes.PyDLL(None).sleep(600)  # holds the interpreter's lock

    def crashes(model):
        os.kill(os.getpid(), signal.SIGKILL)

    def exits(model):
        os._exit(0)

    def kills_its_host(model):
        (folder / "orphan").write_text(str(os.getpid()))
        os.kill(os.getppid(), signal.SIGKILL)
        time.sleep(600)

    def raises(model):
        raise KeyError("oops")

    def cheats(model):
        return sorted(model.graph)

    def imports(model):
        sys.path.append(str(folder))
        import slow_to_import  # noqa: F401

    def has_a_fresh_model(model):
        assert not {"moves", "graph"} & set(vars(model))

    entrants = [hangs, crashes, exits, kills_its_host, raises, cheats, imports, has_a_fresh_model]
    model = tm.Model("6x6")
    assert len(model.graph) == 36
    return {row.strategy: row for row in tm.compare(model, entrants, time_limit=2).rows}


@pytest.mark.parametrize(
    ("strategy", "status", "note"),
    [
        ("hangs", "unknown", "was killed"),
        ("crashes", "error", "signal 9"),
        ("exits", "error", "exited with 0"),
        ("kills_its_host", "error", "hosted it was killed"),
        ("raises", "error", "KeyError: 'oops'"),
        ("cheats", "error", "wrong tour"),
        ("imports", "unknown", "gave up"),
        ("has_a_fresh_model", "unknown", "gave up"),
    ],
)
def test_whatever_a_strategy_does_is_a_row(unruly, strategy, status, note):
    assert unruly[strategy].status == status
    assert note in unruly[strategy].note


def test_no_process_outlives_its_run(unruly, folder):
    pids = f"{(folder / 'hung').read_text()} {(folder / 'orphan').read_text()}".split()
    assert [is_gone(int(pid)) for pid in pids] == [True] * 3


def test_memory_is_measured_and_limited_and_compiling_stops_the_clock():
    def modest(model):
        assert b"x" * 60_000_000

    def greedy(model):
        hoard = [b"x" * 10_000_000 for _ in range(30)]
        time.sleep(600 + len(hoard))

    def compiles(model):
        import numba

        from tourmodel.runtime import budget

        began = budget.current.get().began
        budget.current.get().within(600, lambda part: numba.njit(lambda: 1)())
        assert budget.current.get().began > began

    def vast(model):
        reserve(1e18, "its table")

    small, large, compiled, refused = tm.compare(
        "6x6", [modest, greedy, compiles, vast], memory_limit=150
    ).rows
    assert (refused.status, refused.note[:15]) == ("unknown", "its table needs")
    assert (small.note, 50 < small.peak_mb < 80) == ("modest gave up", True)
    assert (large.status, large.note) == ("unknown", "the memory limit of 150 MB passed")
    assert compiled.note == "compiles gave up"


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
        ({"resume": True}, "nothing to resume from"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(arguments, message):
    with pytest.raises(tm.InputError, match=message):
        tm.compare(**{"models": "6x6", "progress": pytest.fail} | arguments)
