"""Step 3: kick the cycles that no swap joins.

A kick forces a move between two cycles, closes it into an alternating cycle, and exchanges that cycle's
used and unused moves. It is undone if it leaves more cycles than before. One that leaves as many moves
the trouble elsewhere, where a later kick may settle it. A kick from a node that is left out takes it in.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.cycles import Cycles, boundary, trace
from tourmodel.problem.mates import CycleCover, Node, has, link, unlink
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.weave.forest import cut, join, plant, together
from tourmodel.search.heuristic.weave.trails import (
    HEAD,
    Search,
    begin,
    keep_one,
    new_search,
    next_trail,
    step,
)
from tourmodel.search.job import Job

TRIES = 4  # alternating cycles tried for one forced move
LOOKS = 24  # neighbours looked at for one on another cycle


class Aim(NamedTuple):
    joins: int  # cycles to be rid of
    gains: int  # nodes to take in
    spare: int  # nodes that may be dropped for one join
    patience: int  # steps of work without progress, before giving up
    forced: int = 0  # kicks at the start that search without limit, and are kept whatever comes of them


class Agenda(NamedTuple):
    """The nodes to kick from, in no order: the first `used[0]` of `nodes`, which are those `listed`."""

    nodes: np.ndarray
    listed: np.ndarray
    used: np.ndarray


def join_by_kicks(
    cover: CycleCover, cycles: Cycles, job: Job, patience: int, spare: int = 0, forced: int = 0
) -> Cycles:
    """Kick until no more cycles will join. `forced` kicks can undo a jam that spans the board."""
    while (before := cycles.number) > 1:
        job.say(f"joining the last {before:,} cycles by kicks")
        roots = boundary(cover, cycles, cycles.strays())
        roots = roots if cover.free_dummy < 0 else np.append(roots, cover.free_dummy)
        cycles = kick_from(cover, cycles, roots, job, Aim(before - 1, 0, spare, patience, forced))
        if cycles.number >= before and not forced:
            break
        forced = 0
    return cycles


def kick_from(cover: CycleCover, cycles: Cycles, roots: np.ndarray, job: Job, aim: Aim) -> Cycles:
    size = len(cover.mates)
    agenda = Agenda(np.empty(size, np.int32), np.zeros(size, bool), np.array([len(roots)]))
    agenda.nodes[: len(roots)], agenda.listed[roots] = roots, True
    _kick(cover, plant(cycles), new_search(size), agenda, aim, job.halt)
    return trace(cover.mates)


@kernel
def _kick(
    cover: CycleCover, tree: np.ndarray, search: Search, agenda: Agenda, aim: Aim, halt: np.ndarray
) -> None:
    moves, mates, locked, _, rng, dummy = cover
    joins, gains, forced, idle = aim.joins, aim.gains, aim.forced, 0
    while (joins > 0 or gains > 0) and agenda.used[0] and idle < aim.patience + 200 * joins and not halt[0]:
        place = randint(rng, agenda.used[0])
        root = agenda.nodes[place]
        via = _foreign_neighbour(cover, tree, root)
        if via < 0 or locked[root] == 2 or (mates[root, 0] == root) != (aim.gains > 0):
            agenda.used[0] -= 1
            agenda.nodes[place], agenda.listed[root] = agenda.nodes[agenda.used[0]], False
            continue
        if forced and dummy >= 0 and dummy != root and randint(rng, 2):  # perhaps the tour ends here
            root, via = mates[root, randint(rng, 2)] if randint(rng, 2) else root, dummy
        elif randint(rng, 4) == 0 and not forced:  # stir nearby too, lest the same few kicks fail for ever
            root = via
            via = moves.to[moves.first[root] + randint(rng, moves.first[root + 1] - moves.first[root])]
        if root == via or has(mates, root, via):
            continue
        most, spare = 16, aim.spare + randint(rng, 2)
        widest = len(mates) if forced else min(len(mates), idle + 500)
        while most < widest and (forced or randint(rng, 4) == 0):  # every scale of search gets equal time
            most *= 4
        begin(search, root)
        step(cover, search, search.cursor[HEAD], np.int32(via))
        search.cursor[HEAD] = 1
        if forced and via == dummy:  # left alone, the search moves the nearer end, which may be needed there
            keep_one(search, randint(rng, 2))
        for _try in range(TRIES):
            length = next_trail(cover, search, most, spare)
            if not length:
                break
            idle += 4 * length
            joined, gained = _exchange(tree, mates, search.trail, length, False)
            better = (0 < joined <= joins and gained >= -aim.spare) or (joined == 0 and gained > 0)
            if better or forced or (joined == 0 and gained == 0 and randint(rng, 2)):
                forced = max(0, forced - 1)
                joins, gains, idle = joins - joined, gains - gained * (aim.gains > 0), 0 if better else idle
                _remember(agenda, search.trail, length)
                break
            _exchange(tree, mates, search.trail, length, True)
        idle += 8 + search.cursor[HEAD]


@helper
def _foreign_neighbour(cover: CycleCover, tree: np.ndarray, node: Node) -> int:
    """A neighbour on another cycle, or -1."""
    moves, mates, _, _, rng, dummy = cover
    first, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
    turn = randint(rng, degree)
    for at in range(turn, turn + min(degree, LOOKS)):
        other = moves.to[first + at % degree]
        if other == dummy and randint(rng, 4):  # it is next to everything, and would crowd out the others
            continue
        if mates[other, 0] != other and not has(mates, node, other) and not together(tree, node, other):
            return other
    return -1


@helper
def _exchange(
    tree: np.ndarray, mates: np.ndarray, trail: np.ndarray, length: int, undo: bool
) -> tuple[int, int]:
    """Exchange the used and unused moves of a closed trail. Return the cycles lost and the nodes gained."""
    joined = gained = 0
    for at in range(1 - undo, length, 2):
        a, b = trail[at], trail[(at + 1) % length]
        if a == b:
            unlink(mates, a, b)
            gained += 1
        else:
            joined += cut(tree, mates, a, b)
    for at in range(int(undo), length, 2):
        a, b = trail[at], trail[(at + 1) % length]
        if a == b:
            link(mates, a, b)
            gained -= 1
        else:
            joined -= join(tree, mates, a, b)
    return joined, gained


@helper
def _remember(agenda: Agenda, trail: np.ndarray, length: int) -> None:
    for at in range(length):
        if not agenda.listed[trail[at]]:
            agenda.nodes[agenda.used[0]], agenda.listed[trail[at]] = trail[at], True
            agenda.used[0] += 1
