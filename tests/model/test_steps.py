import numpy as np
import pytest

import tourmodel as tm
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


def test_clues_too_far_apart_leave_nothing():
    assert not possible_steps(tm.Model("8x8", clues={"a1": 63, "h8": 3})).any()
