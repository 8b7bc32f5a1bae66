"""One variable for each square and step, which is how clauses hold clues well."""

import numpy as np

from tourmodel.clauses.formula import FALSE, grouped
from tourmodel.clauses.tours import TourClauses
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

BYTES_PER_PLACE = 8  # in the table of squares and steps
BYTES_PER_OPEN_ARC = 200  # for each arc and each step that its head could have


def add_steps(clauses: TourClauses) -> None:
    """Number the tour as its clues say. `at[k, v]` is true if square v is step k + 1."""
    model, squares = clauses.model, clauses.squares
    reserve(BYTES_PER_PLACE * squares**2, "the SAT model")
    possible = _within_reach(clauses)
    if not possible.any():
        clauses.add(FALSE)
        return
    arcs, tails, heads = clauses.board_arcs
    reserve(BYTES_PER_OPEN_ARC * possible.sum(axis=0)[heads].sum(), "the SAT model")
    at = np.full(possible.shape, FALSE, np.int32)
    at[possible] = clauses.new(int(possible.sum()))
    clauses.equate(at[0], clauses.firsts)
    steps, nodes = np.nonzero(possible)
    for some, rows in grouped(at[possible], nodes, np.arange(squares)):
        clauses.exactly(1, rows if clauses.covers_all else np.column_stack([rows, -clauses.visits[some]]))
    for _, rows in grouped(at[possible], steps, np.arange(squares)):
        clauses.exactly(1, rows if clauses.covers_all else np.column_stack([rows, clauses.new(len(rows))]))

    goes_round = model.closed and clauses.covers_all
    later = np.arange(0 if goes_round else 1, squares)
    _follow(clauses, at, later, later - 1, arcs, heads, tails)
    if clauses.covers_all:
        _follow(clauses, at, later - 1, later, arcs, tails, heads)


def _follow(
    clauses: TourClauses,
    at: np.ndarray,
    steps: np.ndarray,
    next_steps: np.ndarray,
    arcs: np.ndarray,
    origins: np.ndarray,
    targets: np.ndarray,
) -> None:
    """A square at one of `steps` has a neighbour at the next, and it is the one that its arc leads to."""
    for nodes, rows in grouped(np.arange(len(arcs)), origins, np.arange(clauses.squares)):
        step, node = np.nonzero(at[np.ix_(steps, nodes)] != FALSE)
        here, there = at[steps[step], nodes[node], None], at[next_steps[step, None], targets[rows[node]]]
        clauses.add_rows(np.hstack([-here, there]))
        clauses.add(-here, -arcs[rows[node]], there)


def _within_reach(clauses: TourClauses) -> np.ndarray:
    """The steps that each square could have, to judge by its distance from the clues. None if they clash."""
    model, squares = clauses.model, clauses.squares
    possible = np.ones((squares, squares), bool)
    given = list(model.clue_steps.items())
    if model.start_cell is not None:
        given.append((model.start_cell, [1]))
    if model.end_cell is not None and clauses.covers_all:
        given.append((model.end_cell, [squares]))
    for cell, steps in given:
        node = clauses.nodes(cell)
        possible[:, node] &= np.isin(np.arange(1, squares + 1), steps)
        if len(steps) == 1:
            possible[steps[0] - 1] &= np.arange(squares) == node
    least = squares if clauses.covers_all else max(min(steps) for _, steps in given)  # the tour's length
    _, tails, heads = clauses.board_arcs
    for table in (possible, possible[:least][::-1]):
        for step in range(1, len(table)):
            checkpoint()
            reached = np.zeros(squares, bool)
            reached[heads[table[step - 1, tails]]] = True
            table[step] &= reached
    return possible & possible[:least].any(axis=1).all()
