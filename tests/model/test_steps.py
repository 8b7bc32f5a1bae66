import numpy as np
import pytest

import tourmodel as tm
from tests.search.exact.clues.puzzles import numbered_tours, small_puzzle
from tourmodel.model.steps import possible_steps


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_narrowing_keeps_the_tour_that_the_clues_came_from(closed, seed):
    model = tm.Model("8x8", closed=closed)
    tour = tm.solve(model, strategy="cpsat", seed=seed).tour
    puzzle = model.replace(clues={square: step for step, square in enumerate(tour, 1) if step % 4 == seed})
    possible = possible_steps(puzzle)
    assert possible[np.arange(64), tour.cells].all()
    assert possible.mean() < 0.25
    assert tm.solve(puzzle, strategy="cpsat", time_limit=None).status == "tour"


@pytest.mark.parametrize("seed", range(100, 140))
def test_narrowing_keeps_every_tour(seed):
    model = small_puzzle(seed)
    possible, cells = possible_steps(model), model.board.cells
    for tour in numbered_tours(model):
        assert possible[np.arange(len(cells)), np.searchsorted(cells, tour.cells)].all()


def test_a_one_way_move_is_taken_only_forward():
    ring = tm.Model("3x3", holes=["b2"], clues={"a1": 1})
    assert possible_steps(ring).sum() == 14
    assert possible_steps(ring.replace(one_way=[("a1", "b3")])).sum() == 8


def test_clues_too_far_apart_leave_nothing():
    assert not possible_steps(tm.Model("8x8", clues={"a1": 63, "h8": 3})).any()
