import itertools

import numpy as np
import pytest

from tourmodel import Model
from tourmodel.answer.check_tour import tour_faults
from tourmodel.problem.problem import Problem
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job
from tourmodel.search.reductions import streamliners

LINES = ["rows", "columns"]
OWN_WORDS = "all(sum(step(s) for s in line) == 260 for line in rows + columns)"


def found(model):
    return next(filter(None, streamliners.turns(Problem(model), Job())), None)


@pytest.mark.parametrize(
    "model",
    [
        Model("8x8", sums=LINES),
        Model("8x8", closed=False, constraints=[OWN_WORDS]),
        Model("8x8", piece="king", sums=LINES, forbid=[["a1", "b2"]]),
        Model("12x12", piece="king", closed=False, sums=LINES),
    ],
    ids=repr,
)
def test_a_magic_tour_is_found(model):
    assert streamliners.suits(Problem(model)) and streamliners.waits(Problem(model)) == 0
    tour = found(model)
    assert not tour_faults(tour)
    steps = (np.argsort(tour.cells) + 1).reshape(model.board.shape)
    assert len({*steps.sum(axis=0), *steps.sum(axis=1)}) == 1


@pytest.mark.parametrize(
    ("board", "closed", "lines"), list(itertools.product(["2x4", "3x3"], [False, True], LINES))
)
def test_the_mixes_end_with_a_tour_exactly_if_there_is_one(board, closed, lines):
    model = Model(board, piece="king", closed=closed, sums=[lines])
    tour = found(model)
    assert (tour is None) == (next(backtrack.tours(model, Job()), None) is None)
    assert tour is None or not tour_faults(tour)


def test_a_short_sum_waits_and_other_rules_do_not_suit():
    short = Problem(Model("20x20", constraints=["step(a1) + step(b2) + step(c3) == 300"]))
    assert streamliners.suits(short) and streamliners.waits(short) > 0
    assert not streamliners.suits(short.replace(constraints=["step(a1) < step(b2)"]))
    assert not streamliners.suits(short.replace(visit=[]))
