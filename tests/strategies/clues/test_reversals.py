import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.strategies.clues.reversals import search, steer
from tourmodel.strategies.job import Job


def plain_tour(model, seed=0):
    return tm.solve(model.replace(clues=None), seed=seed, time_limit=None).tour


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    "model",
    [
        tm.Model("30x30"),
        tm.Model("16x16", closed=False),
        tm.Model("16x16", closed=False, start="a1"),
        tm.Model("16x16", closed=False, start="a1", end="h9"),
        tm.Model("16x16", start="a1", end="b3"),
        tm.Model("16x16", end="h8"),
        tm.Model("16x16", require=[("h8", "i10"), ("h8", "g6")], forbid=[("c3", "d5")], holes=["a1", "a16"]),
        tm.Model("13x13", wrap="torus"),
        tm.Model("6x6x6"),
    ],
    ids=repr,
)
def test_a_tour_is_steered_to_the_clues_of_another(model, seed):
    squares = plain_tour(model, seed).squares
    puzzle = model.replace(clues={squares[40]: 41, squares[99]: [100, 102], squares[150]: 151})
    assert tour_faults(steer(puzzle, plain_tour(puzzle), Job())) == []


def test_clues_that_cannot_be_met_give_nothing():
    model = tm.Model("12x12", start="a1", clues={"a1": 2})
    assert search(model, Job()) is None
    assert steer(model, plain_tour(model), Job()) is None
