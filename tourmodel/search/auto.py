"""The strategy `auto`: the tables of the methods and reductions that the scheduler gives turns to."""

from collections.abc import Callable
from functools import partial

from tourmodel.answer.proof import Reason
from tourmodel.errors import OutOfTimeError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.proofs.hints import with_hint
from tourmodel.search import traits
from tourmodel.search.exact import proving
from tourmodel.search.job import Job, Outcome, Turns
from tourmodel.search.loading import late
from tourmodel.search.reductions import dropping, streamliners
from tourmodel.search.reductions.priorities import in_priority
from tourmodel.search.reductions.reduction import Reduction, through
from tourmodel.search.scheduler import Method, settled, take_turns
from tourmodel.search.strategy import SOLVER_SQUARES


def search(model: Model, job: Job) -> Outcome:
    problem = Problem(model)
    outcome = settled(turns(problem, job))
    return with_hint(model, _checkable(problem, outcome, job)) if isinstance(outcome, Reason) else outcome


def turns(problem: Problem, job: Job) -> Turns:
    model = problem.model
    if isinstance(model.objective, tuple):
        return in_priority(turns, problem, job)
    if job.constrain:
        return take_turns(WITH_CONSTRAIN, problem, job)
    if model.goal:
        job.tighten(model.goal.plain_bound(model.setting), model.objective)
        return _optimising(problem, job)
    return take_turns(FINDING, problem, job)


def _optimising(problem: Problem, job: Job) -> Turns:
    """First any tour, so that an objective never loses one. Only `longest` is easier with its objective."""
    if problem.model.objective != "longest":
        yield from through(dropping.without_objective, turns, problem, job)
        if job.best is not None:
            yield None
    yield from take_turns(IMPROVING, problem, job)


def weave_turns(problem: Problem, job: Job) -> Turns:
    """The strategy `weave`: its part of `auto`, with no solver and no quick proofs."""
    model = problem.model
    if model.goal and model.covers_all:
        job.tighten(model.goal.plain_bound(model.setting), model.objective)
        yield from through(dropping.without_objective, weave_turns, problem, job)
        if job.best is not None:
            yield from take_turns(STRAIGHTENING, problem, job)
    yield from take_turns(WEAVING, problem, job)


def _checkable(problem: Problem, reason: Reason, job: Job) -> Reason:
    """A search's "no" cannot be checked, so look briefly for one that can."""
    if reason.proof or not problem.model.covers_all:
        return reason
    try:
        return proving.weights_proof(problem.graph, job) or reason
    except OutOfTimeError:
        return reason


def _reducing(reduction: Reduction) -> Callable[[Problem, Job], Turns]:
    return partial(through, reduction, turns)


def _cpsat(problem: Problem, job: Job) -> Turns:
    """Its rounds treble, so it takes every second turn."""
    if (squares := problem.model.board.size) > SOLVER_SQUARES:
        limit = f"the board has {squares:,} squares, and the limit of cpsat is {SOLVER_SQUARES:,}"
        raise UnsupportedError(
            limit if job.constrain else f"the quick methods did not settle it, and {limit}"
        )
    for outcome in late("exact.cpsat.strategy:turns")(problem, job):
        yield outcome
        yield None


def _solvers(problem: Problem, job: Job) -> Turns:
    """Any tour or a "no", where the longest tour has no draft that can be mended."""
    return through(dropping.without_objective, partial(take_turns, SOLVERS), problem, job)


def _local(problem: Problem, job: Job) -> Turns:
    """The local search begins from the tour of a relaxation, or from the best so far."""
    yield from through(dropping.without_rules, turns, problem, job)
    if job.draft is None and problem.model.objective:
        yield from _solvers(problem, job)
    if job.draft is not None or job.best is not None:
        job.strategy = "local-search"
        yield from late("heuristic.local.method:turns")(problem, job)


