"""One step of the frontier count: from every way to visit some nodes, to every way to visit one more.

The moves chosen so far form paths. All that the rest of the board can see of them is, for each node of
the frontier, its *mate*: the node itself if it has no move yet, the far end of its path if it has one,
and `full` if it has two. A *state* is these mates, packed into words. A frontier node keeps one *slot*
of the state, which holds `mate ^ slot`, so that an untouched node and an empty slot are both zero.

A *layer* is an array with a row for each state: its words, then the number of ways to reach it, in limbs
of LIMB bits with the lowest first.
"""

import math
from typing import NamedTuple

import numpy as np

from tourmodel.jit import helper, kernel

LIMB = 62
BATCH = 256  # states that are made before any is looked up, so that their cache misses overlap
GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio
SLOT, FEWEST, MOST, REQUIRED, NODE = range(5)  # the columns of `Step.onward`


class Packing(NamedTuple):
    """Slot s is the bits of `full`, moved up by `shift[s]`, in word `word[s]` of a state."""

    words: int
    full: int
    word: np.ndarray
    shift: np.ndarray

    @staticmethod
    def of(slots: int) -> "Packing":
        bits = slots.bit_length()
        word, place = np.divmod(np.arange(slots, dtype=np.int64), 64 // bits)
        return Packing(int(word[-1]) + 1, 2**bits - 1, word, place * bits)


class Step(NamedTuple):
    """The visit of one node, which gives it the moves that it lacks.

    `onward` has a row for each move to a node not yet visited: that node's slot, the fewest and the most
    moves that it may have after this step, whether the move is required, and the node itself.
    """

    slot: int  # the visited node's, or -1 if no earlier node has a move to it
    onward: np.ndarray
    closers: np.ndarray  # the frontier's slots after the step; none while some node is still beyond it


class Table(NamedTuple):
    """A layer being filled. `lookup` is a hash table of its row numbers, from 1; its size is a power of 2."""

    rows: np.ndarray
    lookup: np.ndarray


def scratch_for(step: Step, packing: Packing) -> tuple[np.ndarray, np.ndarray]:
    """The arrays `choices` and `made` of `branch`."""
    choices = np.zeros(len(step.onward) + 2, np.int64)
    return choices, np.empty((BATCH + math.comb(len(choices), 2), packing.words + 3), np.int64)


@helper
def mate_of(states: np.ndarray, row: int, packing: Packing, slot: int) -> int:
    return (states[row, packing.word[slot]] >> packing.shift[slot] & packing.full) ^ slot


@helper
def set_mate(states: np.ndarray, row: int, packing: Packing, slot: int, mate: int) -> None:
    word, shift = packing.word[slot], packing.shift[slot]
    states[row, word] = states[row, word] & ~(packing.full << shift) | (mate ^ slot) << shift


@helper
def degree(mate: int, slot: int, full: int) -> int:
    return (mate != slot) + (mate == full)


@helper
def extend(states: np.ndarray, row: int, packing: Packing, slot: int) -> int:
    """Make a move to the node in `slot`, and return where the path now ends."""
    end = mate_of(states, row, packing, slot)
    set_mate(states, row, packing, slot, packing.full)
    return end


@helper
def is_whole_tour(states: np.ndarray, row: int, packing: Packing, closers: np.ndarray) -> bool:
    """Whether the cycle that has just closed leaves no node out."""
    filled = 0
    for slot in closers:
        filled += mate_of(states, row, packing, slot) == packing.full
    return 0 < filled == len(closers)


@helper
def branch(
    layer: np.ndarray, row: int, packing: Packing, step: Step, choices: np.ndarray, made: np.ndarray
) -> tuple[int, int]:
    """Fill `made` with what the states from `row` on lead to: the words of a state, the row it is from,
    and the slots that the two new moves go to, or -1.

    Return the next row to branch from, and the number of states made. `choices` is scratch space.
    """
    onward, words, full, count = step.onward, packing.words, packing.full, 0
    while row < len(layer) and count < BATCH:
        own = step.slot if step.slot < 0 else mate_of(layer, row, packing, step.slot)
        lacks = 2 - degree(own, step.slot, full)

        # List the moves that may be made, with the `forced` ones, which must be, in front.
        possible = forced = 0
        for move in range(len(onward)):
            slot = onward[move, SLOT]
            has = 0 if slot == step.slot else degree(mate_of(layer, row, packing, slot), slot, full)
            choices[possible] = slot
            if has < onward[move, FEWEST] or onward[move, REQUIRED]:
                choices[possible], choices[forced] = choices[forced], slot
                forced += 1 if has < onward[move, MOST] else 3
                if forced > lacks:
                    break
            possible += has < onward[move, MOST]

        firsts = 0 if forced > lacks else 1 if forced or not lacks else possible
        for first in range(firsts):
            last = first + 2 if lacks < 2 or forced == 2 else possible
            for second in range(first + 1, last):
                for word in range(words):
                    made[count, word] = layer[row, word]
                made[count, words] = row
                made[count, words + 1] = choices[first] if lacks else -1
                made[count, words + 2] = choices[second] if lacks == 2 else -1
                if step.slot >= 0:
                    set_mate(made, count, packing, step.slot, step.slot)
                if lacks:
                    one = extend(made, count, packing, choices[first])
                    other = own if lacks == 1 else extend(made, count, packing, choices[second])
                    if other == choices[first]:  # the two ends of one path meet
                        count += is_whole_tour(made, count, packing, step.closers)
                        continue
                    set_mate(made, count, packing, one, other)
                    set_mate(made, count, packing, other, one)
                count += 1
        row += 1
    return row, count


@helper
def home_of(states: np.ndarray, row: int, words: int, lookup: np.ndarray) -> int:
    """Where in `lookup` the search for a state begins."""
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ states[row, word]) * GOLDEN
        mixed ^= mixed >> 32
    return (mixed * GOLDEN) >> 32 & len(lookup) - 1


