"""Count by the frontier sweep, with a search beside it so that there is a lower bound early."""

from contextlib import suppress

import numpy as np

from tourmodel.counting.distinct import fixed_cycles
from tourmodel.counting.side_search import side_search
from tourmodel.counting.tally import Tally
from tourmodel.errors import InternalError, UndecidedError, UnsupportedError
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.forecast import hopeless
from tourmodel.search.exact.frontier.ordering import CHEAP, HOPELESS, PACE, Order, best_order
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job

SMALL = 300  # squares up to which choosing an order costs less than looking for a proof
THINNED = 1_000_000  # patterns, over all steps, of the sweep that gives a lower bound
LONG = 2000  # squares beyond which that sweep cannot be made any thinner
FEW = 1000  # tours that are quicker to find one by one than to count
LISTABLE = 10**6  # a limit that listing might reach
LISTED = 200_000  # squares, over all tours, that are listed in case a board too wide to sweep has no more


def count_by_sweeping(tally: Tally, job: Job) -> None:
    """Sweep at once if that is cheap. If not, look first for a proof, and for lower bounds.

    Return with the tally unsettled if the time is better spent on listing.
    """
    model = tally.model
    order = best_order(model) if model.board.size <= SMALL else None
    is_cheap = order is not None and order.states <= CHEAP
    few = tally.limit if tally.limit and tally.limit <= FEW else 1
    if not is_cheap and tally.keeps_tours and few != tally.limit:
        return
    with side_search(tally, job, few, delay=min(job.limit / 10, 5) * is_cheap) as await_search:
        if not is_cheap:
            await_search(min(job.limit / 3, 20))
        try:
            job.say("choosing an order of squares")
            if not tally.is_settled and (order := order or best_order(model)):
                _sweep_as_needed(tally, job, order)
        except (UndecidedError, UnsupportedError):
            await_search(job.limit)
            if not tally.is_settled:
                raise
        if not tally.at_least and not tally.is_settled:
            await_search(job.limit)
    if tally.limit and tally.limit <= LISTABLE:
        return
    if not tally.is_settled and tally.at_least < (wanted := LISTED // model.board.size):
        tally.count_by_listing(job, wanted)
    if not tally.is_settled:
        raise hopeless(order)


def _sweep_as_needed(tally: Tally, job: Job, order: Order) -> None:
    """A thinned sweep gives a lower bound: first if the exact one is in doubt, and else if that gives up."""
    model = tally.model
    if order.states >= HOPELESS and model.board.size > LONG:
        return
    nodes, keep = order.refined(model), THINNED // min(model.board.size, LONG)
    if is_in_doubt := order.states > PACE * min(job.limit, 30):
        _sweep(tally, job, nodes, keep)
    try:
        if not tally.is_settled and order.states < HOPELESS:
            _sweep(tally, job, nodes)
    except UndecidedError:
        if not is_in_doubt:
            with suppress(UndecidedError):
                _sweep(tally, job, nodes, keep)
        raise


def _sweep(tally: Tally, job: Job, nodes: np.ndarray, keep: int | None = None) -> None:
    """By Burnside's lemma, the distinct tours are the average number that a symmetry leaves as they are."""
    model, sweep = tally.model, Sweep.of(tally.model, nodes)
    cells, symmetries = model.board.cells[nodes], 1 + len(tally.motions)
    runs_both_ways = tally.directed and len(model.given_ends) < (2 if model.closed else 1)
    cycles, exact = count_cycles(sweep, job, keep)
    lone = cells[_lone_squares(sweep)] if not model.closed else cells[:0]
    total = cycles * (1 + runs_both_ways) + len(lone)
    tally.record(-(-total // symmetries), exact and (symmetries == 1 or not total))
    if not exact or tally.is_settled:
        return
    turn = np.zeros(model.board.mask.size, np.int64)
    turn[cells] = np.arange(len(cells))
    for to in tally.motions:
        kept, reversed_ = fixed_cycles(sweep, np.append(turn[to[cells]], len(cells))[: sweep.size], job)
        total += (
            kept * (1 + runs_both_ways) + reversed_ * (not tally.directed) + np.sum(to[lone] == lone).item()
        )
    if total % symmetries:
        raise InternalError(f"the symmetric tours of {model} do not add up")
    tally.record(total // symmetries, exact=True)


def _lone_squares(sweep: Sweep) -> np.ndarray:
    """The nodes that are an open tour by themselves, which no cycle through the dummy stands for."""
    (needed,) = np.nonzero(~sweep.optional[:-1])
    return np.arange(sweep.size - 1) if not len(needed) else needed[: len(needed) == 1]
