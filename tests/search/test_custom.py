import functools
import itertools
import sys

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.errors import UnsupportedError

RING = tm.Model("3x3", holes=["b2"])
AROUND = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)]


@pytest.mark.parametrize(
    "strategy",
    [
        lambda model: AROUND,
        lambda model: iter(AROUND),
        lambda model: np.array(AROUND),
        lambda model: AROUND + AROUND[:1],
        lambda model: ["a3", "c2", "a1", "b3", "c1", "a2", "c3", "b1"],
        functools.partial(lambda model, squares: squares, squares=AROUND),
    ],
)
def test_squares_may_come_in_any_usual_form(strategy):
    assert tm.solve(RING, strategy=strategy).tour.squares == AROUND


def test_it_may_hand_on_the_answer_of_another_strategy():
    def delegate(model, time_limit):
        return tm.solve(model, strategy="backtrack", time_limit=time_limit)

    answer = tm.solve(RING, strategy=delegate)
    assert (answer.status, answer.strategy) == ("tour", "delegate")


def test_a_graphs_squares_are_its_nodes():
    assert tm.solve(tm.Model(nx.cycle_graph("abc")), strategy=lambda model: model.graph).status == "tour"


def test_it_gets_the_settings_that_it_asks_for():
    seen = []
    tm.solve(RING, strategy=lambda model, seed: seen.append(seed), seed=7)
    tm.solve(RING, strategy=lambda model, **settings: seen.append(settings), time_limit=None)
    tm.solve(RING, strategy=lambda model, time_limit: seen.append(400 < time_limit <= 500), time_limit=500)
    assert seen == [7, {"seed": 0, "time_limit": None}, True]


def test_none_gives_up():
    assert tm.solve(RING, strategy=lambda model: None).status == "unknown"


def test_a_no_is_worded_as_a_claim():
    reason = tm.solve(RING, strategy=lambda model: "impossible").reason
    assert reason.proof is None
    assert "claims" in reason.text
    assert "nothing was checked" in reason.text


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda model: AROUND[:-1], "wrong tour: b1 is never visited"),
        (lambda model: sorted(AROUND), "wrong tour: 1 to 2.*not a knight's move"),
        (lambda model: itertools.cycle(AROUND), "more than once"),
        (lambda model: [(5, 5)], "off the 3x3 board"),
        (lambda model: [[1, 4, 7], [6, 0, 2], [3, 8, 5]], "a grid shaped like the board, but"),
        (lambda model: [], "it is empty"),
        (lambda model: False, "returned False, but a strategy returns"),
        (lambda model: "no", "returned 'no'"),
        (lambda model: 1 / 0, r"raised ZeroDivisionError: division by zero \(test_custom.py, line \d+\)"),
        (lambda model: (1 / 0 for _ in "a"), "raised ZeroDivisionError"),
        (lambda model: sys.exit(3), "raised SystemExit: 3"),
        (lambda board, start: None, "must take a model.*'start'"),
    ],
)
def test_its_faults_are_the_users(strategy, message):
    with pytest.raises(tm.InputError, match=message):
        tm.solve(RING, strategy=strategy)


def test_it_may_decline_a_model():
    def picky(model):
        raise NotImplementedError("no holes")

    with pytest.raises(UnsupportedError, match="picky does not take this model: no holes"):
        tm.solve(RING, strategy=picky)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "ideas").mkdir()
    (tmp_path / "ring_walker.py").write_text(f"def around(model):\n    return {AROUND}\n")
    (tmp_path / "ideas" / "ring_runner.py").write_text(f"def around(model):\n    return {AROUND}\n")
    (tmp_path / "ring_broken.py").write_text("\nimport not_installed_anywhere\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    "name", ["ring_walker:around", "ideas.ring_runner:around", "ideas/ring_runner.py:around"]
)
def test_a_function_is_imported_from_the_working_folder(folder, name):
    answer = tm.solve(RING, strategy=name)
    assert (answer.strategy, answer.tour.squares) == (name, AROUND)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ring_walker:arond", "no function 'arond'. Did you mean 'around'"),
        ("ring_walker:", "module:function"),
        ("ring_missing:around", "neither in the working folder nor installed"),
        ("ring_broken:around", r"No module named 'not_installed_anywhere' \(ring_broken.py, line 2\)"),
    ],
)
def test_a_function_that_cannot_be_imported_is_bad_input(folder, name, message):
    with pytest.raises(tm.InputError, match=message):
        tm.solve(RING, strategy=name)
