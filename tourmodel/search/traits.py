"""What `auto` asks of a problem to choose the methods that suit it, and the rounds that each must wait.

Every answer rests on the problem alone, never on the clock or on what is loaded.
"""

from collections.abc import Callable, Set

from tourmodel.problem.problem import Problem
from tourmodel.search.gates import GATES
from tourmodel.search.strategy import SWEPT_SQUARES

Trait = Callable[[Problem], bool]

DECOMPOSED_MOVES, MOST_CLAUSE_MOVES = 100_000, 40_000
MOVES_A_ROUND = (
    2000  # the weave gets a round before CP-SAT for each so many, and a tenth before decomposition
)
PROVABLE = {"longest": 1500, "fewest-turns": 150, "fewest-crossings": 64}  # squares, for CP-SAT without rules
OPTIMISABLE = 2500  # and with rules
RULES_OF_STEPS = {"clues", "one_way", "order", "symmetry"}  # which the search of the steps keeps
MANY_VISITS = 500
HEAD_START = 4  # rounds, for a method that is very likely to settle a problem by itself


def has(key: str) -> Trait:
    return lambda problem: key in problem.rules


def has_only(*keys: str, beside: Set[str] = frozenset()) -> Trait:
    """Whether a problem has some of these rules, and no others but those `beside`."""
    return lambda problem: bool(problem.rules & set(keys)) and problem.rules <= {*keys, *beside}


def is_plain(problem: Problem) -> bool:
    return not problem.rules


def covers_all(problem: Problem) -> bool:
    return problem.model.covers_all


def is_small(problem: Problem) -> bool:
    """Whether a solver is likely to be done before a kernel could load."""
    model, squares = problem.model, problem.model.board.size
    if not model.covers_all:
        return squares <= GATES.small_with_choice
    if model.objective:
        return squares <= GATES.small_with_objective
    most = GATES.small_with_steps if model.is_numbered else GATES.small_squares
    return squares <= most and _moves(problem) <= GATES.small_moves


def is_small_and_full(problem: Problem) -> bool:
    return covers_all(problem) and is_small(problem)


def is_stampable(problem: Problem) -> bool:
    has_no_rules = is_plainly_longest(problem) if problem.model.objective else is_plain(problem)
    return has_no_rules and problem.model.board.size >= GATES.stamped_squares


def is_foldable(problem: Problem) -> bool:
    return problem.rules == {"symmetry"} and not is_small(problem)


def is_huge_and_symmetric(problem: Problem) -> bool:
    return "symmetry" in problem.rules and problem.model.board.size >= GATES.unbuilt_squares


def has_few_one_way(problem: Problem) -> bool:
    """Forbidding them would change what `near` and `moves` mean in a model's own rules."""
    if "one_way" not in problem.rules or "constraints" in problem.rules or is_small(problem):
        return False
    return len(problem.model.rules["one_way"].parts) * GATES.squares_a_one_way <= problem.model.board.size


def is_sweepable(problem: Problem) -> bool:
    return is_plain(problem) and problem.model.board.size <= SWEPT_SQUARES


def is_decomposable(problem: Problem) -> bool:
    is_graph = problem.model.is_graph and problem.graph.size >= 3
    return is_graph and is_plain(problem) and _moves(problem) <= DECOMPOSED_MOVES


def is_routable(problem: Problem) -> bool:
    has_stops = has_only("visit", beside={"order", "one_way"})(problem)
    return has_stops and problem.model.objective in (None, "cheapest") and not is_small(problem)


def suits_clauses(problem: Problem) -> bool:
    """CaDiCaL has a plain tour of a small board before CP-SAT could be imported."""
    if problem.model.symmetry and not covers_all(problem) and not problem.model.is_numbered:
        return _moves(problem) <= MOST_CLAUSE_MOVES
    return _is_about_moves(problem) or (is_plain(problem) and is_small(problem))


def needs_mending(problem: Problem) -> bool:
    return bool(problem.rules - {"symmetry"})


def is_longest(problem: Problem) -> bool:
    return problem.model.objective == "longest"


def is_plainly_longest(problem: Problem) -> bool:
    return is_longest(problem) and problem.rules <= {"visit"}


def suits_every_square(problem: Problem) -> bool:
    """For `cheapest` with many squares to visit, the cheapest tour of all squares is a good start."""
    model = problem.model
    if model.objective == "cheapest" and problem.rules == {"visit"}:
        return len(model.needed_cells) > MANY_VISITS
    return is_longest(problem) and not is_plainly_longest(problem)


def is_travelling_salesman(problem: Problem) -> bool:
    return problem.model.objective == "cheapest" and problem.rules <= {"one_way"}


def needs_annealing(problem: Problem) -> bool:
    """On a board, a few one-way moves are better mended than made the cause of a directed search."""
    if is_travelling_salesman(problem):
        return "one_way" in problem.rules and not problem.model.is_graph
    return not is_plainly_longest(problem)


def counts_bends(problem: Problem) -> bool:
    return problem.model.objective in ("fewest-turns", "fewest-crossings")


def is_provable(problem: Problem) -> bool:
    """Whether CP-SAT stands a chance of an optimum. For `cheapest`, branch and cut stands a better one."""
    model = problem.model
    most = PROVABLE.get(str(model.objective), OPTIMISABLE) if is_plain(problem) else OPTIMISABLE
    return model.board.size <= most and (is_small(problem) or not is_travelling_salesman(problem))


def after(rounds: int) -> Callable[[Problem], int]:
    return lambda problem: rounds


def after_clauses(rounds: int) -> Callable[[Problem], int]:
    """So many rounds, and one more on a small board."""
    return lambda problem: rounds + is_small(problem)


def after_solvers(problem: Problem) -> int:
    return HEAD_START if is_small(problem) else 0


def decomposition_wait(problem: Problem) -> int:
    return is_small(problem) + _moves(problem) // (10 * MOVES_A_ROUND)


def clauses_wait(problem: Problem) -> int:
    """A few rules on a large board whose squares are all visited are much quicker to mend."""
    return HEAD_START if covers_all(problem) and _moves(problem) > GATES.clause_moves else 0


def steps_wait(problem: Problem) -> int:
    return 0 if _has_many_clues(problem) or is_small(problem) else 1


def waypoints_wait(problem: Problem) -> int:
    return 3 if _has_many_clues(problem) else after_solvers(problem)


def local_wait(problem: Problem) -> int:
    return HEAD_START if _is_about_moves(problem) and not clauses_wait(problem) else waypoints_wait(problem)


def cpsat_wait(problem: Problem) -> int:
    model = problem.model
    if model.objective:
        return 0 if is_small(problem) else 3 + (model.board.size // 16).bit_length()
    if is_plain(problem):
        return 1 if is_small(problem) else 1 + _moves(problem) // MOVES_A_ROUND
    size_wait = 0 if is_small(problem) else 1 + (model.board.size // 50).bit_length()
    clue_wait = len(model.clue_steps).bit_length() if problem.rules <= RULES_OF_STEPS else 0
    return size_wait + clue_wait + HEAD_START * _is_about_moves(problem)


def _moves(problem: Problem) -> int:
    return len(problem.model.moves.to) // 2


def _has_many_clues(problem: Problem) -> bool:
    return len(problem.model.clue_steps) * GATES.squares_a_clue >= problem.model.board.size


def _is_about_moves(problem: Problem) -> bool:
    """Whether it has rules of its own that need no steps, for which clauses beat CP-SAT."""
    model = problem.model
    if "constraints" not in problem.rules or model.is_numbered or model.objective:
        return False
    return _moves(problem) <= MOST_CLAUSE_MOVES
