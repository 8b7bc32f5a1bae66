"""Mixes of rules and objectives through `auto`. With no time limit it goes on until it has the answer."""

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.problem.problem import Problem
from tourmodel.search import auto
from tourmodel.search.job import Job

MIXES = {
    "sums and one-way moves": {
        "sums": [{"squares": ["c3", "k9", "x20"], "total": 1000}],
        "one_way": [("a1", "b3"), ("h8", "j9")],
    },
    "an order and marks": {"order": ["a1", "z26", "m13"], "constraints": ["straight(e5) and turns(f9)"]},
    "clues and a rule of its own": {
        "clues": {"a1": 1, "p16": 301},
        "constraints": ["step(c9) > step(w3) + 99"],
    },
    "symmetry and a rule of its own": {
        "symmetry": "half-turn",
        "constraints": ["step(c9) < step(d9) < step(e9)"],
    },
}


def first_turns_with_a_tour(model):
    job = Job()
    turns = auto.turns(Problem(model), job)
    while job.best is None:
        next(turns)
    return job, turns


@pytest.mark.parametrize("name", MIXES)
def test_a_mix_of_rules_on_a_board_that_is_large_for_the_solvers(name):
    assert tm.solve(tm.Model("40x40", **MIXES[name]), time_limit=None).status == "tour"


@pytest.mark.parametrize("objective", ["fewest-turns", "fewest-crossings", "maximize step(h8)"])
@pytest.mark.parametrize("name", list(MIXES)[:2])
def test_an_objective_loses_no_tour_and_then_improves_it(name, objective):
    job, turns = first_turns_with_a_tour(tm.Model("30x30", objective=objective, **MIXES[name]))
    first = job.best
    while job.best is first and not job.is_optimal:
        next(turns)
    assert tour_faults(first) == tour_faults(job.best) == []
    assert job.best.value != first.value or job.is_optimal


def test_longest_keeps_an_order_on_a_board_without_a_full_tour():
    answer = tm.solve(tm.Model("31x31", order=["a1", "z26", "m13"], objective="longest"), time_limit=None)
    assert answer.objective == answer.bound == 960


def test_a_later_objective_chooses_which_square_to_leave_out():
    model = tm.Model("15x15", objective=["longest", "minimize visited(h8)"])
    answer = tm.solve(model, time_limit=None)
    assert answer.objective == answer.bound == [224, 0]


def test_the_rule_that_is_not_kept_is_named():
    """A corner's two moves make one angle, and the search cannot know that."""
    job = Job()
    model = tm.Model("60x60", order=["c3", "h8"], constraints=["turns(e5)", "angle(a1) == 90"])
    turns = auto.turns(Problem(model), job)
    while len(job.unkept) != 1:
        next(turns)
    assert job.describe("mending") == "1 rule still broken (constraints): mending"
    assert "angle(a1)" in job.unkept[0].words(model.board)


def best_after(model, rounds):
    job = Job(workers=1)
    for _ in zip(range(rounds), auto.turns(Problem(model), job), strict=False):
        if job.is_optimal:
            break
    assert tour_faults(job.best) == []
    return job.best.value


@pytest.mark.parametrize("prize", ["20 * visited(e5) - cost", "20 * visited(e5) - length"])
def test_a_best_tour_of_one_square_is_improved(prize):
    model = tm.Model("10x10", closed=False, visit=["a1"], objective=f"maximize {prize}")
    assert best_after(model, 8) > 0


@pytest.mark.parametrize("graph", [nx.star_graph(300), nx.empty_graph(100)], ids=["star", "no edges"])
def test_a_graph_whose_tours_are_too_short_to_walk_on(graph):
    model = tm.Model(graph, closed=False, visit=[], objective="maximize step(squares[5])")
    assert best_after(model, 4) <= 3
