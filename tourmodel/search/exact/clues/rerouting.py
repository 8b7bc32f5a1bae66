"""Kernels that rip up a few steps of a walk and route them again, over the cheapest squares.

Dynamic programming, backward from the far end, bounds the cost of the rest from each square at each depth.
It leaves out only walks that undo their last move. Branch and bound then finds a path with no square twice.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper

SHARING = 1000  # the cost of a square for each step that is on it already
NOISE = 30  # at random on each cost, to break ties
UNMADE = 1500  # the cost of leaving out a required move, at each of its squares
BRANCHES = 20  # for each step of a window
NEVER = 1 << 40


class Network(NamedTuple):
    """Where a closed walk may go. An open tour is closed by one more node, at one more step."""

    ahead: Moves
    behind: Moves
    possible: np.ndarray  # by step and node
    is_settled: np.ndarray  # whether a step has only one node
    required: np.ndarray  # the two nodes that each node must be next to, or -1


class Walk(NamedTuple):
    """A node for each step. A node may have several steps, or none."""

    nodes: np.ndarray
    visits: np.ndarray  # how many steps each node has
    first_step: np.ndarray  # with `next_step`, a linked list of each node's steps, which ends in -1
    next_step: np.ndarray
    prices: np.ndarray


class Window(NamedTuple):
    """Room for one rerouting. The first four are by depth and node, and `least` is NEVER between uses."""

    cost: np.ndarray
    least: np.ndarray  # the least cost from here to the far end
    via: np.ndarray  # the next node on that way
    second: np.ndarray  # the least cost by any other next node
    reached: np.ndarray  # for each depth, the first `widths[depth]` are the nodes that have a cost
    widths: np.ndarray
    path: np.ndarray  # by depth, as are the next two
    spent: np.ndarray
    tried: np.ndarray  # the key of the last node tried next
    is_used: np.ndarray


def new_walk(size: int) -> Walk:
    nodes, first_step, next_step = np.full((3, size), -1)
    return Walk(nodes, np.zeros(size, np.int64), first_step, next_step, np.zeros(size, np.int64))


def new_window(longest: int, size: int) -> Window:
    cost, least, via, second, reached = np.full((5, longest + 1, size), NEVER)
    widths, path, spent, tried = np.zeros((4, longest + 1), np.int64)
    return Window(cost, least, via, second, reached, widths, path, spent, tried, np.zeros(size, bool))


@helper
def enter(walk: Walk, step: int) -> None:
    node = walk.nodes[step]
    walk.next_step[step], walk.first_step[node] = walk.first_step[node], step
    walk.visits[node] += 1


@helper
def _leave(walk: Walk, step: int) -> None:
    node = walk.nodes[step]
    walk.visits[node] -= 1
    other = walk.first_step[node]
    if other == step:
        walk.first_step[node] = walk.next_step[step]
        return
    while walk.next_step[other] != step:
        other = walk.next_step[other]
    walk.next_step[other] = walk.next_step[step]


@helper
def unmade(required: np.ndarray, before: int, node: int, after: int) -> int:
    """How many of the node's required moves a walk through these three leaves out."""
    one, other = required[node, 0], required[node, 1]
    return int(one >= 0 and one != before and one != after) + int(
        other >= 0 and other != before and other != after
    )


@helper
def reroute(network: Network, walk: Walk, window: Window, begin: int, length: int, rng: np.ndarray) -> int:
    """Choose anew the nodes between the step `begin` and the one `length` later. Return the work done."""
    size = len(walk.nodes)
    for depth in range(1, length):
        _leave(walk, (begin + depth) % size)
    work = _bound(network, walk, window, begin, length, rng) + _branch(network, walk, window, begin, length)
    for depth in range(1, length):
        enter(walk, (begin + depth) % size)
    for depth in range(1, length + 1):
        for place in range(window.widths[depth]):
            window.least[depth, window.reached[depth, place]] = NEVER
    return work


@helper
def _bound(network: Network, walk: Walk, window: Window, begin: int, length: int, rng: np.ndarray) -> int:
    cost, least, via, second, reached = window.cost, window.least, window.via, window.second, window.reached
    first, to, size, work = network.behind.first, network.behind.to, len(walk.nodes), 0
    end = walk.nodes[(begin + length) % size]
    cost[length, end], least[length, end], via[length, end] = 0, 0, -1
    reached[length, 0], window.widths[length] = end, 1
    for depth in range(length - 1, 0, -1):
        step, width = (begin + depth) % size, 0
        for place in range(window.widths[depth + 1]):
            later = reached[depth + 1, place]
            work += first[later + 1] - first[later]
            for arc in range(first[later], first[later + 1]):
                node = to[arc]
                if not network.possible[step, node]:
                    continue
                rest = second[depth + 1, later] if via[depth + 1, later] == node else least[depth + 1, later]
                if rest == NEVER:
                    continue
                if least[depth, node] == NEVER:
                    cost[depth, node] = walk.prices[node] + SHARING * walk.visits[node] + randint(rng, NOISE)
                    reached[depth, width] = node
                    width += 1
                total = rest + cost[depth, node]
                if total < least[depth, node]:
                    second[depth, node], least[depth, node], via[depth, node] = (
                        least[depth, node],
                        total,
                        later,
                    )
                elif total < second[depth, node]:
                    second[depth, node] = total
        window.widths[depth] = width
    return work


@helper
def _branch(network: Network, walk: Walk, window: Window, begin: int, length: int) -> int:
    """Write the cheapest path that so many branches find into the walk. With none, leave it as it is."""
    path, spent, tried, is_used = window.path, window.spent, window.tried, window.is_used
    first, to, size = network.ahead.first, network.ahead.to, len(walk.nodes)
    best, depth, branches, work = NEVER // 2, 0, BRANCHES * length, 0
    path[0], spent[0], tried[0] = walk.nodes[begin], 0, -NEVER * size
    while depth >= 0:
        node, chosen = path[depth], (best - spent[depth]) * size
        limit = chosen
        work += first[node + 1] - first[node]
        for arc in range(first[node], first[node + 1] if branches else 0):
            near = to[arc]
            if window.least[depth + 1, near] < NEVER and not is_used[near]:
                rests = window.second if window.via[depth + 1, near] == node else window.least
                key = rests[depth + 1, near] * size + near
                if tried[depth] < key < chosen:
                    chosen = key
        if chosen == limit:
            is_used[node] = False
            depth -= 1
            continue
        tried[depth], near = chosen, chosen % size
        branches -= 1
        before = path[depth - 1] if depth else walk.nodes[begin - 1]
        total = (
            spent[depth]
            + window.cost[depth + 1, near]
            + UNMADE * unmade(network.required, before, node, near)
        )
        if depth + 1 < length:
            depth += 1
            path[depth], spent[depth], tried[depth], is_used[near] = near, total, -NEVER * size, True
            continue
        total += UNMADE * unmade(network.required, node, near, walk.nodes[(begin + length + 1) % size])
        if total < best:
            best = total
            for place in range(1, length):
                walk.nodes[(begin + place) % size] = path[place]
    return work
