"""The frontier sweep as a method, for boards so narrow that it is cheap."""

from tourmodel.problem.problem import Problem
from tourmodel.search.exact.frontier.ordering import CHEAP
from tourmodel.search.exact.frontier.strategy import search
from tourmodel.search.job import Job, Turns


def turns(problem: Problem, job: Job) -> Turns:
    yield search(problem.model, job, CHEAP)