@helper
def is_same(states: np.ndarray, row: int, others: np.ndarray, other: int, words: int) -> bool:
    word = 0
    while word < words and states[row, word] == others[other, word]:
        word += 1
    return word == words


@helper
def merge(layer: np.ndarray, made: np.ndarray, count: int, table: Table, size: int) -> int:
    """Add the ways to reach each state of `made` to the table of `size` rows, and return its new size.

    The last two columns of `made` are overwritten.
    """
    rows, lookup, words = table.rows, table.lookup, made.shape[1] - 3
    for new in range(count):
        made[new, words + 1] = home_of(made, new, words, lookup)
    for new in range(count):  # only to fetch the memory early
        made[new, words + 2] = lookup[made[new, words + 1]]
    for new in range(count):
        made[new, words + 2] = rows[made[new, words + 2] - (made[new, words + 2] > 0), 0]
    for new in range(count):
        source, at = made[new, words], made[new, words + 1]
        while lookup[at] and not is_same(made, new, rows, lookup[at] - 1, words):
            at = at + 1 & len(lookup) - 1
        if lookup[at]:
            row, carry = lookup[at] - 1, 0
            for limb in range(words, rows.shape[1]):
                total = rows[row, limb] + layer[source, limb] + carry
                rows[row, limb], carry = total & (1 << LIMB) - 1, total >> LIMB
        else:
            for column in range(rows.shape[1]):
                rows[size, column] = made[new, column] if column < words else layer[source, column]
            size += 1
            lookup[at] = size
    return size


@kernel
def advance(
    layer: np.ndarray,
    row: int,
    packing: Packing,
    step: Step,
    table: Table,
    size: int,
    choices: np.ndarray,
    made: np.ndarray,
    halt: np.ndarray,
) -> tuple[int, int]:
    """Take `step` from the states of `layer` from `row` on, while the table is sure to have room.

    Return the next row, and the table's size.
    """
    while row < len(layer) and size + len(made) <= len(table.rows) and not halt[0]:
        row, count = branch(layer, row, packing, step, choices, made)
        size = merge(layer, made, count, table, size)
    return row, size


@kernel
def find_source(
    layer: np.ndarray,
    packing: Packing,
    step: Step,
    later: np.ndarray,
    wanted: int,
    choices: np.ndarray,
    made: np.ndarray,
) -> tuple[int, int, int]:
    """A row of `layer` from which `step` leads to the state `later[wanted]`, and the slots of its moves."""
    row, words = 0, packing.words
    while row < len(layer):
        row, count = branch(layer, row, packing, step, choices, made)
        for new in range(count):
            if is_same(made, new, later, wanted, words):
                return made[new, words], made[new, words + 1], made[new, words + 2]
    return -1, -1, -1


@kernel
def reindex(table: Table, size: int, words: int) -> None:
    """Enter the first `size` rows in an empty `lookup`."""
    for row in range(size):
        at = home_of(table.rows, row, words, table.lookup)
        while table.lookup[at]:
            at = at + 1 & len(table.lookup) - 1
        table.lookup[at] = row + 1
