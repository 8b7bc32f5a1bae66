"""Terms: a model's expressions once all that the model fixes has been worked out.

What is left is a graph without cycles, whose leaves depend on the tour. Encoders and the local search read
this, and never an expression's text. The checker and the oracle do the opposite.
Certificates number their variables in the order of the terms, so that order is a stored format.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple


class Op(IntEnum):
    """What a term computes. Every value is a whole number, and a truth value is 0 or 1."""

    # The leaves. Their `data` are cells of squares, and a pair of them is always a move of the model.
    VISITED = auto()  # (cell,)
    STEP = auto()  # (cell,)
    USES = auto()  # (lower cell, higher cell)
    GOES = auto()  # (from, to)
    STRAIGHT = auto()  # (cell,)
    TURNS = auto()  # (cell,)
    ANGLE = auto()  # (cell,)
    LENGTH = auto()
    COST = auto()
    CROSSINGS = auto()
    # Numbers.
    SUM = auto()  # data[0] + data[1] * args[0] + data[2] * args[1] + ...; also a constant, with no args
    PRODUCT = auto()  # args[0] * args[1]
    QUOTIENT = auto()  # args[0] // data[0], rounded down; data[0] is positive
    REMAINDER = auto()  # args[0] % data[0], which is never negative; data[0] is positive
    MIN = auto()
    MAX = auto()
    CHOICE = auto()  # args[1] if args[0] else args[2]; args[0] is a truth value
    # Truth values. The args of NOT, ALL and ANY are truth values too.
    AT_MOST = auto()  # args[0] <= data[0]
    EQUAL = auto()  # args[0] == data[0]
    NOT = auto()
    ALL = auto()
    ANY = auto()
    DIFFERENT = auto()  # no two args are equal


@dataclass(eq=False, slots=True)  # never changed, but a frozen one takes far longer to make
class Term:
    """Its value on any tour is from `low` to `high`. Equal terms of one model are the same object."""

    op: Op
    args: tuple["Term", ...]
    data: tuple[int, ...]
    low: int
    high: int


class Terms(NamedTuple):
    """A truth value for each of a model's own constraints, and a number for each objective.

    A named objective has None. One that is maximised is not negated.
    """

    constraints: tuple[Term, ...]
    objectives: tuple[Term | None, ...]


def in_order(roots: Iterable[Term]) -> list[Term]:
    """These terms and all below them, once each, with every term after its args. Any depth will do."""
    listed: dict[Term, None] = {}
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        term, has_args_listed = stack.pop()
        if has_args_listed:
            listed[term] = None
        elif term not in listed:
            stack.append((term, True))
            stack += [(arg, False) for arg in reversed(term.args)]
    return list(listed)
