"""The strategy `auto`: which methods and reductions the scheduler gives turns to, and when.

Every choice rests on the problem alone, never on the clock or on what is loaded.
"""

from collections.abc import Callable, Set
from functools import partial

from tourmodel.answer.proof import Reason
from tourmodel.errors import OutOfTimeError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.proofs.hints import with_hint
from tourmodel.search.exact import proving
from tourmodel.search.gates import GATES
from tourmodel.search.job import Job, Outcome, Turns
from tourmodel.search.loading import late
from tourmodel.search.reductions import dropping, streamliners
from tourmodel.search.reductions.priorities import in_priority
from tourmodel.search.reductions.reduction import Reduction, through
from tourmodel.search.scheduler import Method, settled, take_turns
from tourmodel.search.strategy import SOLVER_SQUARES, SWEPT_SQUARES

DECOMPOSED_MOVES = 100_000
MOVES_A_ROUND = (
    2000  # the weave gets a round before CP-SAT for each so many, and a tenth before decomposition
)
PROVABLE = {"longest": 1500, "fewest-turns": 150, "fewest-crossings": 64}  # squares, for CP-SAT without rules
OPTIMISABLE = 2500  # and with rules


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


def _local(problem: Problem, job: Job) -> Turns:
    """The local search begins from the tour of a relaxation, or from the best so far."""
    yield from through(dropping.without_rules, turns, problem, job)
    if job.draft is not None or job.best is not None:
        job.strategy = LOCAL.name
        yield from late("heuristic.local.method:turns")(problem, job)


def _rules(problem: Problem) -> Set[str]:
    return {rule.key for rule in problem.model.further_rules}


def _only(*keys: str, beside: Set[str] = frozenset()) -> Callable[[Problem], bool]:
    """Whether a problem has some of these rules, and no others but those `beside`."""
    return lambda problem: bool(_rules(problem) & set(keys)) and _rules(problem) <= {*keys, *beside}


def _is_plain(problem: Problem) -> bool:
    return not _rules(problem)


def _covers_all(problem: Problem) -> bool:
    return problem.model.covers_all


def _moves(problem: Problem) -> int:
    return len(problem.model.moves.to) // 2


def _is_small(problem: Problem) -> bool:
    """Whether a solver is likely to be done before a kernel could load."""
    model, squares = problem.model, problem.model.board.size
    if not model.covers_all:
        return squares <= GATES.small_with_choice
    if model.objective:
        return squares <= GATES.small_with_objective
    most = GATES.small_with_steps if model.is_numbered else GATES.small_squares
    return squares <= most and _moves(problem) <= GATES.small_moves


def _after_solvers(problem: Problem) -> int:
    return 4 if _is_small(problem) else 0


def _has_many_clues(problem: Problem) -> bool:
    return len(problem.model.clue_steps) * GATES.squares_a_clue >= problem.model.board.size


def _routing_wait(problem: Problem) -> int:
    return 3 if _has_many_clues(problem) else _after_solvers(problem)


def _prefers_clauses(problem: Problem) -> bool:
    is_about_moves = "constraints" in _rules(problem) and not problem.model.is_numbered
    return is_about_moves and not problem.model.objective and _moves(problem) <= GATES.clause_moves


def _is_tiny(problem: Problem) -> bool:
    """CaDiCaL has a plain tour of such a board before CP-SAT could be imported."""
    return _is_plain(problem) and _is_small(problem)


def _local_wait(problem: Problem) -> int:
    return 8 if _prefers_clauses(problem) else _routing_wait(problem)


