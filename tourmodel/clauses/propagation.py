"""Check a refutation by reverse unit propagation (RUP), and find the clauses that it rests on.

A lemma follows if making all its literals false leads to a conflict by unit propagation alone. As in
drat-trim, a first pass adds lemmas until they conflict, and a second takes them back and checks each.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.clauses.formula import Clauses
from tourmodel.runtime import budget
from tourmodel.runtime.jit import helper, light_kernel
from tourmodel.runtime.memory import reserve

NONE = -1
HOLDS, NO_CONFLICT = -1, -2  # verdicts, beside the number of a lemma that does not follow


class State(NamedTuple):
    """Here the literals of variable v are 2v and 2v + 1. Watch 2c + i is on place i of clause c."""

    first: np.ndarray
    literals: np.ndarray
    head: np.ndarray  # by literal: its first watch
    watches: np.ndarray  # by watch: the next on the same literal, and another literal of the clause
    value: np.ndarray  # by literal: 1 if true, -1 if false, and 0 if open
    reason: np.ndarray  # by variable: the clause that set it
    place: np.ndarray  # by variable: where it is on the trail
    trail: np.ndarray  # the true literals, in order
    height: np.ndarray  # one number: the length of the trail
    met: np.ndarray  # by variable: the last lemma whose conflict was traced through it
    stack: np.ndarray
    last_use: np.ndarray  # by clause: the last lemma that needs it, or NONE


def check(
    variables: int, given: Clauses, lemmas: Clauses, last_uses: np.ndarray, every_lemma: bool
) -> tuple[int, np.ndarray]:
    """The verdict, and for each given clause and then each lemma, the last lemma that needs it.

    Lemma i is forgotten once lemma `last_uses[i]` is known. The final conflict counts as one more lemma.
    Without `every_lemma`, only those that are needed are checked.
    """
    count, total = len(lemmas.sizes), len(given.sizes) + len(lemmas.sizes)
    size = len(given.literals) + len(lemmas.literals)
    reserve(20 * size + 60 * total + 40 * variables, "checking the certificate")
    first, literals = Clauses.joined([given, lemmas])

    def filled(length: int | tuple[int, int], value: int = 0) -> np.ndarray:
        return np.full(length, value, np.int32)

    slots = variables + 1
    state = State(
        first,
        2 * abs(literals) + (literals < 0).astype(np.int32),
        filled(2 * slots, NONE),
        filled((2 * total, 2)),
        np.zeros(2 * slots, np.int8),
        filled(slots),
        filled(slots),
        filled(slots),
        filled(1),
        filled(slots, NONE),
        filled(slots + 1),
        filled(total, NONE),
    )
    ends = np.clip(last_uses, np.arange(count), count)
    order = np.argsort(ends, kind="stable")
    expiring = Clauses(np.searchsorted(ends[order], np.arange(count + 1)), order + (total - count))
    halt = waiting.halt if (waiting := budget.current.get()) else np.zeros(1, np.uint8)
    verdict = _check(state, expiring, filled(count), every_lemma, halt)
    budget.checkpoint()
    return int(verdict), state.last_use


@light_kernel
def _check(state: State, expiring: Clauses, heights: np.ndarray, every_lemma: bool, halt: np.ndarray) -> int:
    given, conflict, known = len(state.last_use) - len(heights), NONE, 0
    for clause in range(len(state.last_use)):
        if halt[0]:
            return NO_CONFLICT
        lemma = clause - given
        if lemma >= 0:
            heights[lemma], known = state.height[0], lemma + 1
        conflict = _add(state, clause)
        if conflict != NONE:
            break
        if lemma >= 0:
            for at in range(expiring.first[lemma], expiring.first[lemma + 1]):
                _remove(state, expiring.literals[at])
    if conflict == NONE:
        return NO_CONFLICT
    _trace(state, conflict, len(heights), 0)
    for lemma in range(known - 1, -1, -1):
        if halt[0]:
            return NO_CONFLICT
        if lemma < known - 1:
            for at in range(expiring.first[lemma], expiring.first[lemma + 1]):
                _watch(state, expiring.literals[at])
        _remove(state, given + lemma)
        _undo(state, heights[lemma])
        if every_lemma or state.last_use[given + lemma] != NONE:
            if not _follows(state, given + lemma, lemma):
                return lemma
            _undo(state, heights[lemma])
    return HOLDS


@helper
def _follows(state: State, clause: int, lemma: int) -> bool:
    height = state.height[0]
    for at in range(state.first[clause], state.first[clause + 1]):
        literal = state.literals[at]
        if state.value[literal] > 0:
            if state.reason[literal >> 1] != NONE:  # or else the lemma holds its negation too
                _trace(state, state.reason[literal >> 1], lemma, height)
            return True
        if state.value[literal] == 0:
            _assign(state, literal ^ 1, NONE)
    conflict = _propagate(state, height)
    if conflict != NONE:
        _trace(state, conflict, lemma, height)
    return conflict != NONE


@helper
def _add(state: State, clause: int) -> int:
    """Take in a clause, and return the clause that is then false, if any."""
    _watch(state, clause)
    at, size = state.first[clause], state.first[clause + 1] - state.first[clause]
    if size == 0 or state.value[state.literals[at]] < 0:
        return clause
    if state.value[state.literals[at]] == 0 and (size == 1 or state.value[state.literals[at + 1]] < 0):
        _assign(state, state.literals[at], clause)
        return _propagate(state, state.height[0] - 1)
    return NONE


@helper
def _watch(state: State, clause: int) -> None:
    """Watch two literals that are not false or, failing that, those that became false last."""
    literals, begin, end = state.literals, state.first[clause], state.first[clause + 1]
    if end - begin < 2:
        return
    for slot in range(begin, begin + 2):
        for at in range(slot + 1, end):
            held, other = literals[slot], literals[at]
            if state.value[held] >= 0:
                break
            if state.value[other] >= 0 or state.place[other >> 1] > state.place[held >> 1]:
                literals[slot], literals[at] = other, held
    for side in range(2):
        literal, watch = literals[begin + side], 2 * clause + side
        state.watches[watch, 0], state.watches[watch, 1] = state.head[literal], literals[begin + 1 - side]
        state.head[literal] = watch


@helper
def _remove(state: State, clause: int) -> None:
    if state.first[clause + 1] - state.first[clause] < 2:
        return
    for side in range(2):
        literal = state.literals[state.first[clause] + side]
        before, watch = NONE, state.head[literal]
        while watch != 2 * clause + side:
            before, watch = watch, state.watches[watch, 0]
        _unlink(state, literal, before, watch)


@helper
def _unlink(state: State, literal: int, before: int, watch: int) -> None:
    if before == NONE:
        state.head[literal] = state.watches[watch, 0]
    else:
        state.watches[before, 0] = state.watches[watch, 0]


@helper
def _assign(state: State, literal: int, reason: int) -> None:
    state.value[literal], state.value[literal ^ 1] = 1, -1
    state.reason[literal >> 1], state.place[literal >> 1] = reason, state.height[0]
    state.trail[state.height[0]] = literal
    state.height[0] += 1


@helper
def _undo(state: State, height: int) -> None:
    for at in range(height, state.height[0]):
        state.value[state.trail[at]] = state.value[state.trail[at] ^ 1] = 0
    state.height[0] = height


@helper
def _propagate(state: State, done: int) -> int:
    """Follow up the trail from `done` on. Return a clause that has become false, or NONE."""
    literals, value, watches = state.literals, state.value, state.watches
    while done < state.height[0]:
        false = state.trail[done] ^ 1
        done += 1
        before, following = NONE, state.head[false]
        while following != NONE:
            watch, following = following, watches[following, 0]
            if value[watches[watch, 1]] <= 0:
                clause = watch >> 1
                begin, end = state.first[clause], state.first[clause + 1]
                other = watches[watch, 1] = literals[begin + 1 - (watch & 1)]
                if value[other] <= 0:
                    at = begin + 2
                    while at < end and value[literals[at]] < 0:
                        at += 1
                    if at < end:
                        literal = literals[at]
                        literals[begin + (watch & 1)], literals[at] = literal, false
                        _unlink(state, false, before, watch)
                        watches[watch, 0], state.head[literal] = state.head[literal], watch
                        continue
                    if value[other] < 0:
                        return clause
                    _assign(state, other, clause)
            before = watch
    return NONE


@helper
def _trace(state: State, conflict: int, lemma: int, settled: int) -> None:
    """Note that `lemma` needs every clause that led to the conflict.

    The first `settled` literals of the trail have the same reasons for every later lemma: one trace will do.
    """
    state.stack[0], waiting = conflict, 1
    while waiting:
        waiting -= 1
        clause = state.stack[waiting]
        state.last_use[clause] = max(state.last_use[clause], lemma)
        for at in range(state.first[clause], state.first[clause + 1]):
            variable = state.literals[at] >> 1
            met = state.met[variable]
            is_traced = met == lemma or (met != NONE and state.place[variable] < settled)
            if not is_traced and state.reason[variable] != NONE:
                state.met[variable], state.stack[waiting] = lemma, state.reason[variable]
                waiting += 1
