import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.puzzles.random_tours import shuffled
from tourmodel.search.job import Job


def snake(side):
    rows = np.arange(side * side).reshape(side, side)
    rows[1::2] = rows[1::2, ::-1].copy()
    return rows.ravel().tolist()


def moves(nodes):
    return set(map(frozenset, pairwise(nodes)))


@pytest.mark.parametrize(
    ("side", "rules", "most"),
    [
        (14, {}, 0.4),
        (14, {"start": (0, 0), "end": (13, 0), "require": [((0, 3), (0, 4))]}, 0.4),
        (8, {"clues": {(0, 0): 1, (4, 4): 37}}, 0.6),
    ],
)
def test_little_is_left_of_a_snake(side, rules, most):
    model = tm.Model(f"{side}x{side}", piece="king", closed=False, **rules)
    nodes = shuffled(model, snake(side), random.Random(0), Job())
    assert not tour_faults(tm.Tour(model, nodes))
    assert len(moves(nodes) & moves(snake(side))) < most * side * side


def test_every_tour_of_a_small_board_comes_up_about_as_often():
    model, rng = tm.Model("3x3", piece="wazir", closed=False), random.Random(0)
    seen = Counter(tuple(shuffled(model, snake(3), rng, Job())) for _ in range(400))
    assert len(seen) == tm.count(model, directed=True).count == 40
    assert max(seen.values()) < 25
