import pytest

import tourmodel as tm
from tourmodel.errors import OutOfTimeError, UndecidedError
from tourmodel.runtime import memory
from tourmodel.search.heuristic.straightening.improving import improve
from tourmodel.search.job import Job


@pytest.mark.parametrize(
    ("model", "optimum"),
    [
        (tm.Model("8x8", objective="fewest-turns"), 45),
        (tm.Model("5x6", objective="fewest-crossings"), 49),
        (tm.Model("3x12", objective="fewest-crossings"), 61),
        (tm.Model("30x30", piece="king", objective="fewest-crossings"), 0),
        (tm.Model("1x200", piece="wazir", closed=False, objective="fewest-turns"), 0),
    ],
    ids=repr,
)
def test_an_optimum_is_proven(model, optimum):
    answer = tm.solve(model, time_limit=None)
    assert answer.objective == answer.bound == optimum


class JobThatStopsAtAGoal(Job):
    def __init__(self, model, goal):
        super().__init__()
        self.goal = goal
        self.offer(tm.Tour(model, tm.solve(model.replace(objective=None), time_limit=None).tour.cells))

    def offer(self, tour):
        super().offer(tour)
        self.halt[0] |= tour.value <= self.goal


def test_a_large_board_improves_until_it_is_stopped():
    model = tm.Model("200x200", objective="fewest-turns")
    job = JobThatStopsAtAGoal(model, 1850)
    with pytest.raises(OutOfTimeError):
        improve(model, job)
    assert 800 <= job.bound < job.best.value <= 1850


def test_too_little_memory_keeps_the_tour_in_hand(monkeypatch):
    model = tm.Model("600x600", objective="fewest-turns")
    job = JobThatStopsAtAGoal(model, 0)
    monkeypatch.setattr(memory, "available", lambda: 0)
    with pytest.raises(UndecidedError, match="memory"):
        improve(model, job)
    assert len(job.best) == 360_000


def test_leaps_that_cross_in_millions_of_ways_are_refused_with_the_tour_in_hand(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 2e9)
    answer = tm.solve(tm.Model("400x400", piece="1,2 360,361", objective="fewest-crossings"), time_limit=None)
    assert len(answer.tour) == 160_000
    assert answer.note.startswith("listing the pairs of moves needs")
