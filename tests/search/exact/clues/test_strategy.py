import numpy as np
import pytest

import tourmodel as tm
from tests.search.exact.clues.puzzles import cut_from_a_tour
from tourmodel.errors import MemoryLimitError
from tourmodel.problem.problem import Problem
from tourmodel.runtime import memory
from tourmodel.search import auto
from tourmodel.search.exact.clues import searching, strategy
from tourmodel.search.job import Job
from tourmodel.search.scheduler import settled


def outcomes(model):
    return list(strategy.turns(Problem(model), Job()))


@pytest.mark.parametrize(("size", "piece", "every"), [("8x8", "knight", 2), ("20x20", "king", 6)])
def test_auto_searches_the_steps(size, piece, every):
    answer = tm.solve(cut_from_a_tour(tm.Model(size, piece=piece, closed=False), every), time_limit=None)
    assert (answer.status, answer.strategy) == ("tour", "clues")


def test_a_no_that_takes_search_names_clues_that_clash_by_themselves():
    model = tm.Model("5x5", closed=False, clues={"a1": 3, "c3": [1, 25], "a5": 5, "e5": 9})
    reason = settled(strategy.turns(Problem(model), Job()))
    (clash,) = reason.clash
    assert "SAT" in reason.text and len(clash.parts) == 2
    assert tm.solve(model.replace(clues=clash), strategy="backtrack", time_limit=None).status == "impossible"


def test_other_methods_take_a_turn_where_the_board_is_to_blame(monkeypatch):
    for effort in ("CONFLICTS", "ARCS", "ARCS_A_STEP"):
        monkeypatch.setattr(searching, effort, 1)
    assert tm.solve(tm.Model("4x10", clues={"a1": 1}), time_limit=None).status == "impossible"


def test_without_sat_a_failure_is_left_to_the_next_way(monkeypatch):
    for effort in ("MOST_EXITS", "ARCS", "ARCS_A_STEP"):
        monkeypatch.setattr(searching, effort, 1)
    assert outcomes(tm.Model("4x10", clues={"a1": 1})) == [None] * strategy.TURNS_WITHOUT_SAT


def test_an_objective_is_given_a_first_tour():
    model, job = cut_from_a_tour(tm.Model("8x8"), 4).replace(objective="fewest-turns"), Job()
    turns = auto.turns(Problem(model), job)
    while job.best is None:
        next(turns)
    assert job.best.model is model and job.finder == "clues"


def test_other_rules_are_left_alone():
    assert outcomes(tm.Model("6x6", clues={"a1": 1}, sums=["rows"])) == []


def test_the_memory_guard_comes_before_the_table(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 1 << 20)
    model = tm.Model("100x100", clues={(row, col): 1 + 100 * row + col for row, col in np.ndindex(25, 25)})
    with pytest.raises(MemoryLimitError, match="table of steps"):
        strategy.step_search(model, Job())


def test_a_sparse_puzzle_has_a_second_solution_and_a_full_one_has_none():
    model = tm.Model("12x12", piece="king", closed=False)
    tour = tm.solve(model, time_limit=None).tour
    full = {square: step for step, square in enumerate(tour, 1)}
    sparse = dict(list(full.items())[::8])
    counts = [tm.count(model.replace(clues=clues), limit=2, time_limit=None) for clues in (full, sparse)]
    assert [(count.count, count.complete) for count in counts] == [(1, True), (2, False)]


def test_a_few_clues_on_a_large_board_are_left_alone_and_have_a_second_solution():
    model = tm.Model("24x24", clues={"a1": 1, "m13": 301})
    assert outcomes(model) == []
    assert tm.count(model, limit=2, time_limit=None).count == 2


def test_starts_agree_with_a_solve_for_each_square():
    model = tm.Model("3x4", piece="king", closed=False, clues={"a1": 3, "d3": [8, 9]})
    squares = list(np.ndindex(3, 4))
    expected = [at for at in squares if tm.solve(model.replace(start=at), strategy="backtrack").tour]
    assert 0 < len(expected) < len(squares)
    assert list(tm.starts(model, time_limit=None).starts) == expected
