"""The sweep's second pass: from every way to visit some nodes, to every way to visit one more.

The moves chosen so far form paths. All that the rest of the board can see of them is a pattern of degrees,
and which path ends belong together. Such a pairing is a *state*.

The states of one pattern are made together, from those of the few patterns that lead to it. So the table
that finds repeats is small enough for the processor's cache, and the cores share nothing that they write.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tourmodel.runtime.cores import in_bands
from tourmodel.runtime.jit import helper, kernel
from tourmodel.runtime.memory import TRIFLE, available
from tourmodel.search.exact.frontier.packing import Packing
from tourmodel.search.exact.frontier.patterns import FINISHED, GOLDEN, Transitions, claim
from tourmodel.search.job import Job

LIMB = 62
BATCH = 128
PAIRINGS = np.array([min(math.prod(range(1, ends, 2)), 2**LIMB) for ends in range(128)])  # of so many ends

index: Callable[[int], int] = np.uint64  # type: ignore[assignment]


class Layer(NamedTuple):
    """The states after some step. Those of pattern p are `sizes[p]` rows from `begins[p]` on.

    A row is the words of a state, and then the number of ways to reach it. That begins in the free bits of
    the state's last word, and goes on in the columns after it. Each column carries over at bit LIMB.
    """

    rows: np.ndarray
    begins: np.ndarray
    sizes: np.ndarray


def most_states(sizes: np.ndarray, transitions: Transitions) -> tuple[np.ndarray, int]:
    """A bound on each pattern's states after a step, from their `sizes` before it; and how many arrive."""
    arrivals = np.add.reduceat(sizes[transitions.sources], transitions.first[:-1])
    return np.minimum(arrivals, PAIRINGS[transitions.ends]), arrivals.sum()


class Layers:
    """The latest layer of a sweep. Two buffers take turns to hold it, since fresh memory is slow to touch.

    Unless the sweep `counts`, a row has one column after the state, which is copied from the first state that
    leads to it.
    """

    def __init__(self, slots: int, counts: bool = True) -> None:
        self.packing, self.counts = Packing.of(slots), counts
        *full_words, last = self.packing.masks
        row = [0] * len(full_words) + ([last + 1] if counts else [0, 0])
        # No cycle has closed, and there is one way to have made no move.
        self.latest = Layer(np.array([row], np.int64), np.array([0, 0]), np.array([0, 1]))
        self._buffers = [np.empty(0, np.int64)] * 2
        self.memory = 0  # the bytes of those that have been used

    @property
    def states(self) -> int:
        return int(self.latest.sizes.sum())

    def cycles(self) -> int:
        """The number of ways in which the cycle has closed."""
        (rows, begins, sizes), (*full_words, last) = self.latest, self.packing.masks
        limbs = rows[begins[FINISHED], len(full_words) :].tolist() if sizes[FINISHED] else []
        return sum(limb << LIMB * place for place, limb in enumerate(limbs)) >> last.bit_length()

    def select(self, patterns: np.ndarray) -> None:
        """Keep just these patterns, numbered afresh."""
        rows, begins, sizes = self.latest
        self.latest = Layer(rows, begins[patterns], sizes[patterns])

    def advance(self, transitions: Transitions, room: np.ndarray, job: Job) -> None:
        """Take one step. Each pattern keeps no more states than it has `room` for."""
        columns = self.latest.rows.shape[1]
        self._buffers.reverse()
        while not (later := self._filled(transitions, room, columns, job)):
            columns += 1
        job.check()
        self.latest = later

    def _filled(self, transitions: Transitions, room: np.ndarray, columns: int, job: Job) -> Layer | None:
        """The next layer, or None if its ways do not fit in so many columns."""
        limits, joins = room.cumsum(), transitions.step.choices.joins
        if (size := int(limits[-1]) * columns) > len(self._buffers[0]):
            self._buffers[0] = np.empty(0, np.int64)
            self._buffers[0] = _buffer(8 * size)
        self.memory = max(self.memory, 8 * size + self.latest.rows.nbytes)
        later = Layer(self._buffers[0][:size].reshape(-1, columns), np.empty_like(room), np.empty_like(room))

        def fill(first: int, last: int) -> bool:
            lookup = np.zeros(2 * _places(int(room[first:last].max(initial=0))), np.int32)
            batch = np.zeros((BATCH, columns + 1), np.int64)
            band, arcs = (first, last, limits[first] - room[first], self.counts), transitions[1:]
            return _advance(
                self.latest, self.packing, joins, arcs, room, later, band, batch, lookup, job.halt
            )

        return later if all(in_bands(fill, len(room), int(limits[-1]))) else None


