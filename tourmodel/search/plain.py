"""`auto` for a model without further rules: CP-SAT on small boards and the weave on large ones.

Each falls back on the other. Where the weave is stuck, decomposition and CaDiCaL take turns with it too.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import OutOfTimeError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.bottleneck import bottleneck_proof
from tourmodel.proofs.dead_moves import Pruning
from tourmodel.proofs.quick import quick_proof
from tourmodel.search.heuristic.weave import stamping
from tourmodel.search.heuristic.weave.longest import longest
from tourmodel.search.heuristic.weave.strategy import improved
from tourmodel.search.heuristic.weave.weaving import factor_or_proof, reserve_for, weave
from tourmodel.search.job import Job, Outcome
from tourmodel.search.named import CPSAT, FRONTIER

SMALL_SQUARES, SMALL_MOVES = 200, 1500  # up to these, CP-SAT is quicker than loading numba
MOVES_A_TURN = 2000  # the weave gets a round alone for each so many moves, before CP-SAT takes turns with it
DECOMPOSED_MOVES = 100_000  # the most that are split into parts
MOVES_A_FIRST_TURN = 20_000  # the weave gets one more round before that, for each so many
WHOLE_LP = 2500  # squares up to which the LP takes the whole board
TINY, WHOLE_LONGEST = 65, 1500  # squares up to which `longest` goes to CP-SAT at once, and after the weave


def search(model: Model, job: Job) -> Outcome:
    if stamping.suits(model):
        job.strategy = "weave"
        if (stamped := stamping.stamp(model, job)) is not None:
            return improved(stamped, job)
    graph = TourGraph(model)
    reserve_for(graph)
    if not model.covers_all:
        return _longest(graph, job)
    job.say("trying the quick proofs")
    return quick_proof(graph) or improved(next(filter(None, _attempts(graph, job))), job)


def early_proof(graph: TourGraph, job: Job) -> Reason | None:
    """One of the proofs that take linear time, for a model whose tours visit every square."""
    reserve_for(graph)
    job.say("trying the quick proofs")
    return quick_proof(graph) or _factor_proof(graph, job)


def _attempts(graph: TourGraph, job: Job) -> Iterator[Outcome | None]:
    """Each way to settle a plain tour in turn, with more effort every time round."""
    moves = len(graph.model.moves.to) // 2
    if graph.model.board.size <= SMALL_SQUARES and moves <= SMALL_MOVES:
        yield _factor_proof(graph, job)
        yield _cpsat(graph, job, rounds=1)
    weaving, decomposing = weave(graph, job), _decomposed(graph, job)
    for turn in itertools.count():
        job.strategy = "weave"
        if isinstance(stuck := next(weaving), Outcome):
            yield stuck
        elif turn % 2:
            if turn == 1:
                yield _swept(graph, job)
                yield _linear_proof(graph, job)
            yield _refuted(graph, stuck, job)
        if graph.model.is_graph and moves <= DECOMPOSED_MOVES and turn >= moves // MOVES_A_FIRST_TURN:
            yield next(decomposing)
        if (spare := turn - moves // MOVES_A_TURN) > 0 and spare % 2:
            yield _cpsat(graph, job, rounds=1 + spare // 2)


def _longest(graph: TourGraph, job: Job) -> Outcome:
    """The weave comes close quickly. CP-SAT can close the gap on a board that is not too large."""
    if graph.size > TINY:
        try:
            job.strategy = "weave"
            return longest(graph, job)
        except UndecidedError:
            job.check()
            if graph.size > (CPSAT.max_squares if job.best is None else WHOLE_LONGEST):
                raise
    return CPSAT.run(graph.model, job)


def _cpsat(graph: TourGraph, job: Job, rounds: int) -> Outcome | None:
    """Any tour, whatever the objective, or a refutation, or None if so many rounds give neither."""
    from tourmodel.search.exact.cpsat.strategy import search

    job.strategy, model = "cpsat", graph.model
    plain = model.replace(objective=None) if model.objective else model
    outcome = _tried(graph, job, lambda: search(plain, job, rounds))
    return Tour(model, outcome.cells) if isinstance(outcome, Tour) else outcome


def _swept(graph: TourGraph, job: Job) -> Outcome | None:
    """A narrow board or graph is settled by dynamic programming, however long it is."""
    from tourmodel.search.exact.frontier.ordering import CHEAP
    from tourmodel.search.exact.frontier.strategy import search

    if graph.model.board.size > FRONTIER.max_squares:
        return None
    job.strategy = "frontier"
    return _tried(graph, job, lambda: search(graph.model, job, CHEAP))


def _decomposed(graph: TourGraph, job: Job) -> Iterator[Outcome | None]:
    """A graph that was built to be hard is mostly made of gadgets, which have few ways through them."""
    from tourmodel.search.exact.decomposition.strategy import decompose

    turns = decompose(graph, job)
    while True:
        yield _tried(graph, job, lambda: next(turns, None))


def _tried(graph: TourGraph, job: Job, search: Callable[[], Outcome | None]) -> Outcome | None:
    """What an exhaustive search finds, or None if it gives up while there is time for another."""
    try:
        outcome = search()
    except (UndecidedError, UnsupportedError):
        job.check()
        return None
    return None if outcome is None else proved_if_possible(graph, job, outcome)


def _refuted(graph: TourGraph, window: np.ndarray, job: Job) -> Reason | None:
    from tourmodel.search.exact.refuting import refute_in_windows

    return refute_in_windows(graph, window, job)


def proved_if_possible(graph: TourGraph, job: Job, outcome: Outcome) -> Outcome:
    """A search's "no" cannot be checked, so look briefly for one that can."""
    if isinstance(outcome, Tour) or outcome.proof:
        return outcome
    try:
        return _linear_proof(graph, job) or outcome
    except OutOfTimeError:
        return outcome


def _factor_proof(graph: TourGraph, job: Job) -> Reason | None:
    if graph.model.board.size == 1:
        return None
    factor = factor_or_proof(graph, job, new_rng(job.seed))
    return factor if isinstance(factor, Reason) else bottleneck_proof(Pruning(graph, factor))


def _linear_proof(graph: TourGraph, job: Job) -> Reason | None:
    from tourmodel.proofs.linear import linear_proof

    if graph.size > WHOLE_LP:
        return None
    job.say("looking for a proof by linear programming")
    return linear_proof(graph, job)
