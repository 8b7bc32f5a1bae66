"""The rules and objectives that are linear in the moves. Those that number the steps are not."""

from collections.abc import Callable

import numpy as np

from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model
from tourmodel.model.pairs import crossing_pairs, straight_pairs
from tourmodel.rules.objectives import costs_in
from tourmodel.rules.symmetry import Symmetry
from tourmodel.search.exact.mip.program import Linear, Program

EXACT = 10**8  # the greatest total cost that SCIP's floating point tells from the next


def encode(model: Model) -> Program:
    program = Program(model)
    for rule in model.further_rules:
        KEEP[rule.key](program)
    if model.objective:
        program.solver.Minimize(COSTS[str(model.objective)](program))
    return program


def keep_symmetry(program: Program) -> None:
    board = program.model.board
    images = board.squares(Symmetry(program.model.symmetry).image(board.cells, board))
    twin = dict(zip(program.graph, images, strict=True))
    for a, b in program.graph.edges:
        program.add(program.uses(a, b) == program.uses(twin[a], twin[b]))


def keep_uncrossed(program: Program) -> None:
    for one, other in crossing_pairs(program.model):
        program.add(program.uses(*one) + program.uses(*other) <= 1)


def keep_one_way(program: Program) -> None:
    for a, b in program.model.one_way:
        if (b, a) in program.arcs:
            program.arcs[b, a].SetUb(0)


def turns(program: Program) -> Linear:
    """Every square is a turn, except the ends and those that the tour runs straight through."""
    straights = []
    for pair in straight_pairs(program.model):
        straights.append(program.solver.BoolVar(""))
        for move in pair:
            program.add(straights[-1] <= program.uses(*move))
    inner = program.solver.IntVar(0, len(program.graph), "")
    program.add(inner >= program.total(program.visits.values()) - 2 * (not program.model.closed))
    return inner - program.total(straights)


def crossings(program: Program) -> Linear:
    made = []
    for one, other in crossing_pairs(program.model):
        made.append(program.solver.BoolVar(""))
        program.add(made[-1] >= program.uses(*one) + program.uses(*other) - 1)
    return program.total(made)


def price(program: Program) -> Linear:
    model, arcs = program.model, list(program.arcs if program.is_directed else program.graph.edges)
    a, b = np.array([[program.cells[a], program.cells[b]] for a, b in arcs], np.int64).reshape(-1, 2).T
    prices = costs_in(model.rules).prices(model.geometry, a, b).tolist()
    if max(prices, default=0) * model.board.size > EXACT:
        raise UnsupportedError(
            f"mip cannot tell costs apart that may add up past {EXACT:,}; use auto or cpsat"
        )
    return program.total(cost * program.arcs[arc] for arc, cost in zip(arcs, prices, strict=True))


KEEP: dict[str, Callable[[Program], None]] = {
    "symmetry": keep_symmetry,
    "uncrossed": keep_uncrossed,
    "one_way": keep_one_way,
    "visit": lambda program: None,  # the program can leave out only the model's optional squares
}
COSTS: dict[str, Callable[[Program], Linear]] = {  # signed so that less is better
    "longest": lambda program: -program.total(program.visits.values()),
    "fewest-turns": turns,
    "fewest-crossings": crossings,
    "cheapest": price,
}