def _buffer(size: int) -> np.ndarray:
    """At least so many bytes. Spare ones cost nothing until they are touched, and a later step needs them."""
    claim(size)
    ample = min(4 * size, TRIFLE if size <= TRIFLE else available() / 3)
    return np.empty(int(max(size, ample)) // 8, np.int64)


@helper
def _places(states: int) -> int:
    """The least size of a hash table. It is sparse while that fits the cache, since collisions are slow."""
    return min(8 * states, 2 * states + 2**16) + 2


@kernel
def _advance(
    earlier: Layer,
    packing: Packing,
    joins: np.ndarray,
    arcs: tuple[np.ndarray, ...],
    room: np.ndarray,
    later: Layer,
    band: tuple[int, int, int, bool],
    batch: np.ndarray,
    lookup: np.ndarray,
    halt: np.ndarray,
) -> bool:
    """Make the states of a band of patterns. Return false if their ways need another column.

    States are made a batch at a time, each with its place in `lookup` as a last column, and then merged.
    `lookup` is a hash table of the band's rows, from 1. It is never cleared, since the rows of earlier
    patterns are told by being lower. Indices are unsigned, so that they are not checked for being negative.
    """
    (first_arc, sources, choices, ends), (first, last, base, counts) = arcs, band
    old, rows, paths, bits = earlier.rows, later.rows, packing.paths, packing.bits
    top, words, columns = index(len(packing.masks) - 1), index(len(packing.masks)), index(rows.shape[1])
    field, state_bits, size = (1 << bits) - 1, packing.masks[-1], base
    for pattern in range(first, last):
        begin, full, shift = size, size + room[pattern], 63
        while 1 << 64 - shift < _places(room[pattern]):
            shift -= 1
        mask = (1 << 64 - shift) - 1
        for arc in range(first_arc[pattern], first_arc[pattern + 1]):
            one, other = joins[choices[arc], 0], joins[choices[arc], 1]
            too_soon = other if ends[pattern] else -1  # the mate of `one` that closes a cycle too soon
            one_field, other_field = field * (one >= 0), field * (one != other)
            one, other = max(0, one), max(0, other)
            one_word, one_shift = index(packing.word[one]), packing.shift[one]
            other_word, other_shift = index(packing.word[other]), packing.shift[other]
            start = earlier.begins[sources[arc]]
            stop = start + earlier.sizes[sources[arc]]
            while start < stop and not halt[0]:
                made = 0
                for source in range(index(start), index(min(stop, start + BATCH))):
                    # The paths from `one` to a and from `other` to b become one path from a to b.
                    a = one ^ old[source, one_word] >> one_shift & one_field
                    b = other ^ old[source, other_word] >> other_shift & other_field
                    mixed, new = 0, index(made)
                    for word in range(words):
                        value = old[source, word] ^ paths[index(a), index(b), word]
                        value ^= paths[index(one), index(a), word] ^ paths[index(other), index(b), word]
                        batch[new, word] = value
                        mixed = (mixed ^ value & packing.masks[word]) * GOLDEN
                    for word in range(words, index(old.shape[1])):
                        batch[new, word] = old[source, word]
                    batch[new, columns] = mixed >> shift & mask
                    made += a != too_soon
                start += BATCH

                for new in range(index(made)):
                    at = batch[new, columns]
                    while True:
                        row = base + lookup[index(at)] - 1
                        if row < begin:
                            break
                        differs = (rows[index(row), top] ^ batch[new, top]) & state_bits
                        for word in range(top):
                            differs |= rows[index(row), word] ^ batch[new, word]
                        if not differs:
                            break
                        at = at + 1 & mask
                    if row < begin and size < full:
                        for word in range(columns):
                            rows[index(size), word] = batch[new, word]
                        size += 1
                        lookup[index(at)] = size - base
                    elif row >= begin and counts:
                        carry = -(batch[new, top] & state_bits)
                        for word in range(top, columns):
                            carry += rows[index(row), word] + batch[new, word]
                            rows[index(row), word], carry = carry & (1 << LIMB) - 1, carry >> LIMB
                        if carry:
                            return False
        later.begins[pattern], later.sizes[pattern] = begin, size - begin
    return True