STAMPING = Method("weave", late("heuristic.weave.strategy:stamped"), traits.is_stampable)
LONGEST = Method("weave", late("heuristic.weave.strategy:woven_longest"), traits.is_plainly_longest)
COUNTING = Method("auto", proving.by_counting, traits.covers_all)
ENDS_IN_ORDER = Method("auto", late("exact.cpsat.conflicts:by_order"), traits.has("order"))
SECTOR = Method("", _reducing(late("reductions.symmetry:in_sector")), traits.is_foldable)
ROUTES = Method("routes", late("heuristic.routes:turns"), traits.is_routable)
BOUNDS = Method("", late("bounds.windows:turns"), traits.counts_bends, traits.after(1))
SAT = Method("sat", late("exact.sat.strategy:turns"), traits.suits_clauses)
CLASHING_CLUES = Method("cpsat", late("exact.cpsat.conflicts:by_clues"), traits.has("clues"), traits.after(1))
CPSAT = Method("cpsat", _cpsat, waits=traits.cpsat_wait)
PROVER = CPSAT._replace(suits=traits.is_provable)

FINDING = (
    ENDS_IN_ORDER,
    STAMPING,
    Method("auto", proving.by_symmetry, traits.is_huge_and_symmetric),
    SECTOR,
    Method("", _reducing(late("reductions.one_way:forbidding")), traits.has_few_one_way),
    COUNTING,
    Method("auto", proving.by_factor, traits.is_small_and_full),
    Method("auto", proving.by_symmetry, traits.has("symmetry")),
    Method("", _reducing(late("reductions.symmetry:in_quotient")), traits.is_foldable, traits.after(1)),
    SAT._replace(waits=traits.clauses_wait),
    Method("streamliners", streamliners.turns, streamliners.suits, streamliners.waits),
    Method("weave", late("heuristic.weave.strategy:woven"), traits.is_plain, traits.after_clauses(0)),
    Method("frontier", late("exact.sweeping:turns"), traits.is_sweepable, traits.after_clauses(1)),
    Method("auto", proving.by_weights, traits.is_plain, traits.after_clauses(1)),
    Method(
        "decomposition",
        late("exact.decomposition.strategy:turns"),
        traits.is_decomposable,
        traits.decomposition_wait,
    ),
    ROUTES,
    Method(
        "waypoints",
        late("heuristic.waypoints.strategy:turns"),
        traits.has_only("clues", "order", beside={"one_way", "symmetry"}),
        traits.waypoints_wait,
    ),
    Method(
        "clues",
        late("exact.clues.strategy:turns"),
        traits.has_only("clues", beside={"one_way", "order", "symmetry"}),
        traits.steps_wait,
    ),
    CLASHING_CLUES,
    Method("local-search", _local, traits.needs_mending, traits.local_wait),
    Method(
        "", _reducing(late("reductions.one_way:splitting")), traits.has_only("one_way"), traits.after_solvers
    ),
    CPSAT,
)
IMPROVING = (
    ENDS_IN_ORDER,
    STAMPING,
    LONGEST._replace(waits=traits.after_solvers),
    Method("", _reducing(dropping.with_every_square), traits.suits_every_square, traits.after_solvers),
    SECTOR,
    ROUTES,
    Method(
        "lin-kernighan",
        late("heuristic.cheapest.method:turns"),
        traits.is_travelling_salesman,
        traits.after_solvers,
    ),
    Method("local-search", _local, traits.needs_annealing, traits.local_wait),
    BOUNDS,
    Method("", _solvers, traits.is_longest, traits.after(2)),
    PROVER,
)
SOLVERS = (SAT, CLASHING_CLUES, CPSAT)
WITH_CONSTRAIN = (COUNTING, Method("auto", proving.by_factor, traits.covers_all), Method("cpsat", _cpsat))
WEAVING = (
    STAMPING,
    Method("weave", late("heuristic.weave.strategy:woven_alone"), traits.covers_all),
    LONGEST,
)
STRAIGHTENING = (
    Method("weave", late("heuristic.local.method:turns"), waits=traits.after_solvers),
    BOUNDS,
    PROVER,
)
