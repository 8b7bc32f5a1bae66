"""Keep the value of every term up to date, by working out again only those above a leaf that changed.

A rule is a term whose value is a *penalty*: 0 if the rule is kept, and otherwise at least UNIT.
"""

import math
from typing import NamedTuple

import numpy as np

from tourmodel.model.terms import Op
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local.cover import NONE

UNIT = 1 << 16
SLOPE = 0.35  # past its knee, a miss costs this much more for each factor of e

# Beside the terms of models: how far args[0] lies outside a range; the pairs of equal args; a measure.
MISS, CLASHES, MEASURE = range(len(Op) + 1, len(Op) + 4)
TURN_COUNT, CROSSINGS, LENGTH, COST, STRAYS, WRONG_WAY = range(6)  # the measures, which are the first terms

TERM = np.dtype(
    [
        ("op", "i4"),
        ("level", "i4"),  # above those of its args
        ("first_arg", "i4"),
        ("arity", "i4"),
        ("first_user", "i4"),
        ("users", "i4"),
        ("low", "i8"),  # of a MISS's range; a constant; a leaf's node
        ("high", "i8"),  # of a MISS's range; a leaf's arc
        ("knee", "i4"),  # up to which a miss costs in proportion
        ("next", "i4"),  # in the queue of its level
        ("value", "i8"),
        ("old", "i8"),  # its value before the exchange under trial
        ("pending", "i8"),  # what a SUM has yet to add
        ("weight", "f8"),  # in the energy
        ("is_queued", "?"),
        ("is_rule", "?"),  # it must be 0 in a tour
        ("is_penalty", "?"),
    ],
    align=True,
)
USE = np.dtype([("term", "i8"), ("factor", "i8")])
LEDGER = np.dtype([("queued", "i8"), ("changed", "i8"), ("broken", "i8"), ("rise", "f8")])


class Program(NamedTuple):
    terms: np.ndarray
    args: np.ndarray
    uses: np.ndarray  # for each term in turn, those that have it as an arg
    first_leaf: (
        np.ndarray
    )  # the leaves that depend on the arcs at v are `leaves[first_leaf[v] :]`, up to v + 1's
    leaves: np.ndarray
    watched: np.ndarray  # the leaves that depend on the numbering
    rules: np.ndarray
    objective: int
    queues: np.ndarray  # the first term of each level that is to be worked out, or NONE
    changed: np.ndarray  # the terms whose values the exchange under trial has changed
    ledger: np.ndarray  # one LEDGER: how many those are, the rules that are broken, and the rise in energy


@helper
def assign(program: Program, at: int, value: int) -> None:
    term, ledger = program.terms[at], program.ledger[0]
    change = value - term.value
    if not change:
        return
    program.changed[ledger.changed], term.old, term.value = at, term.value, value
    ledger.changed += 1
    ledger.rise += term.weight * change
    if term.is_rule:
        ledger.broken += (value > 0) - (term.old > 0)
    for index in range(term.first_user, term.first_user + term.users):
        use = program.uses[index]
        user = program.terms[use.term]
        user.pending += use.factor * change
        if not user.is_queued:
            user.is_queued, user.next, program.queues[user.level] = True, program.queues[user.level], use.term
            ledger.queued += 1


@helper
def propagate(program: Program) -> None:
    level, ledger = 0, program.ledger[0]
    while ledger.queued:
        at = program.queues[level]
        if at == NONE:
            level += 1
            continue
        term = program.terms[at]
        value = term.value + term.pending if term.op == Op.SUM else _compute(program, at)
        program.queues[level], term.is_queued, term.pending = term.next, False, 0
        ledger.queued -= 1
        assign(program, at, value)


@helper
def conclude(program: Program, is_accepted: bool) -> None:
    """End a trial. Unless it `is_accepted`, every value goes back to what it was."""
    ledger = program.ledger[0]
    for index in range(0 if is_accepted else ledger.changed):
        term = program.terms[program.changed[index]]
        if term.is_rule:
            ledger.broken += (term.old > 0) - (term.value > 0)
        term.value = term.old
    ledger.changed, ledger.rise = 0, 0.0


@helper
def _compute(program: Program, at: int) -> int:
    terms, args, term = program.terms, program.args, program.terms[at]
    first, end = term.first_arg, term.first_arg + term.arity
    value = terms[args[first]].value
    if term.op == MISS:
        miss = max(term.low - float(value), float(value) - term.high, 0.0)
        return int(UNIT * (miss if miss <= term.knee else term.knee + SLOPE * math.log(miss / term.knee)))
    if term.op == Op.PRODUCT:
        return value * terms[args[first + 1]].value
    if term.op == Op.QUOTIENT:
        return value // term.low
    if term.op == Op.REMAINDER:
        return value % term.low
    if term.op == Op.CHOICE:
        return terms[args[first + 1 if value else first + 2]].value
    if term.op == Op.AT_MOST:
        return int(value <= term.low)
    if term.op == Op.EQUAL:
        return int(value == term.low)
    if term.op == CLASHES:
        value = 0
        for index in range(first, end):
            for other in range(first, index):
                value += terms[args[index]].value == terms[args[other]].value
        return value
    for index in range(first + 1, end):
        other = terms[args[index]].value
        value = min(value, other) if term.op == Op.MIN else max(value, other)
    return value
