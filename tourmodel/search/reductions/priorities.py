"""A list of objectives, as its first alone and then the rest among the tours that are as good at that."""

from collections.abc import Callable

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Branch, Job, Turns
from tourmodel.search.scheduler import Solver


def in_priority(solve: Solver, problem: Problem, job: Job) -> Turns:
    """The two take turns. The rest begins again whenever the first has gained.

    A bound on the rest holds of all tours that reach some value at the first, and so of those at its bound.
    """
    model = problem.model
    first, *others = model.goals
    bounds = [goal.plain_bound(model.setting) for goal in model.goals]

    def reporter(places: slice) -> Callable[[Branch], None]:
        def report(branch: Branch) -> None:
            if branch.bound is not None:
                bounds[places] = branch.bound if isinstance(branch.bound, list) else [branch.bound]
                job.tighten(list(bounds), model.objective)
            if branch.best is not None:
                job.offer(Tour(model, branch.best.cells))

        return report

    leader, reached = Branch(job, reporter(slice(1))), None
    leading_model = problem.with_objective(first.name).model
    if job.best is not None:
        leader.offer(Tour(leading_model, job.best.cells))
    stages = {"first": solve(Problem(leading_model), leader)}
    while stages and not job.is_optimal:
        for name in ("first", "rest"):
            if name == "rest" and others and job.best is not None and reached != _first_value(job.best):
                reached, follower = _first_value(job.best), Branch(job, reporter(slice(1, None)))
                rest = _as_good(problem, reached)
                follower.offer(Tour(rest, job.best.cells))
                stages[name] = solve(Problem(rest), follower)
            if name not in stages:
                continue
            try:
                outcome = next(stages[name])
            except UndecidedError:
                job.check()
                del stages[name]
                if not stages and (not others or job.best is None or reached == _first_value(job.best)):
                    raise
                continue
            if isinstance(outcome, Reason):
                yield outcome
            if outcome is not None:
                del stages[name]
        yield job.best if job.is_optimal else None
    raise UndecidedError("the first objective was not proved optimal")


def _first_value(tour: Tour) -> int:
    assert isinstance(tour.value, list)
    return tour.value[0]


def _as_good(problem: Problem, value: int) -> Model:
    """The later objectives, among the tours that reach `value` at the first."""
    model = problem.model
    first, *others = model.goals
    names = [goal.name for goal in others]
    rest = problem.with_objective(names if len(names) > 1 else names[0]).model
    if first.name == "longest" and value == model.board.size and "longest" not in names:
        return rest.replace(visit=None)
    end = "\n" if "#" in first.expression else ""  # of a comment
    limit = f"({first.expression}{end}) {'<=' if first.sense > 0 else '>='} {value}"
    return rest.replace(constraints=[*model.constraints, limit])
