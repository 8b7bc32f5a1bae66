"""Count by the frontier sweep, with a search beside it so that there is a lower bound early."""

from contextlib import suppress

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.counting.distinct import fixed_by_both, fixed_cycles
from tourmodel.counting.side_search import side_search
from tourmodel.counting.tally import Tally
from tourmodel.errors import InternalError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.rules.symmetry import Symmetry
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.forecast import hopeless
from tourmodel.search.exact.frontier.ordering import CHEAP, HOPELESS, PACE, Order, best_order
from tourmodel.search.exact.frontier.quotients import powers, symmetric_part
from tourmodel.search.exact.frontier.sweep import RULES, Sweep
from tourmodel.search.job import Job

SMALL = 300  # squares up to which choosing an order costs less than looking for a proof
THINNED = 1_000_000  # patterns, over all steps, of the sweep that gives a lower bound
LONG = 2000  # squares beyond which that sweep cannot be made any thinner
FEW = 1000  # tours that are quicker to find one by one than to count
LISTABLE = 10**6  # a limit that listing might reach
LISTED = 200_000  # squares, over all tours, that are listed in case a board too wide to sweep has no more


def can_sweep(model: Model) -> bool:
    if model.demands == {"symmetry"}:
        return len(powers(_image(model))) > 1
    return model.demands <= RULES and model.board.size > 1


def count_by_sweeping(tally: Tally, job: Job) -> None:
    """Sweep at once if that is cheap. If not, look first for a proof, and for lower bounds.

    Return with the tally unsettled if the time is better spent on listing.
    """
    model = tally.model
    order = _best_order(model) if model.board.size <= SMALL else None
    is_cheap = order is not None and order.states <= CHEAP
    few = tally.limit if tally.limit and tally.limit <= FEW else 1
    if not is_cheap and tally.keeps_tours and few != tally.limit:
        return
    with side_search(tally, job, few, delay=min(job.limit / 10, 5) if is_cheap else 0) as await_search:
        if not is_cheap:
            await_search(min(job.limit / 3, 20))
        try:
            job.say("choosing an order of squares")
            if not tally.is_settled and (order := order or _best_order(model)):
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


def _image(model: Model) -> np.ndarray:
    """The node to which the model's symmetry takes each node."""
    cells = model.board.cells
    return np.searchsorted(cells, Symmetry(model.symmetry).image(cells, model.board))


def _folded(model: Model) -> tuple[Model, np.ndarray]:
    """The graph that a sweep crosses, and each square's node in it: with a symmetry, a node is an orbit."""
    if not model.symmetry:
        return model, np.arange(model.board.size)
    leaders, orbit = np.unique(powers(_image(model)).min(axis=0), return_inverse=True)
    return Model(GraphBoard(range(len(leaders)), orbit[model.moves.pairs()]), closed=model.closed), orbit


def _best_order(model: Model) -> Order | None:
    return best_order(_folded(model)[0])


def _sweep_as_needed(tally: Tally, job: Job, order: Order) -> None:
    """A thinned sweep gives a lower bound: first if the exact one is in doubt, and else if that gives up."""
    model = tally.model
    if order.states >= HOPELESS and model.board.size > LONG:
        return
    folded, orbit = _folded(model)
    nodes = np.argsort(np.argsort(order.refined(folded))[orbit], kind="stable")
    keep = THINNED // min(model.board.size, LONG)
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
    model, symmetries = tally.model, 1 + len(tally.motions)
    cells = model.board.cells[nodes]
    sweep = Sweep.of(model.replace(symmetry=None), nodes)
    node_at = np.zeros(model.board.mask.size, np.int64)
    node_at[cells] = np.arange(len(cells))

    def on_nodes(images: np.ndarray) -> np.ndarray:
        return np.append(node_at[images], len(cells))[: sweep.size]  # the dummy stays put

    if model.symmetry:
        symmetry = on_nodes(Symmetry(model.symmetry).image(cells, model.board))
        if (part := symmetric_part(sweep, symmetry)) is None:
            tally.record(0, exact=True)
            return
        sweep = part
        kept, reversed_, exact = fixed_cycles(sweep, symmetry, job, keep)
        cycles = kept + reversed_
    else:
        cycles, exact = count_cycles(sweep, job, keep)
    runs_both_ways = tally.directed and len(model.given_ends) < (2 if model.closed else 1)
    directions = 2 if runs_both_ways else 1
    lone = cells[:0] if model.closed else cells[_lone_squares(sweep)]
    total = cycles * directions + len(lone)
    tally.record(-(-total // symmetries), exact and (symmetries == 1 or not total))
    if not exact or tally.is_settled:
        return
    for to in tally.motions:
        if model.symmetry:
            kept, reversed_ = fixed_by_both(sweep, symmetry, on_nodes(to[cells]), job)
        else:
            kept, reversed_, _ = fixed_cycles(sweep, on_nodes(to[cells]), job)
        total += kept * directions + int(np.sum(to[lone] == lone))
        if not tally.directed:
            total += reversed_
    if total % symmetries:
        raise InternalError(f"the symmetric tours of {model} do not add up")
    tally.record(total // symmetries, exact=True)


def _lone_squares(sweep: Sweep) -> np.ndarray:
    """The nodes that are an open tour by themselves, which no cycle through the dummy stands for."""
    (needed,) = np.nonzero(~sweep.optional[:-1])
    if not len(needed):
        return np.arange(sweep.size - 1)
    return needed if len(needed) == 1 else needed[:0]
