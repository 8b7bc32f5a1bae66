"""One function for each rule, which adds its clauses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.clauses.steps import add_steps
from tourmodel.clauses.terms import TermClauses
from tourmodel.clauses.tours import TourClauses
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model
from tourmodel.model.pairs import crossing_pairs
from tourmodel.rules.clues import Clues
from tourmodel.rules.one_way import OneWay
from tourmodel.rules.order import Order
from tourmodel.rules.rule import Rule
from tourmodel.rules.sums import Sums, Total, lines_of
from tourmodel.rules.symmetry import Symmetry
from tourmodel.rules.uncrossed import Uncrossed
from tourmodel.rules.visit import Visit
from tourmodel.runtime.words import listed


def encode(model: Model, directed: bool = False) -> TourClauses:
    """Clauses that every tour of `model` keeps, as does every cut. A solution of one cycle is a tour."""
    rules = {rule.key: rule for rule in model.further_rules}
    if unknown := sorted(rules.keys() - ENCODERS.keys()):
        raise UnsupportedError(f"clauses cannot hold {listed(unknown)}")
    clauses = TourClauses(model, directed)
    for key, keep in ENCODERS.items():
        if key in rules:
            keep(rules[key], clauses)
    return clauses


def keep_clues(rule: Clues, clauses: TourClauses) -> None:
    add_steps(clauses)


def keep_one_way(rule: OneWay, clauses: TourClauses) -> None:
    tails, heads = clauses.nodes(rule.items).T
    clauses.add(-clauses.arc(heads, tails))


def keep_order(rule: Order, clauses: TourClauses) -> None:
    """`past[v]` says that the tour has reached the waypoint by the time that it is on square v."""
    waypoints, firsts = clauses.nodes(rule.items), clauses.firsts
    arcs, tails, heads = clauses.board_arcs
    for place, waypoint in enumerate(waypoints):
        past = clauses.new(clauses.squares)
        clauses.add(-past[waypoints[:place]])
        clauses.add(past[waypoints[place:]])
        clauses.add(-np.delete(past, waypoint), -np.delete(firsts, waypoint))
        clauses.add(-arcs, -past[tails], past[heads], firsts[heads])
        clauses.add(-arcs, past[tails], np.where(heads == waypoint, TRUE, -past[heads]))


def keep_sums(rule: Sums, clauses: TourClauses) -> None:
    bits, whole = clauses.step_bits, clauses.squares * (clauses.squares + 1) // 2

    def total(numbers: np.ndarray) -> np.ndarray:
        while len(numbers) != 1:
            zeros = np.full((len(numbers) % 2 if len(numbers) else 2, numbers.shape[1]), FALSE)
            numbers = clauses.sum(*np.split(np.vstack([numbers, zeros]), 2))
        return numbers[0]

    def equate(one: np.ndarray, other: np.ndarray) -> None:
        width = max(len(one), len(other))
        clauses.equate(*(np.append(number, np.full(width - len(number), FALSE)) for number in (one, other)))

    all_steps = None if clauses.covers_all else total(bits)
    for item in rule.items:
        if isinstance(item, Total):
            equate(total(bits[clauses.nodes(item.cells)]), _binary(item.total))
            continue
        for cells, shares in lines_of(item, clauses.model.board):
            line = total(bits[clauses.nodes(cells)])
            if all_steps is not None:
                equate(total(np.tile(line, (shares, 1))), all_steps)
            elif whole % shares:
                clauses.add(FALSE)
            else:
                equate(line, _binary(whole // shares))


def _binary(number: int) -> np.ndarray:
    return np.array([TRUE if digit == "1" else FALSE for digit in reversed(f"{number:b}")])


def keep_symmetry(rule: Symmetry, clauses: TourClauses) -> None:
    """A move is made exactly when its image is."""
    board, real = clauses.model.board, clauses.pairs[:, 1] < clauses.squares
    images = rule.image(board.cells[clauses.pairs[real]], board)
    twins = np.where(board.holds(images).all(axis=1), clauses.move(*clauses.nodes(images).T), FALSE)
    clauses.equate(clauses.uses[real], twins)


def keep_uncrossed(rule: Uncrossed, clauses: TourClauses) -> None:
    node = {square: place for place, square in enumerate(clauses.model.graph)}
    ends = [node[square] for pair in crossing_pairs(clauses.model) for move in pair for square in move]
    a, b, c, d = np.array(ends, np.int64).reshape(-1, 4).T
    clauses.add(-clauses.move(a, b), -clauses.move(c, d))


def keep_visit(rule: Visit, clauses: TourClauses) -> None:
    """`clauses.visits` has a variable only for a square that no rule needs."""


def keep_constraints(rule: Rule, clauses: TourClauses) -> None:
    if rule.is_numbered:
        _ = clauses.firsts  # a tour is read from them, even if every step has cancelled out
    TermClauses(clauses).require(clauses.model.terms.constraints)


# A new rule goes last, so that the variables of stored certificates keep their numbers.
ENCODERS: dict[str, Callable[[Any, TourClauses], None]] = {
    "clues": keep_clues,
    "one_way": keep_one_way,
    "order": keep_order,
    "sums": keep_sums,
    "symmetry": keep_symmetry,
    "uncrossed": keep_uncrossed,
    "visit": keep_visit,
    "constraints": keep_constraints,
}
