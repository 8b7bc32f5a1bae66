"""The sweep's first pass: which degrees the frontier can have on the way to a 2-factor.

There are far fewer patterns of degrees than states, so they are followed to the end and back before any
state is made. Only patterns from which every later node can still get its two moves are kept.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.errors import UndecidedError
from tourmodel.runtime.jit import helper, kernel
from tourmodel.runtime.memory import TRIFLE, available, in_words
from tourmodel.search.exact.frontier.sweep import DIGITS, ONES, OVERFLOWS, Bounds, Step, Sweep

FINISHED = 0  # the pattern, after any step, that stands for the cycle having closed
GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio
MEMORY_SHARE = 0.9  # of what is free, the most that one step may take
STRETCH = 1000  # steps that are followed at a time, so that a long board takes no more memory than a short

# An *arc* is a pattern after a step, a pattern before it and the choice between them, packed in that order.
PATTERN_BITS, CHOICE_BITS = 25, 13
TARGET = PATTERN_BITS + CHOICE_BITS


class Transitions(NamedTuple):
    """How one step leads to each pattern that is kept: by the arcs from `first[p]` up to `first[p + 1]`."""

    step: Step
    first: np.ndarray
    sources: np.ndarray  # each arc's pattern before the step
    choices: np.ndarray  # each arc's choice
    ends: np.ndarray  # the path ends on the frontier, for each pattern after the step


class Stretch(NamedTuple):
    entries: np.ndarray  # the patterns at the end of the stretch before that this one begins from
    transitions: list[Transitions]
    is_whole: bool  # whether no pattern has been dropped that might have led to a tour


def stretches(sweep: Sweep, report: Callable[[int, int], None], keep: int | None = None) -> Iterator[Stretch]:
    """The transitions of every step. `report` is told the number of each step and of its arcs.

    With `keep`, only so many patterns are followed: those that are reached in the most ways.
    """
    patterns = np.zeros((2, -(-sweep.width() // DIGITS)), np.int64)
    ways, steps, is_whole = np.array([0.0, 1.0]), enumerate(sweep.steps(), 1), True
    parts = -(-sweep.size // STRETCH)
    for left in reversed(range(parts)):
        entries, trail = len(patterns), []
        for number, step in itertools.islice(steps, -(-sweep.size // parts) if left else None):
            patterns, ends, arcs = _branched(patterns, step)
            report(number, len(arcs))
            if keep:
                ways = np.bincount(arcs >> TARGET, ways[_sources(arcs)] / ways.max(initial=1e-300))
                if len(patterns) > keep:
                    kept, is_whole = _heaviest(ways, keep), False
                    patterns, ends, ways, arcs = patterns[kept], ends[kept], ways[kept], _into(kept, arcs)
            trail.append((step, ends, arcs))
            if len(patterns) == 1:  # every cycle has closed or failed
                yield _pruned(trail, entries, is_whole)
                return
        if not left:  # the pattern of no moves at all is left over, if every node is optional
            trail[-1] = (step, ends[:1], arcs[arcs >> TARGET == FINISHED])
        yield _pruned(trail, entries, is_whole)


def claim(size: int) -> None:
    """Raise unless the sweep may take so many more bytes."""
    if size > TRIFLE and size > MEMORY_SHARE * available():
        raise UndecidedError(f"memory ran out, as the sweep needed {in_words(size)} more")


def _pruned(trail: list[tuple[Step, np.ndarray, np.ndarray]], entries: int, is_whole: bool) -> Stretch:
    """Keep the arcs that lead to the end of `trail`, which is emptied."""
    transitions, ranks = [], np.arange(len(trail[-1][1]), dtype=np.int32)
    while trail:
        step, ends, arcs = trail.pop()
        earlier = np.zeros(len(trail[-1][1]) if trail else entries, np.int32)
        ends, first = ends[ranks >= 0], np.zeros(ranks.max() + 3, np.int32)
        kept = arcs[ranks[arcs >> TARGET] >= 0]
        sources, choices = np.empty(len(kept), np.int32), np.empty(len(kept), np.int16)
        _group(kept, ranks, earlier, first, sources, choices)
        transitions.append(Transitions(step, first[:-1], sources, choices, ends))
        ranks = earlier
    return Stretch(np.flatnonzero(ranks >= 0), transitions[::-1], is_whole)


@kernel
def _group(
    arcs: np.ndarray,
    ranks: np.ndarray,
    earlier: np.ndarray,
    first: np.ndarray,
    sources: np.ndarray,
    choices: np.ndarray,
) -> None:
    """A counting sort of the arcs by their targets.

    `ranks` has each later pattern's number among those that are kept, or -1. `earlier` gets the same.
    """
    for arc in arcs:
        first[ranks[arc >> TARGET] + 2] += 1
        earlier[_sources(arc)] = 1
    for target in range(1, len(first)):
        first[target] += first[target - 1]
    kept = 0
    for source in range(len(earlier)):
        kept += earlier[source]
        earlier[source] = earlier[source] * kept - 1
    for arc in arcs:
        target = ranks[arc >> TARGET] + 1
        sources[first[target]], choices[first[target]] = earlier[_sources(arc)], arc & (1 << CHOICE_BITS) - 1
        first[target] += 1


@helper
def _sources(arcs: np.ndarray) -> np.ndarray:
    return arcs >> CHOICE_BITS & (1 << PATTERN_BITS) - 1


def _heaviest(ways: np.ndarray, keep: int) -> np.ndarray:
    """Mark the patterns that are reached in the most ways, and among equals the first."""
    least = np.partition(ways, -keep)[-keep]
    kept = ways > least
    kept[np.flatnonzero(ways == least)[: keep - np.count_nonzero(kept)]] = True
    kept[FINISHED] = True
    return kept


def _into(kept: np.ndarray, arcs: np.ndarray) -> np.ndarray:
    """The arcs into the patterns that are `kept`, which are numbered afresh."""
    arcs = arcs[kept[arcs >> TARGET]]
    return arcs - ((~kept).cumsum()[arcs >> TARGET] << TARGET)


def _branched(patterns: np.ndarray, step: Step) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The patterns after `step`, the number of path ends in each, and the arcs to them."""
    choices, words, room = step.choices, patterns.shape[1], 2 * len(patterns) + 500
    while room < 1 << PATTERN_BITS and len(choices.joins) <= 1 << CHOICE_BITS:
        claim(room * (8 * words + 48))
        later = np.zeros((room, words), np.int64)
        arcs, lookup = np.zeros(2 * room, np.int64), np.zeros(2 << room.bit_length() - 1, np.int32)
        size, count = _branch(patterns, step.slot, *choices[:3], step.bounds, later, arcs, lookup)
        if size:
            return later[:size], np.bitwise_count(later[:size] & ONES).sum(1, np.int8), arcs[:count].copy()
        room *= 2
    raise UndecidedError("the board is too wide to sweep")


