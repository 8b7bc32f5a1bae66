"""Join the ways in which a tour can use two parts of a graph that have no move in common.

A state has four bits for each node on a part's border: UNUSED, FULL, or for the end of a path, one more than
the place of its other end.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.runtime.jit import helper, kernel

UNUSED, FULL, WIDEST = 0, 15, 14
NONE = -1
# The columns of a plan, which has a row for each node on either border: those on both come first.
LEFT, RIGHT, PLACE, FEWEST, MOST = range(5)  # its places in the three states, and the moves that it may have
EIGHTS = 0x88888888888888
MIX = 0x2545F4914F6CDD1D


class Scratch(NamedTuple):
    found: np.ndarray  # a row for each joined state: the state, and its rows on the left and on the right
    slots: np.ndarray  # a hash set of rows of `found`, plus 1; all zero between two joins
    degrees: np.ndarray  # for each state on the right, the moves at the shared nodes, four bits each
    nodes: np.ndarray  # for each side and place, the row of the plan
    mates: np.ndarray  # for each side and row of the plan, the other end of its path, or NONE
    halt: np.ndarray  # set when the work should stop


def new_scratch(most: int, halt: np.ndarray) -> Scratch:
    """For parts of up to `most` states."""
    shapes = (most, 3), 2 << most.bit_length(), most, (2, WIDEST), (2, 2 * WIDEST)
    return Scratch._make([*(np.zeros(shape, np.int64) for shape in shapes), halt])


@kernel
def join(left: np.ndarray, right: np.ndarray, plan: np.ndarray, is_whole: bool, scratch: Scratch) -> int:
    """Fill `scratch.found`, and return how many states there are, or NONE if stopped or they do not fit.

    Paths may close into a cycle only if the parts touch every node, which `is_whole` says.
    """
    shared = fewest = most = 0
    for node in range(len(plan)):
        for side in range(2):
            if plan[node, side] != NONE:
                scratch.nodes[side, plan[node, side]] = node
        if plan[node, LEFT] != NONE and plan[node, RIGHT] != NONE:
            fewest |= plan[node, FEWEST] << 4 * node
            most |= plan[node, MOST] << 4 * node
            shared += 1
    for row in range(len(right)):
        scratch.degrees[row] = _degrees(right[row], plan, RIGHT, shared)
    count, found = 0, scratch.found
    for one in range(len(left)):
        if scratch.halt[0]:
            _clear(count, scratch)
            return NONE
        degrees = _degrees(left[one], plan, LEFT, shared)
        above, below = EIGHTS + degrees - fewest, EIGHTS + most - degrees  # each keeps its 8 while in range
        for other in range(len(right)):
            if (above + scratch.degrees[other]) & (below - scratch.degrees[other]) & EIGHTS == EIGHTS:
                state = _joined(left[one], right[other], plan, is_whole, scratch)
                if state == NONE:
                    continue
                slot = _slot(state, scratch)
                if scratch.slots[slot] == 0:
                    if count == len(found):
                        _clear(count, scratch)
                        return NONE
                    found[count, 0], found[count, 1], found[count, 2] = state, one, other
                    count += 1
                    scratch.slots[slot] = count
    _clear(count, scratch)
    return count


@helper
def _code(state: int, place: int) -> int:
    return UNUSED if place == NONE else state >> 4 * place & 15


@helper
def _degrees(state: int, plan: np.ndarray, side: int, shared: int) -> int:
    degrees = 0
    for node in range(shared):
        code = _code(state, plan[node, side])
        degrees |= (int(code != UNUSED) + int(code == FULL)) << 4 * node
    return degrees


@helper
def _joined(one: int, other: int, plan: np.ndarray, is_whole: bool, scratch: Scratch) -> int:
    """The state that two make together, or NONE if they close a cycle that is no tour."""
    mates, state, junctions, junction, ends = scratch.mates, 0, 0, NONE, 0
    for node in range(len(plan)):
        a, b = _code(one, plan[node, LEFT]), _code(other, plan[node, RIGHT])
        mates[LEFT, node] = scratch.nodes[LEFT, a - 1] if UNUSED < a < FULL else NONE
        mates[RIGHT, node] = scratch.nodes[RIGHT, b - 1] if UNUSED < b < FULL else NONE
        is_junction = mates[LEFT, node] != NONE and mates[RIGHT, node] != NONE
        if is_junction:
            junctions, junction = junctions + 1, node
        if not (is_junction or a == FULL or b == FULL):
            ends += 1
        elif plan[node, PLACE] != NONE:
            state |= FULL << 4 * plan[node, PLACE]
    for node in range(len(plan)):
        if (mates[LEFT, node] == NONE) != (mates[RIGHT, node] == NONE):
            side = RIGHT if mates[LEFT, node] == NONE else LEFT
            end = mates[side, node]
            while mates[1 - side, end] != NONE:
                side, end = 1 - side, mates[1 - side, end]
                junctions -= 1
            state |= plan[end, PLACE] + 1 << 4 * plan[node, PLACE]
            mates[LEFT, end] = mates[RIGHT, end] = NONE
            state |= plan[node, PLACE] + 1 << 4 * plan[end, PLACE]
    if junctions and is_whole and not ends:
        end = mates[RIGHT, mates[LEFT, junction]]
        junctions -= 2
        while end != junction:
            end = mates[RIGHT, mates[LEFT, end]]
            junctions -= 2
    return NONE if junctions else state


@helper
def _slot(state: int, scratch: Scratch) -> int:
    mask = len(scratch.slots) - 1
    slot = (state ^ state >> 29) * MIX >> 32 & mask
    while scratch.slots[slot] and scratch.found[scratch.slots[slot] - 1, 0] != state:
        slot = slot + 1 & mask
    return slot


@helper
def _clear(count: int, scratch: Scratch) -> None:
    for row in range(count - 1, -1, -1):
        scratch.slots[_slot(scratch.found[row, 0], scratch)] = 0
