"""Count a model's tours: exactly, or else with a lower bound that says it is one."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from tourmodel.answer.tour import Tour
from tourmodel.board.board import is_integer
from tourmodel.budget import Progress
from tourmodel.counting.listing import list_tours, reverse_of
from tourmodel.counting.questions import check_question
from tourmodel.errors import InputError, InternalError, Interrupted, UndecidedError, UnsupportedError, shown
from tourmodel.memory import TRIFLE, available
from tourmodel.model.model import Model
from tourmodel.strategies.frontier.ordering import CHEAP, HOPELESS, Order, best_order
from tourmodel.strategies.frontier.sweep import Sweep, count_by_frontier
from tourmodel.strategies.job import DEFAULT_TIME_LIMIT, Job
from tourmodel.words import plural

SMALL = 300  # squares up to which choosing an order costs less than looking for a proof
THINNED = 4_000_000  # states, over all steps, of the sweep that gives a lower bound
FEW = 1000  # tours that are quicker to find one by one than to count
LISTABLE = 10**6  # a lower bound that listing would never improve


@dataclass(frozen=True, repr=False)
class Count:
    """There are `count` tours if `complete`, and otherwise at least that many.

    `tours` holds those that were asked for. `note` says why the work stopped, unless it was finished or
    reached the limit.
    """

    count: int
    complete: bool
    directed: bool = False
    tours: tuple[Tour, ...] = ()
    note: str = ""

    def __repr__(self) -> str:
        return f"<Count: {'at least ' * (not self.complete)}{digits(self.count)}>"


def count(
    model: Model,
    *,
    directed: bool = False,
    limit: int | None = None,
    listing: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Count:
    """Count the sets of moves that some numbering makes a tour of `model`.

    So a tour and its reverse count once. With `directed`, each direction that keeps the rules counts.
    Where a closed tour's numbering begins never matters. One square alone has one open tour.

    The count stops at `limit`, and is then not complete. `listing` keeps every tour counted, and so does
    a limit of 2, which asks whether a solution is unique. When time or memory runs out, the count is a
    lower bound.

    >>> count(Model("6x6"))
    <Count: 9862>
    >>> count(Model("5x5", closed=False), directed=True).count
    1728
    """
    check_question(model, "count")
    if limit is not None and not (is_integer(limit) and limit > 0):
        raise InputError(f"the limit must be a whole number from 1, not {shown(limit)}")
    tally = Tally(model, bool(directed), None if limit is None else int(limit), listing or limit == 2)
    job = Job(time_limit)

    def report(stage: str) -> None:
        if progress:
            found = 0 < tally.at_least < 10**24
            progress(f"at least {plural(tally.at_least, 'tour')}; {stage}" if found else stage)

    try:
        job.supervise(lambda: _count(tally, job), report)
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


def digits(number: int, grouping: str = "") -> str:
    """`number` as text. `str` refuses one of over 4,300 digits."""
    return format(Decimal(number), f"{grouping}f")


class Tally:
    """What is known so far. It is true at every moment, since the work may be stopped at any."""

    def __init__(self, model: Model, directed: bool, limit: int | None, keeps_tours: bool) -> None:
        self.model, self.directed, self.limit, self.keeps_tours = model, directed, limit, keeps_tours
        self.at_least = 0
        self.total: int | None = None
        self.tours: list[Tour] = []

    @property
    def is_at_limit(self) -> bool:
        return self.limit is not None and self.at_least >= self.limit

    @property
    def is_settled(self) -> bool:
        return self.total is not None or self.is_at_limit

    def record(self, number: int, exact: bool) -> None:
        least = max(number, self.at_least)
        if (exact and number < least) or (self.total is not None and self.total < least):
            raise InternalError(f"two ways to count the tours of {self.model} disagree")
        self.at_least = least
        if exact:
            self.total = number

    def result(self, note: str = "") -> Count:
        tours, total = tuple(self.tours), self.total
        if self.limit is not None and self.is_at_limit:
            number, complete = self.limit, False
        else:
            number, complete = (self.at_least, False) if total is None else (total, True)
        is_short = not (complete or number == self.limit) or (self.keeps_tours and len(tours) < number)
        return Count(number, complete, self.directed, tours, note * is_short)


def _count(tally: Tally, job: Job) -> None:
    if not tally.model.demands:
        _count_without_rules(tally, job)
    if not tally.is_settled:
        _list(tally, job, tally.limit)
    elif tally.keeps_tours and len(tally.tours) < (wanted := tally.result().count):
        _list(tally, job, wanted)


def _count_without_rules(tally: Tally, job: Job) -> None:
    """Sweep at once if that is cheap. If not, look first for a proof, and for lower bounds."""
    model, size = tally.model, tally.model.board.size
    order = best_order(model) if size <= SMALL else None
    if order and order.states <= CHEAP:
        _sweep(tally, job, order)
        return
    few = tally.limit if tally.limit and tally.limit <= FEW else 1
    if tally.keeps_tours and few != tally.limit:
        return  # the time is better spent on the list
    job.say("looking for a tour or a proof")
    with suppress(UndecidedError):
        job.within(min(job.limit / 3, 20), lambda part: _list(tally, part, few))
    if tally.is_settled:
        return
    job.say("choosing an order of squares")
    if order := order or best_order(model):
        if order.states > CHEAP:
            _sweep(tally, job, order, keep=max(2000, THINNED // size))
        if not tally.is_settled and order.states < HOPELESS:
            _sweep(tally, job, order)
    if not tally.is_settled and tally.at_least > LISTABLE:
        raise UndecidedError("the board is too wide to count exactly")


def _sweep(tally: Tally, job: Job, order: Order, keep: int | None = None) -> None:
    model = tally.model
    number, exact = count_by_frontier(Sweep.of(model, order.nodes), job, keep)
    runs_both_ways = len(model.given_ends) < (2 if model.closed else 1)
    tally.record(number * (2 if tally.directed and runs_both_ways else 1), exact)


def _list(tally: Tally, job: Job, wanted: int | None) -> None:
    """Count one by one, up to `wanted`."""
    found = 0
    kept: list[Tour] = []
    room = max(TRIFLE, available() / 2) / (4 * tally.model.board.size + 600)

    def take(tour: Tour) -> bool:
        nonlocal found
        ways = [tour, reverse] if tally.directed and (reverse := reverse_of(tour)) else [tour]
        for way in ways[: None if wanted is None else wanted - found]:
            found += 1
            if tally.keeps_tours:
                kept.append(Tour(tally.model, way.cells))  # without the grid that the checker made
        tally.record(found, exact=False)
        if len(kept) > len(tally.tours):
            tally.tours = kept
        if len(kept) > room:
            raise MemoryError
        job.stage = "listing tours"
        return found != wanted

    if list_tours(tally.model, job, take):
        tally.record(found, exact=True)
