"""Count a model's tours: exactly, or else with a lower bound that says it is one."""

from tourmodel.board.board import is_integer
from tourmodel.counting.questions import check_question
from tourmodel.counting.result import Count
from tourmodel.counting.sweeping import can_sweep, count_by_sweeping
from tourmodel.counting.tally import Tally
from tourmodel.errors import InputError, Interrupted, UndecidedError, UnsupportedError, shown
from tourmodel.model.model import Model
from tourmodel.model.orbits import symmetry_group
from tourmodel.runtime.budget import Progress
from tourmodel.runtime.words import plural
from tourmodel.search.job import DEFAULT_TIME_LIMIT, Job


def count(
    model: Model,
    *,
    directed: bool = False,
    distinct: bool = False,
    limit: int | None = None,
    listing: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Count:
    """Count the sets of moves that some numbering makes a tour of `model`.

    So a tour and its reverse count once. With `directed`, each direction that keeps the rules counts.
    Where a closed tour's numbering begins never matters. One square alone has one open tour. With
    `distinct`, tours count once if a rotation or reflection that keeps the model takes one to the other.

    The count stops at `limit`, and is then not complete. `listing` keeps every tour counted, and so does
    a limit of 2, which asks whether a solution is unique. When time or memory runs out, the count is a
    lower bound.

    >>> count(Model("6x6"))
    <Count: 9862>
    >>> count(Model("5x5", closed=False), directed=True).count
    1728
    >>> count(Model("6x6"), distinct=True).count
    1245
    """
    check_question(model, "count")
    if limit is not None and not (is_integer(limit) and limit > 0):
        raise InputError(f"the limit must be a whole number from 1, not {shown(limit)}")
    tally = Tally(model, bool(directed), bool(distinct), None if limit is None else int(limit), bool(listing))
    job = Job(time_limit)

    def describe(stage: str) -> str:
        return f"{stage}; at least {plural(tally.at_least, 'tour')}" if 0 < tally.at_least < 10**24 else stage

    try:
        job.supervise(lambda: _count(tally, job), progress, describe)
    except UndecidedError as stop:
        return tally.result(str(stop))
    except UnsupportedError as refusal:
        if not tally.at_least:
            raise
        return tally.result(str(refusal))
    except MemoryError:
        return tally.result("memory ran out")
    except KeyboardInterrupt:
        raise Interrupted(tally.result("it was interrupted")) from None
    return tally.result()


def _count(tally: Tally, job: Job) -> None:
    if tally.distinct:
        job.say("finding the symmetries")
        tally.motions = symmetry_group(tally.model)[1:]
    if can_sweep(tally.model):
        count_by_sweeping(tally, job)
    if not tally.is_settled:
        tally.count_by_listing(job, tally.limit)
    elif tally.keeps_tours and len(tally.tours) < tally.number:
        tally.count_by_listing(job, tally.number)
