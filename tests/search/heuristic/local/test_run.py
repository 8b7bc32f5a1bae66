"""What a run keeps up to date, exchange by exchange, must be what the checker works out afresh."""

import itertools

import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.problem.problem import Problem
from tourmodel.search.heuristic.local.run import Landscape, Run
from tourmodel.search.job import Job

BOARDS = [
    tm.Model("10x10"),
    tm.Model("9x9", closed=False),
    tm.Model("8x8", closed=False, piece="king", start="a1", end="d4"),
    tm.Model("8x8", piece="king", start="c3", require=[("e5", "e6")], holes=["b7"]),
    tm.Model("8x9", piece="king", symmetry="half-turn"),
    tm.Model("7x7", piece="wazir", tiling="hex", closed=False),
]
OBJECTIVES = [
    "fewest-turns",
    "fewest-crossings",
    "cheapest",
    "maximize sum(angle(s) == 90 or straight(s) for s in squares)",
    "minimize max(step(s) for s in rows[2]) - min(step(s) for s in rows[2])",
    "maximize sum(goes(a, b) * (a.row - 2 * b.col) for a, b in moves) // 3 + step(squares[9]) % 7",
]


def begun(model, tour):
    run = Run(Landscape(Problem(model)), Job(), np.random.default_rng(0))
    assert run.load(tm.Tour(model, tour.cells))
    return run


def priced(model):
    rng = np.random.default_rng(0)
    return model.replace(costs=[{"arc": move, "cost": int(rng.integers(9))} for move in model.graph.edges])


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_the_value_of_a_run_is_that_of_its_tour(board, objective):
    first = tm.solve(board, time_limit=None).tour
    for leaves_out in (False, True):
        model = priced(board).replace(objective=objective, visit=first.squares[::9] if leaves_out else None)
        run = begun(model, first)
        before = run.value
        assert before == model.goal.sense * tm.Tour(model, first.cells).value
        for _ in itertools.chain(run.sweep(30), run.sweep(30)):
            tour = run.tour()
            assert tour_faults(tour) == []
            assert run.value == model.goal.sense * tour.value <= before


@pytest.mark.parametrize("board", BOARDS[:4], ids=repr)
def test_a_run_is_broken_just_when_the_checker_finds_a_fault(board):
    """The rules are read off one tour. The run begins at that, and at others."""
    tours = [tm.solve(board, seed=seed, time_limit=None).tour for seed in range(4)]
    squares = tours[0].squares
    first, second = (f"square{squares[step]}" for step in (20, 40))
    for rule in (
        {"clues": {squares[9]: 10, squares[30]: 31, squares[44]: [5, 45]}},
        {"order": squares[5::13]},
        {"one_way": list(itertools.pairwise(squares))[::4]},
        {"sums": [{"squares": squares[10:13], "total": 36}]},
        {
            "constraints": [
                f"step({second}) - step({first}) in (20, 21) and different(step(s) for s in rows[0])"
            ]
        },
    ):
        model = board.replace(**rule)
        broken = [begun(model, tour).is_broken for tour in tours]
        assert not broken[0] and any(broken), rule
        for tour, is_broken in zip(tours, broken, strict=True):
            assert is_broken or tour_faults(tm.Tour(model, tour.cells)) == [], rule
