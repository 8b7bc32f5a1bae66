import itertools
from collections import Counter

import numpy as np
import pytest

from tests.counting.models import oracle_tours, random_model
from tourmodel import Model, Tour
from tourmodel.answer.check_tour import tour_faults
from tourmodel.model.orbits import orbits, symmetries, symmetry_group


def test_a_symmetry_takes_tours_to_tours():
    """Only a model with a tour, and with a symmetry that moves a square, counts as tried."""
    tried, seeds = Counter(), itertools.count(400)
    while len(tried) < 2 or min(tried.values()) < 15:
        model = random_model(seed := next(seeds), rules=seed % 2, require=[], start=None)
        cells = model.board.cells
        motions = [to for to in (*symmetries(model), *symmetry_group(model)) if (to[cells] != cells).any()]
        if motions and (tours := oracle_tours(model)):
            tried[bool(model.demands)] += 1
            for to, tour in itertools.product(motions, tours[:: 1 + len(tours) // 5]):
                assert tour_faults(Tour(model, to[tour.cells])) == [], repr(model)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (Model("8x8"), 10),
        (Model("4x6"), 6),
        (Model("4x4x4"), 4),
        (Model("30x50", wrap="torus"), 1),
        (Model("6x6", wrap="cylinder"), 3),
        (Model("6x6", wrap="mobius"), 9),
        (Model("4x4", symmetry="mirror"), 4),
        (Model("4x4", symmetry="quarter-turn"), 3),
        (Model("4x4", end="a1"), 10),
        (Model("4x4", holes=["a2"]), 16),
        (Model("4x4", clues={"a2": 3}), 16),
        (Model("4x4", forbid=[["a1", "b3"]]), 16),
        (Model("4x4", require=[["a1", "b3"], ["d1", "c3"]]), 8),
    ],
    ids=repr,
)
def test_the_number_of_orbits(model, expected):
    assert len(np.unique(orbits(model))) == expected
