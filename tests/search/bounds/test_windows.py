import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.problem.problem import Problem
from tourmodel.search.bounds import windows
from tourmodel.search.exact.backtrack import tours
from tourmodel.search.job import Job


def bound_of(model):
    job = Job()
    list(windows.turns(Problem(model), job))
    return job.bound or 0


def with_stages(monkeypatch, objective, *stages):
    monkeypatch.setitem(windows.PLANS, objective, windows.PLANS[objective]._replace(stages=stages))


@pytest.mark.parametrize("objective", windows.PLANS)
def test_it_never_passes_the_optimum_of_the_oracle(objective, monkeypatch):
    with_stages(monkeypatch, objective, windows.Stage(0, 4), windows.Stage(1, 9), windows.Stage(2, 100))
    raised = 0
    for seed in range(150):
        model = small_model(seed, most=15)
        if model.is_graph or not model.geometry.is_flat or len(model.moves.to) > 50:
            continue
        model = model.replace(objective=objective)
        if values := [tour.value for tour in tours(model, Job())]:
            bound = bound_of(model)
            assert bound <= min(values), seed
            raised += bound > model.goal.plain_bound(model.setting)
    assert raised


@pytest.mark.parametrize("cells", [9, 100])
@pytest.mark.parametrize(
    ("board", "fewest"), [("3x10", (26, 55)), ("5x6", (28, 49)), ("6x6", (32, 52)), ("8x8", (45, 69))]
)
def test_it_never_passes_the_optimum_of_a_closed_knights_tour(board, fewest, cells, monkeypatch):
    for objective, optimum in zip(("fewest-turns", "fewest-crossings"), fewest, strict=True):
        with_stages(monkeypatch, objective, windows.Stage(int(cells < 100), cells))
        assert 0 < bound_of(tm.Model(board, objective=objective)) <= optimum


@pytest.mark.parametrize("objective", windows.PLANS)
@pytest.mark.parametrize("board", ["3x4", "3x7"])
def test_the_ends_of_an_open_tour_may_lie_in_any_windows(board, objective, monkeypatch):
    with_stages(monkeypatch, objective, *(windows.Stage(1, cells) for cells in (4, 9, 100)))
    model = tm.Model(board, closed=False, objective=objective)
    assert 0 < bound_of(model) <= min(tour.value for tour in tours(model, Job()))


def test_a_knight_turns_about_twice_for_each_square_of_the_edge():
    assert 8 * 20 - 28 <= bound_of(tm.Model("20x20", objective="fewest-turns")) <= 141


def test_a_knight_crosses_about_once_for_each_square_of_the_edge(monkeypatch):
    with_stages(monkeypatch, "fewest-crossings", windows.Stage(0, 100))
    assert 3 * 100 <= bound_of(tm.Model("100x100", objective="fewest-crossings")) <= 12 * 100


def test_it_says_nothing_where_squares_may_be_left_out():
    assert bound_of(tm.Model("8x8", objective="fewest-turns", visit=["a1"])) == 0


def test_a_window_that_must_hold_an_end_leaves_the_bound_true():
    model = tm.Model("3x4", piece="wazir", closed=False, holes=["a2"], objective="fewest-turns")
    assert 0 < bound_of(model) <= min(tour.value for tour in tours(model, Job()))
