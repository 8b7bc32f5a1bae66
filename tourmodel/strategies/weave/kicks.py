"""Step 3: kick the cycles that no swap joins.

A kick forces a move between two cycles, closes it into an alternating cycle, and exchanges that cycle's
used and unused moves. It is undone if it leaves more cycles than before. One that leaves as many moves
the trouble elsewhere, where a later kick may settle it.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.budget import Budget
from tourmodel.jit import helper, kernel
from tourmodel.model.moves import Moves
from tourmodel.strategies.weave.cycles import Cycles, trace
from tourmodel.strategies.weave.forest import cut, join, plant, together
from tourmodel.strategies.weave.mates import Node, has, roll
from tourmodel.strategies.weave.trails import HEAD, Search, begin, new_search, next_trail, step

TRIES = 4  # alternating cycles tried for one forced move
LOOKS = 24  # neighbours looked at for one on another cycle


class Agenda(NamedTuple):
    """The nodes to kick from, in no order: the first `count[0]` of `nodes`, which are those `listed`."""

    nodes: np.ndarray
    listed: np.ndarray
    count: np.ndarray


def kick_all(
    moves: Moves,
    mates: np.ndarray,
    locked: np.ndarray,
    cycles: Cycles,
    dice: np.ndarray,
    budget: Budget,
    patience: int,
) -> Cycles:
    """Kick until one cycle is left, or until `patience` steps of work have joined none."""
    if cycles.number <= 1:
        return cycles
    tree, search, strays = plant(cycles), new_search(len(mates)), cycles.strays()
    agenda = Agenda(np.empty(len(mates), np.int32), np.zeros(len(mates), bool), np.array([len(strays)]))
    agenda.nodes[: len(strays)], agenda.listed[strays] = strays, True
    _kick(moves, mates, locked, tree, search, agenda, dice, budget.halt, cycles.number, patience)
    budget.check()
    return trace(mates)


@kernel
def _kick(
    moves: Moves,
    mates: np.ndarray,
    locked: np.ndarray,
    tree: np.ndarray,
    search: Search,
    agenda: Agenda,
    dice: np.ndarray,
    halt: np.ndarray,
    cycles: int,
    patience: int,
) -> None:
    idle = 0
    while cycles > 1 and agenda.count[0] and idle < patience + 200 * cycles and not halt[0]:
        place = roll(dice, agenda.count[0])
        root = agenda.nodes[place]
        via = _foreign_neighbour(moves, mates, tree, dice, root)
        if via < 0 or locked[root] == 2:
            agenda.count[0] -= 1
            agenda.nodes[place], agenda.listed[root] = agenda.nodes[agenda.count[0]], False
            continue
        if roll(dice, np.int64(4)) == 0:  # stir the neighbourhood too, lest the same few kicks fail for ever
            root = via
            via = moves.to[moves.first[root] + roll(dice, moves.first[root + 1] - moves.first[root])]
            if has(mates, root, via):
                continue
        most = 48
        while most < len(mates) and roll(dice, np.int64(4)) == 0:  # every scale of search gets equal time
            most *= 4
        begin(search, np.int64(root))
        step(search, mates, locked, search.cursor[HEAD], via)
        search.cursor[HEAD] = 1
        for _ in range(TRIES):
            length = next_trail(moves, mates, locked, search, dice, most)
            if not length:
                break
            idle += 4 * length
            gained = _exchange(tree, mates, search.trail, length, False)
            if gained > 0 or (gained == 0 and roll(dice, np.int64(2))):
                cycles -= gained
                idle = 0 if gained else idle
                _remember(agenda, search.trail, length)
                break
            _exchange(tree, mates, search.trail, length, True)
        idle += 8 + search.cursor[HEAD]


@helper
def _foreign_neighbour(
    moves: Moves, mates: np.ndarray, tree: np.ndarray, dice: np.ndarray, node: Node
) -> int:
    """A neighbour on another cycle, or -1."""
    first, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
    turn = roll(dice, degree)
    for at in range(turn, turn + min(degree, LOOKS)):
        other = moves.to[first + at % degree]
        if mates[other, 0] >= 0 and not has(mates, node, other) and not together(tree, node, other):
            return other
    return -1


@helper
def _exchange(tree: np.ndarray, mates: np.ndarray, trail: np.ndarray, length: int, undo: bool) -> int:
    """Exchange the used and unused moves of a closed trail. Return how many fewer cycles there are."""
    gained = 0
    for at in range(1 - undo, length, 2):
        gained += cut(tree, mates, trail[at], trail[(at + 1) % length])
    for at in range(int(undo), length, 2):
        gained -= join(tree, mates, trail[at], trail[(at + 1) % length])
    return gained


@helper
def _remember(agenda: Agenda, trail: np.ndarray, length: int) -> None:
    for at in range(length):
        if not agenda.listed[trail[at]]:
            agenda.nodes[agenda.count[0]], agenda.listed[trail[at]] = trail[at], True
            agenda.count[0] += 1
