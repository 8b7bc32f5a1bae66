import json
import os
import signal
import sys

import networkx as nx
import pytest
from bs4 import BeautifulSoup

import tourmodel as tm
from tourmodel.runtime import budget, jit


def has_closed_tour(m, n):
    """Schwenk's theorem."""
    m, n = sorted((m, n))
    return not (m * n % 2 or m in (1, 2, 4) or (m == 3 and n in (4, 6, 8)))


def test_schwenks_theorem(many_open_files):
    result = tm.batch("1..6x1..10", jobs=2, time_limit=None)
    sizes = [(m, n) for m in range(1, 7) for n in range(1, 11)]
    expected = [(f"{m}x{n}", "tour" if has_closed_tour(m, n) else "impossible") for m, n in sizes]
    assert [(row.model, row.status) for row in result.rows] == expected
    assert result.complete and all(tm.verify(answer).valid for answer in result.answers.values())
    signs = [sign for line in result.text.splitlines()[1:7] for sign in line.split()[1:]]
    assert signs == ["T" if has_closed_tour(*size) else "." for size in sizes]


def test_the_answers_are_those_of_solve_and_keys_apply_to_all():
    models = ["5x5", tm.Model("3x7", title="strip"), tm.Model(nx.path_graph(4), title="path")]
    result = tm.batch(models, closed=False, seed=3, time_limit=None)
    assert [row.status for row in result.rows] == ["tour"] * 3
    for answer in result.answers.values():
        assert answer.tour.squares == tm.solve(answer.model, seed=3, time_limit=None).tour.squares


def test_counting():
    result = tm.batch(["3..4x4..5", "5x5"], count=True, closed=False, limit=100, time_limit=None)
    counts = [(row.count, row.complete) for row in result.rows]
    assert counts == [(8, True), (0, True), (0, True), (82, True), (100, False)]
    assert result.complete and "100+" in result.text
    assert json.loads(result.to_json())["rows"][3]["count"] == 82


def test_own_rules_maps_and_a_list_of_objectives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wall.txt").write_text("x - -\n- - -\n- - -\n")
    keys = {
        "closed": False,
        "maps": {"wall": tmp_path / "wall.txt"},
        "constraints": ["not any(visited(s) for s in where(wall))"],
        "objective": ["longest", "maximize -step(c2)"],
    }
    files = ["a.csv", "a.jsonl"]
    result = tm.batch("3x3", strategy="backtrack", time_limit=None, outputs=files, **keys)
    assert result.rows[0].objective == result.rows[0].bound == result.answers["3x3"].objective
    assert result.text.splitlines()[1].split()[:5] == ["3x3", "9", "tour", "[7,", "-1]*"]
    for file in files:
        assert (
            tm.batch("3x3", strategy="backtrack", time_limit=None, outputs=file, **keys).rows == result.rows
        )
    (tmp_path / "wall.txt").write_text("- x -\n- - -\n- - -\n")
    with pytest.raises(tm.InputError, match="answers another question"):
        tm.batch("3x3", strategy="backtrack", time_limit=None, outputs=files, **keys)


def test_a_finished_batch_is_not_passed_off_as_the_work_of_a_changed_strategy(tmp_path):
    options = {"time_limit": None, "outputs": tmp_path / "a.csv"}
    first = tm.batch("3x3", strategy=lambda model: None, **options)
    with pytest.raises(tm.InputError, match="lambda may have changed"):
        tm.batch("3x3", strategy=lambda model: "impossible", **options)
    assert tm.batch("3x3", strategy=lambda model: None, resume=True, **options).rows == first.rows


def test_no_model_stops_the_others(tmp_path):
    def unruly(model):
        if model.title == "crashes":
            os.kill(os.getpid(), signal.SIGKILL)
        return {}["oops"] if model.title == "raises" else range(3)

    (tmp_path / "bad.toml").write_text("board = ")
    models = [tm.Model(nx.cycle_graph(3), title=kind) for kind in ("first", "raises", "crashes", "last")]
    unreadable = [tmp_path / "bad.toml", "missing.txt", "0x3", "9..3x4", 8]
    result = tm.batch([*unreadable, *models], strategy=unruly, time_limit=None)
    assert [row.is_unreadable for row in result.rows] == [True] * 5 + [False] * 4
    assert [row.status for row in result.rows[5:]] == ["tour", "error", "error", "tour"]


def test_a_file_that_never_ends_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tourmodel.experiments.batch.questions.LEAST_READING", 0)
    os.mkfifo(pipe := tmp_path / "board.txt")
    first, second = tm.batch([pipe, "0x0"], time_limit=0.01).rows
    os.close(os.open(pipe, os.O_RDWR))  # lets its reader go
    assert (first.status, "while it was read" in first.note) == ("unknown", True)
    assert "the board is empty" in second.note


def test_an_interrupt_keeps_the_rows_and_names_stay_text():
    def interrupt(result, stage):
        if result.rows:
            raise KeyboardInterrupt

    name = "<script>\x1b[2J</script>"
    with pytest.raises(KeyboardInterrupt) as stop:
        tm.batch({name: "3x3", "other": "4x4"}, time_limit=None, progress=interrupt)
    result = stop.value.result
    assert (result.summary, result.complete) == ("1 of 2 models: 1 with no tour.", False)
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    assert (page.find("script"), page.tbody.th.text) == (None, name)
    assert "\x1b" not in result.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"models": []}, "no model"),
        ({"strategy": "cpsta"}, "Did you mean 'cpsat'"),
        ({"peice": "king"}, "Did you mean 'piece'"),
        ({"seed": 0.5}, "seed must be"),
        ({"time_limit": 0}, "time limit must be"),
        ({"limit": 2}, "needs count"),
        ({"count": True, "limit": 0}, "limit must be"),
        ({"count": True, "strategy": "weave"}, "takes no strategy"),
        ({"jobs": 2, "scheduler": ""}, "not both"),
        ({"outputs": "all.json"}, "Did you mean '.jsonl'"),
        ({"resume": True}, "nothing to resume from"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(arguments, message):
    with pytest.raises(tm.InputError, match=message):
        tm.batch(**{"models": "6x6", "progress": pytest.fail} | arguments)


def test_under_a_short_limit_no_solver_is_imported_and_no_kernel_loaded_on_the_clock(monkeypatch):
    monkeypatch.setattr("tourmodel.experiments.batch.questions.AMPLE", 1000)

    def solves(model):
        before = set(sys.modules)
        for strategy in ("auto", "cpsat", "sat", "mip", "backtrack"):
            tm.solve(model, strategy=strategy, time_limit=None)
        late = {name for name in sys.modules.keys() - before if not name.startswith("tourmodel.runtime")}
        assert not [name for name in late if name.startswith(("tourmodel", "ortools", "networkx", "pysat"))]
        with jit.loading():
            assert budget.current.get().limit == float("inf")

    assert tm.batch("5x6", strategy=solves, time_limit=600).rows[0].note == "solves gave up"
