import pytest

import tourmodel as tm
from tourmodel.search.heuristic.straightening import turn_bound
from tourmodel.search.job import Job


def plain_bound(model):
    return model.goal.plain_bound(model.setting)


def bound_of(model):
    job = Job()
    turn_bound.bound_turns(model, job)
    return job.bound


@pytest.mark.parametrize("tile", [9, 2500])
@pytest.mark.parametrize(
    "keys",
    [
        {"board": "6x6"},
        {"board": "5x5", "closed": False},
        {"board": "5x5", "piece": "wazir", "closed": False},
        {"board": "4x5", "piece": "king", "holes": ["b2"]},
        {"board": "2x3x3", "piece": "wazir"},
    ],
    ids=str,
)
def test_the_bound_never_passes_the_optimum(keys, tile, monkeypatch):
    monkeypatch.setattr(turn_bound, "TILE", tile)
    model = tm.Model(**keys, objective="fewest-turns")
    assert (
        plain_bound(model) <= bound_of(model) <= tm.solve(model, strategy="cpsat", time_limit=None).objective
    )


def test_a_knight_turns_about_twice_for_each_square_of_the_edge():
    model = tm.Model("20x20", objective="fewest-turns")
    assert (plain_bound(model), bound_of(model)) == (80, 132)
