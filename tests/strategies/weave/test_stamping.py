import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("512x512", {}),
        ("501x602", {}),
        ("602x501", {"start": "a1"}),
        ("520x520", {"end": (255, 256)}),
        ("520x520", {"start": (31, 31), "end": (32, 33)}),
        ("501x503", {"closed": False}),
        ("501x503", {"closed": False, "end": (500, 502)}),
        ("501x503", {"closed": False, "start": (0, 0), "end": (250, 250)}),
        ("500x500", {"closed": False, "start": (0, 0), "end": (0, 1)}),
        ("14x20000", {}),
        ("20000x15", {"closed": False}),
        ("500x500", {"piece": "wazir"}),
        ("600x600", {"piece": "zebra"}),
        ("501x503", {"wrap": "torus"}),
        ("501x503", {"wrap": "mobius"}),
        ("500x503", {"wrap": "klein", "closed": False}),
        ("501x503", {"wrap": "torus", "start": (0, 0), "end": (500, 2)}),
        ("501x503", {"piece": "king", "start": (250, 250)}),
        ("500x500", {"piece": [[1, 2], [1, 3]]}),
    ],
)
def test_stamps_without_building_the_move_graph(board, keys):
    model = tm.Model(board, **keys)
    tour = tm.solve(model, time_limit=None).tour
    assert "moves" not in vars(model)
    assert tour_faults(tm.Tour(model, tour.cells)) == []


@pytest.mark.parametrize("keys", [{"piece": "king"}, {"wrap": "torus"}])
def test_a_start_that_stamping_cannot_take_is_no_proof(keys):
    assert tm.solve(tm.Model("501x501", start=(250, 251), **keys), time_limit=None).status == "tour"


def test_any_two_ends_of_the_right_colours():
    rng = np.random.default_rng(0)
    for _ in range(12):
        shape = rng.integers(500, 560, 2)
        start, end = rng.integers(0, rng.choice([6, 40, 500]), (2, 2))
        if tuple(start) != tuple(end):
            model = tm.Model(np.ones(shape, bool), closed=False, start=start, end=end)
            fits = sum(start) % 2 == sum(end) % 2 == 0 if shape.prod() % 2 else sum(start + end) % 2 == 1
            assert tm.solve(model, time_limit=None).status == ("tour" if fits else "impossible")
            assert "moves" not in vars(model)


def test_the_blocks_are_solved_afresh_for_each_seed():
    one, again, other = (
        tm.solve(tm.Model("500x500"), seed=seed, time_limit=None).tour.grid for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)