@kernel
def _branch(
    patterns: np.ndarray,
    slot: int,
    first: np.ndarray,
    changes: np.ndarray,
    joins: np.ndarray,
    bounds: Bounds,
    later: np.ndarray,
    arcs: np.ndarray,
    lookup: np.ndarray,
) -> tuple[int, int]:
    """Fill `later` and `arcs`. Return the numbers of patterns and arcs, or zeros if they do not fit.

    `lookup` is a hash table of rows of `later`. The first arc stays zero: from FINISHED to FINISHED.
    """
    words, size, count = len(bounds.at_least), 1, 1
    own_word, own_shift = slot // DIGITS, slot % DIGITS * 3
    for source in range(1, len(patterns)):
        degree = patterns[source, own_word] >> own_shift & 3 if slot >= 0 else 0
        for choice in range(first[degree], first[degree + 1]):
            faults = open_ends = unfilled = mixed = word = 0
            while word < words:
                digits = later[size, word] = patterns[source, word] + changes[choice, word]
                faults |= ~(digits + bounds.at_least[word]) | digits + bounds.at_most[word]
                unfilled |= ~digits & bounds.to_close[word]
                open_ends |= digits & ONES
                mixed = (mixed ^ mixed >> 32 ^ digits) * GOLDEN
                word += 1
            if faults & OVERFLOWS:
                continue
            target = FINISHED
            if open_ends or joins[choice, 0] < 0:
                at, word = (mixed ^ mixed >> 32) * GOLDEN >> 32 & len(lookup) - 1, 0
                while lookup[at] and word < words:
                    if later[lookup[at], word] == later[size, word]:
                        word += 1
                    else:
                        at, word = at + 1 & len(lookup) - 1, 0
                if not lookup[at]:
                    lookup[at] = size
                    size += 1
                target = lookup[at]
            elif unfilled:
                continue
            arcs[count] = target << TARGET | source << CHOICE_BITS | choice
            count += 1
            if size == len(later) or count == len(arcs):
                return 0, 0
    return size, count
