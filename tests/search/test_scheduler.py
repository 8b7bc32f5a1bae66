import pytest

import tourmodel as tm
from tourmodel.errors import UndecidedError
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job
from tourmodel.search.scheduler import Method, settled, take_turns

MODEL = tm.Model("6x6", objective="fewest-turns")


def taking(log, name, outcomes, **options):
    def turns(problem, job):
        for outcome in outcomes:
            log.append(name)
            yield outcome

    return Method(name, turns, **options)


def test_methods_take_turns_once_they_have_waited():
    log = []
    methods = [
        taking(log, "late", [None] * 2, waits=lambda problem: 2),
        taking(log, "early", [None] * 3),
        taking(log, "unsuited", [None], suits=lambda problem: False),
    ]
    with pytest.raises(UndecidedError, match="no method"):
        settled(take_turns(methods, Problem(MODEL), Job()))
    assert log == ["early", "early", "late", "early", "late"]


def test_one_methods_bound_proves_anothers_tour():
    tour = tm.Tour(MODEL, tm.solve(tm.Model("6x6")).tour.cells)

    def bounding(problem, job):
        yield None
        job.tighten(job.best.value, MODEL.objective)
        yield None

    job = Job()
    methods = [taking([], "finder", [tour, None, None]), Method("prover", bounding)]
    assert settled(take_turns(methods, Problem(MODEL), job)) is tour
    assert job.finder == "finder"
