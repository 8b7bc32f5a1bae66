"""Simulated annealing on a cycle cover whose cost comes from pairs of moves. It knows no geometry.

Crossings are pairs that cost 1, and turns are a constant less the pairs that run straight on.

A change is a *walk*: drop a move, which leaves two loose nodes, the tail and the head. Join the head to a
neighbour and drop one of that neighbour's moves, which makes a new head. Go on until the head can join
the tail at a cost that the heat allows, or give up and undo it all.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import has, replace
from tourmodel.runtime.jit import helper, kernel

NONE = -1
DEPTH = 40  # moves that one walk may change
SLACK = 4.0  # how far, in units of the starting heat, a walk's cost may stray past what it may end with
COLD = 0.25  # the heat at the end
STEEP = 32  # differences in price past this are all alike to the choice of a step


class Patch(NamedTuple):
    """A small graph and a cycle cover of it. Moves below `len(price)` are free, and the rest are locked."""

    first: np.ndarray  # the free moves at node v are `at[first[v] : first[v + 1]]`
    at: np.ndarray
    ends: np.ndarray  # the exclusive or of a move's two nodes, so that either gives the other
    held: np.ndarray  # the two moves that the cover makes at each node; a locked move keeps its slot
    price: np.ndarray  # what each free move adds to the cost, given all the other moves that are made
    paired: np.ndarray  # a row for each free move: the free moves that it pairs with, then NONE
    weight: int  # the cost of a pair that is made: 1 or -1

    def copy(self) -> "Patch":
        """The same graph, with a cover of its own."""
        return self._replace(held=self.held.copy(), price=self.price.copy())


class Scratch(NamedTuple):
    changed: np.ndarray  # the last walk that changed each free move: no walk changes one twice
    closing: np.ndarray  # the move from each node to the tail, or NONE
    log: np.ndarray  # the moves that this walk has dropped and added, in turn
    odds: np.ndarray  # how likely a step is, by its price plus STEEP
    seen: np.ndarray


def anneal(
    patch: Patch, roots: np.ndarray, walks: int, heat: float, toll: float, seed: int, halt: np.ndarray
) -> tuple[np.ndarray, float]:
    """The best `held` that the walks from `roots` meet: fewest cycles first, then least cost.

    On the way the cover may split, at the cost `toll` for each cycle. `patch` is left as the last walk left
    it, and the second result is its tolls plus its change in cost.
    """
    nodes, best = len(patch.held), patch.held.copy()
    changed, closing = np.full(len(patch.price), NONE), np.full(nodes, NONE, np.int32)
    scratch = Scratch(
        changed, closing, np.zeros(DEPTH + 2, np.int32), np.zeros(2 * STEEP), np.zeros(nodes, bool)
    )
    return best, _anneal(patch, scratch, best, roots, walks, float(heat), float(toll), seed, halt)


@kernel
def _anneal(
    patch: Patch,
    scratch: Scratch,
    best: np.ndarray,
    roots: np.ndarray,
    walks: int,
    hot: float,
    toll: float,
    seed: int,
    halt: np.ndarray,
) -> float:
    np.random.seed(seed)
    cycles, cost, heat = _count_cycles(patch, scratch.seen), 0, hot
    lowest = (cycles, cost)
    for walk in range(walks):
        if walk % 256 == 0:
            if halt[0]:
                break
            heat = hot + (COLD - hot) * walk / walks
            for price in range(-STEEP, STEEP):
                scratch.odds[price + STEEP] = np.exp(-price / heat)
        tail = roots[int(np.random.random() * len(roots))]
        allowed = -heat * np.log(1 - np.random.random())
        _mark_closing(patch, scratch.closing, tail, True)
        change, cycles = _walk(patch, scratch, walk, tail, cycles, allowed, SLACK * hot, toll)
        _mark_closing(patch, scratch.closing, tail, False)
        cost += change
        if scratch.log[0] != NONE and (cycles, cost) <= lowest:  # ties too, so that covers drift
            lowest = (cycles, cost)
            for node in range(len(best)):
                best[node, 0], best[node, 1] = patch.held[node, 0], patch.held[node, 1]
    return cost + toll * cycles


@helper
def _walk(
    patch: Patch,
    scratch: Scratch,
    walk: int,
    tail: int,
    cycles: int,
    allowed: float,
    slack: float,
    toll: float,
) -> tuple[int, int]:
    """Return the change in cost, and the number of cycles. A walk that gives up leaves NONE in `log[0]`."""
    log, drop = scratch.log, patch.held[tail, int(np.random.random() * 2)]
    if drop >= len(patch.price):
        log[0] = NONE
        return 0, cycles
    change, head, length = _unlink(patch, tail, drop), tail ^ patch.ends[drop], 1
    log[0], scratch.changed[drop] = drop, walk
    hope = allowed + toll * (cycles > 1)
    while length < DEPTH and change < hope + slack:
        add, drop = _choose_step(patch, scratch, walk, head, tail)
        if add == NONE:
            break
        node = head ^ patch.ends[add]
        change += _unlink(patch, node, drop) + _link(patch, head, add)
        scratch.changed[add] = scratch.changed[drop] = walk
        log[length], log[length + 1] = add, drop
        head, length = node ^ patch.ends[drop], length + 2
        last = scratch.closing[head]
        if last != NONE and _may_add(patch, scratch, walk, head, last) and change + patch.price[last] <= hope:
            total = change + _link(patch, head, last)
            now = _count_cycles(patch, scratch.seen)
            if total + toll * (now - cycles) <= allowed:
                return total, now
            _unlink(patch, head, last)
    _undo(patch, log, length, head)
    return 0, cycles


@helper
def _choose_step(patch: Patch, scratch: Scratch, walk: int, head: int, tail: int) -> tuple[int, int]:
    """A move to add at `head` and one to drop at its far end, at random, the cheaper the likelier."""
    total, chosen = 0.0, (NONE, NONE)
    for add in patch.at[patch.first[head] : patch.first[head + 1]]:
        node = head ^ patch.ends[add]
        if node == tail or not _may_add(patch, scratch, walk, head, add):
            continue
        for slot in range(2):
            drop = patch.held[node, slot]
            if drop < len(patch.price) and scratch.changed[drop] != walk:
                # Moves that share a node never cross, but they may be a straight pair, which this undoes.
                undone = patch.paired[add, 0] == drop or patch.paired[add, 1] == drop
                price = patch.price[add] - patch.price[drop] + undone
                odds = scratch.odds[min(max(price, -STEEP), STEEP - 1) + STEEP]
                total += odds
                if np.random.random() * total < odds:
                    chosen = (int(add), int(drop))
    return chosen


@helper
def _may_add(patch: Patch, scratch: Scratch, walk: int, node: int, move: int) -> bool:
    return scratch.changed[move] != walk and not has(patch.held, node, move)


@helper
def _undo(patch: Patch, log: np.ndarray, length: int, head: int) -> None:
    for at in range(length - 1, 0, -2):
        add, drop = log[at - 1], log[at]
        node = head ^ patch.ends[drop]
        _unlink(patch, node, add)
        _link(patch, head, drop)
        head = node ^ patch.ends[add]
    _link(patch, head, log[0])
    log[0] = NONE


@helper
def _mark_closing(patch: Patch, closing: np.ndarray, tail: int, marked: bool) -> None:
    for move in patch.at[patch.first[tail] : patch.first[tail + 1]]:
        closing[tail ^ patch.ends[move]] = move if marked else NONE


@helper
def _link(patch: Patch, node: int, move: int) -> int:
    """Make `move`, which has `node` at one end, and return the change in cost."""
    replace(patch.held, node, NONE, move)
    replace(patch.held, node ^ patch.ends[move], NONE, move)
    _reprice(patch, move, patch.weight)
    return patch.price[move]


@helper
def _unlink(patch: Patch, node: int, move: int) -> int:
    replace(patch.held, node, move, NONE)
    replace(patch.held, node ^ patch.ends[move], move, NONE)
    _reprice(patch, move, -patch.weight)
    return -patch.price[move]


@helper
def _reprice(patch: Patch, move: int, change: int) -> None:
    for place in range(patch.paired.shape[1]):
        other = patch.paired[move, place]
        if other == NONE:
            break
        patch.price[other] += change


@helper
def _count_cycles(patch: Patch, seen: np.ndarray) -> int:
    seen[:] = False
    cycles = 0
    for root in range(len(seen)):
        node, move = root, patch.held[root, 0]
        cycles += not seen[root]
        while not seen[node]:
            seen[node] = True
            node ^= patch.ends[move]
            move ^= patch.held[node, 0] ^ patch.held[node, 1]
    return cycles
