import dataclasses
import json
import os
import signal
import threading

import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.proof import Group
from tourmodel.errors import InternalError
from tourmodel.search.table import STRATEGIES

ENDLESS = tm.Model("9x9")  # the backtracker does not count colours


def plant(monkeypatch, outcome):
    """Make `weave` a faulty strategy."""
    faulty = dataclasses.replace(STRATEGIES["weave"], search=lambda model, job: outcome(model))
    monkeypatch.setitem(STRATEGIES, "weave", faulty)


def test_a_time_limit_gives_unknown_and_never_impossible():
    answer = tm.solve(ENDLESS, strategy="backtrack", time_limit=0.2)
    assert (answer.status, answer.reason) == ("unknown", None)
    assert "time limit of 0.2 s" in answer.note


def test_a_wrong_tour_never_reaches_the_user(monkeypatch):
    plant(monkeypatch, lambda model: tm.Tour(model, range(36)))
    with pytest.raises(InternalError, match="not a knight's move"):
        tm.solve(tm.Model("6x6"), strategy="weave")


def test_a_wrong_proof_never_reaches_the_user(monkeypatch):
    plant(monkeypatch, lambda model: tm.Reason("dead-end", "", tm.Proof((Group(1, np.array([0])),))))
    with pytest.raises(InternalError, match="the proof fails"):
        tm.solve(tm.Model("6x6"), strategy="weave")


def test_the_cross_check_catches_a_wrong_no(monkeypatch):
    plant(monkeypatch, lambda model: tm.Reason("search", ""))
    with pytest.raises(InternalError, match="weave says impossible, backtrack says tour"):
        tm.solve(tm.Model("6x6"), strategy="weave", cross_check=True)


def test_the_cross_check_says_how_it_went():
    assert tm.solve(tm.Model("6x6"), cross_check=True).cross_check == "agreed"
    assert tm.solve(ENDLESS, cross_check=True, time_limit=1).cross_check == "ran out of time"


@pytest.mark.parametrize(("strategy", "model"), [("backtrack", ENDLESS), ("cpsat", tm.Model("120x120"))])
def test_ctrl_c_raises_keyboard_interrupt_even_after_a_solve(strategy, model):
    assert tm.solve(tm.Model("6x6"), strategy="cpsat").tour
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        tm.solve(model, strategy=strategy, time_limit=None)


def test_progress_names_the_stage():
    def stop_there(stage):
        if stage == "backtracking":
            raise LookupError(stage)

    with pytest.raises(LookupError, match="backtracking"):
        tm.solve(ENDLESS, strategy="backtrack", time_limit=300, progress=stop_there)


@pytest.mark.parametrize(
    "options",
    [{"time_limit": 0}, {"time_limit": float("nan")}, {"seed": 1.5}, {"workers": 0}, {"strategy": "wave"}],
)
def test_bad_options_are_bad_input(options):
    with pytest.raises(tm.InputError):
        tm.solve(tm.Model("6x6"), **options)


@pytest.mark.parametrize("seed", [-1, 2**31, 2**80])
def test_any_whole_number_is_a_seed(seed):
    assert tm.solve(tm.Model("6x6"), seed=seed).tour


def test_the_json_of_a_proof_has_all_three_keys():
    fields = json.loads(tm.solve(tm.Model("3x3")).to_json())
    assert (fields["format"], fields["status"], fields["model"]) == (1, "impossible", {"board": "3x3"})
    assert fields["reason"]["proof"] == {
        "weights": [{"weight": 1, "squares": [[1, 1]]}],
        "regions": [],
        "ends": 0,
    }


def test_every_public_name_exists():
    assert all(callable(getattr(tm, name)) for name in tm.__all__)