def _cpsat_wait(problem: Problem) -> int:
    model = problem.model
    if model.objective:
        return 0 if _is_small(problem) else 3 + (model.board.size // 16).bit_length()
    if _is_plain(problem):
        return 1 if _is_small(problem) else 1 + _moves(problem) // MOVES_A_ROUND
    size_wait = 0 if _is_small(problem) else 1 + (model.board.size // 50).bit_length()
    return size_wait + len(model.clue_steps).bit_length() + 4 * _prefers_clauses(problem)


def _can_optimise(problem: Problem) -> bool:
    model = problem.model
    most = PROVABLE.get(str(model.objective), OPTIMISABLE) if _is_plain(problem) else OPTIMISABLE
    return model.board.size <= most and (_is_small(problem) or not _is_travelling_salesman(problem))


def _is_travelling_salesman(problem: Problem) -> bool:
    return problem.model.objective == "cheapest" and _rules(problem) <= {"one_way"}


def _counts_bends(problem: Problem) -> bool:
    return problem.model.objective in ("fewest-turns", "fewest-crossings")


def _is_plainly_longest(problem: Problem) -> bool:
    return problem.model.objective == "longest" and _rules(problem) <= {"visit"}


def _has_side_rules(problem: Problem) -> bool:
    """Whether a draft would lack any: it keeps the symmetry, and visits what it must."""
    return bool(_rules(problem) - {"symmetry"})


def _has_few_one_way(problem: Problem) -> bool:
    rule = problem.model.rules.get("one_way")
    is_few = rule is not None and len(rule.parts) * GATES.squares_a_one_way <= problem.model.board.size
    return is_few and "constraints" not in _rules(problem) and not _is_small(problem)


def _is_foldable(problem: Problem) -> bool:
    return _only("symmetry")(problem) and not _is_small(problem)


def _is_huge_and_symmetric(problem: Problem) -> bool:
    return "symmetry" in _rules(problem) and problem.model.board.size >= GATES.unbuilt_squares


def _is_stampable(problem: Problem) -> bool:
    is_plain = _is_plainly_longest(problem) if problem.model.objective else _is_plain(problem)
    return is_plain and problem.model.board.size >= GATES.stamped_squares


def _is_decomposable(problem: Problem) -> bool:
    is_graph = problem.model.is_graph and problem.graph.size >= 3
    return is_graph and _is_plain(problem) and _moves(problem) <= DECOMPOSED_MOVES


STAMPING = Method("weave", late("heuristic.weave.strategy:stamped"), _is_stampable)
LONGEST = Method("weave", late("heuristic.weave.strategy:woven_longest"), _is_plainly_longest, _after_solvers)
COUNTING = Method("auto", proving.by_counting, _covers_all)
CPSAT = Method("cpsat", _cpsat)
SECTOR = Method("", _reducing(late("reductions.symmetry:in_sector")), _is_foldable)
QUOTIENT = Method("", _reducing(late("reductions.symmetry:in_quotient")), _is_foldable, lambda problem: 1)
LOCAL = Method("local-search", _local, _has_side_rules, _local_wait)
CHEAPEST = Method(
    "lin-kernighan", late("heuristic.cheapest.method:turns"), _is_travelling_salesman, _after_solvers
)
BOUNDS = Method("", late("bounds.windows:turns"), _counts_bends, lambda problem: 3)
STREAMLINERS = Method("streamliners", streamliners.turns, streamliners.suits, streamliners.waits)
ROUTES = Method(
    "routes",
    late("heuristic.routes.visiting:turns"),
    lambda problem: (
        _only("visit", beside={"order", "one_way"})(problem)
        and problem.model.objective in (None, "cheapest")
        and not _is_small(problem)
    ),
)

FINDING = (
    STAMPING,
    Method("auto", proving.by_symmetry, _is_huge_and_symmetric),
    SECTOR,
    Method("", _reducing(late("reductions.one_way:forbidding")), _has_few_one_way),
    COUNTING,
    Method("auto", proving.by_factor, lambda problem: _covers_all(problem) and _is_small(problem)),
    Method("auto", proving.by_symmetry, lambda problem: "symmetry" in _rules(problem)),
    QUOTIENT,
    Method(
        "sat",
        late("exact.sat.strategy:turns"),
        lambda problem: _is_tiny(problem) or _prefers_clauses(problem),
    ),
    STREAMLINERS,
    Method(
        "weave", late("heuristic.weave.strategy:woven"), _is_plain, lambda problem: int(_is_small(problem))
    ),
    Method(
        "frontier",
        late("exact.sweeping:turns"),
        lambda problem: _is_plain(problem) and problem.model.board.size <= SWEPT_SQUARES,
        lambda problem: 1 + _is_small(problem),
    ),
    Method("auto", proving.by_weights, _is_plain, lambda problem: 1 + _is_small(problem)),
    Method(
        "decomposition",
        late("exact.decomposition.strategy:turns"),
        _is_decomposable,
        lambda problem: _is_small(problem) + _moves(problem) // (10 * MOVES_A_ROUND),
    ),
    ROUTES,
    Method(
        "waypoints",
        late("heuristic.waypoints.strategy:turns"),
        _only("clues", "order", beside={"one_way", "symmetry"}),
        _routing_wait,
    ),
    Method(
        "clues",
        late("exact.clues.strategy:turns"),
        _only("clues", beside={"one_way", "order", "symmetry"}),
        lambda problem: 0 if _has_many_clues(problem) or _is_small(problem) else 1,
    ),
    LOCAL,
    Method("", _reducing(late("reductions.one_way:splitting")), _only("one_way"), _after_solvers),
    CPSAT._replace(waits=_cpsat_wait),
)
IMPROVING = (
    STAMPING,
    LONGEST,
    Method(
        "",
        _reducing(dropping.with_every_square),
        lambda problem: problem.model.objective == "longest" and not _is_plainly_longest(problem),
        _after_solvers,
    ),
    SECTOR,
    ROUTES,
    CHEAPEST,
    LOCAL._replace(
        suits=lambda problem: not (_is_plainly_longest(problem) or _is_travelling_salesman(problem))
    ),
    BOUNDS,
    CPSAT._replace(suits=_can_optimise, waits=_cpsat_wait),
)
WITH_CONSTRAIN = (COUNTING, Method("auto", proving.by_factor, _covers_all), CPSAT)
WEAVING = (
    STAMPING,
    Method("weave", late("heuristic.weave.strategy:woven_alone"), _covers_all),
    LONGEST._replace(waits=lambda problem: 0),
)
STRAIGHTENING = (Method("weave", late("heuristic.local.method:turns")), BOUNDS)
