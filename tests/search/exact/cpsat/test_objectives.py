import pytest

import tourmodel as tm
from tourmodel.search.exact.cpsat.strategy import search
from tourmodel.search.job import Job


@pytest.mark.parametrize(
    ("model", "optimum"),
    [
        (tm.Model("3x10", objective="fewest-turns"), 26),
        (tm.Model("5x6", objective="fewest-turns"), 28),
        (tm.Model("6x6", objective="fewest-turns"), 32),
        (tm.Model("3x12", objective="fewest-crossings"), 61),
        (tm.Model("5x6", objective="fewest-crossings"), 49),
        (tm.Model("4x4", closed=False, objective="longest"), 15),
        (tm.Model("4x4", closed=False, uncrossed=True, objective="longest"), 6),  # A003192 counts moves
        (tm.Model("5x5", uncrossed=True, objective="longest"), 8),  # A157416
    ],
    ids=repr,
)
def test_published_optima_are_reached_and_proven(model, optimum):
    answer = tm.solve(model, strategy="cpsat", time_limit=None)
    assert answer.objective == answer.bound == optimum


@pytest.mark.parametrize("way", [1, -1])
def test_a_tour_in_hand_is_improved_whichever_way_it_runs(way):
    model, job = tm.Model("6x6", objective="fewest-turns"), Job(workers=1)
    job.offer(tm.Tour(model, tm.solve(tm.Model("6x6"), strategy="backtrack").tour.cells[::way]))
    assert job.best.value > 32
    assert search(model, job).value == job.bound == 32


def test_stopping_early_keeps_the_best_tour_and_a_true_bound():
    answer = tm.solve(
        tm.Model("8x8", objective="fewest-crossings"), strategy="cpsat:stop_after_first_solution=true"
    )
    assert answer.bound < 69 <= answer.objective
    assert answer.note
