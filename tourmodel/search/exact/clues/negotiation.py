"""Negotiated congestion, as in the routing of chips: a heuristic that finds tours, and never refutes.

A walk keeps every clue from the start, but visits some squares twice and others never. Each such square's
price rises or falls in turn, and the steps near it are routed again, until every square has one step.
"""

from collections.abc import Iterator

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves, partners
from tourmodel.model.steps import arcs_of
from tourmodel.problem.rng import new_rng, randint
from tourmodel.runtime.jit import helper, kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.clues.rerouting import (
    Network,
    Walk,
    Window,
    enter,
    new_walk,
    new_window,
    reroute,
    unmade,
)
from tourmodel.search.job import Job

RISE = 20  # of a price, for each visit too many
REACH, MOST_REACH, FURTHER = 3, 24, 10  # a window's steps on each side: one time in so many, twice as many
LAPS = 20  # that a random walk may take to close
SLICE = 1_000_000  # arcs looked at between two looks at the clock


class Negotiation:
    """A search for a tour of `model` within a table from `possible_steps`. The table is not empty."""

    def __init__(self, model: Model, possible: np.ndarray, job: Job) -> None:
        size = model.board.size + (not model.closed)
        reserve(size**2 + 80 * MOST_REACH * size + 60 * len(model.moves.to), f"routing on {model.board}")
        self.model, self.job, self.network = model, job, _network(model, possible)
        self.window, self.rng = new_window(2 * MOST_REACH, size), new_rng(job.seed)

    def tours(self, work: int) -> Iterator[Tour]:
        """Each from a new random walk, until it has looked at about so many arcs. They may repeat."""
        self.job.say("routing the steps between the clues")
        cells, size = self.model.board.cells, len(self.network.possible)
        while work > 0:
            walk = new_walk(size)
            if not _wander(self.network, walk, self.rng):
                return
            while (work := work - SLICE) >= 0:
                self.job.check()
                if _negotiate(self.network, walk, self.window, SLICE, self.rng):
                    yield Tour(self.model, cells[walk.nodes[: len(cells)]])
                    break


def _network(model: Model, possible: np.ndarray) -> Network:
    (tails, heads), cells = arcs_of(model), model.board.cells
    table = np.zeros(np.add(possible.shape, not model.closed), bool)
    table[: len(cells), : len(cells)] = possible
    if not model.closed:
        table[-1, -1] = True
        starts, ends = np.flatnonzero(possible[0]), np.flatnonzero(possible[-1])
        tails = np.concatenate([tails, np.full_like(starts, len(cells)), ends])
        heads = np.concatenate([heads, starts, np.full_like(ends, len(cells))])

    def moves(origins: np.ndarray, to: np.ndarray) -> Moves:
        degrees = np.bincount(origins, minlength=len(table))
        return Moves.from_degrees(degrees, to[np.argsort(origins, kind="stable")])

    required = partners(len(table), np.searchsorted(cells, sorted(model.required_moves)).reshape(-1, 2))
    return Network(moves(tails, heads), moves(heads, tails), table, table.sum(axis=1) == 1, required)


@kernel
def _wander(network: Network, walk: Walk, rng: np.ndarray) -> bool:
    """Walk at random, lap after lap, until the walk meets its own last lap. Return whether it did."""
    size, first, to = len(walk.nodes), network.ahead.first, network.ahead.to
    node = randint(rng, size)
    while not network.possible[-1, node]:
        node = randint(rng, size)
    for done in range(LAPS * size):
        step, choices, last = done % size, 0, node
        for arc in range(first[last], first[last + 1]):
            if to[arc] == walk.nodes[step]:
                for other in range(size):
                    enter(walk, other)
                return True
            if network.possible[step, to[arc]]:
                choices += 1
                node = node if randint(rng, choices) else to[arc]
        if not choices:
            break
        walk.nodes[step] = node
    return False


@kernel
def _negotiate(network: Network, walk: Walk, window: Window, work: int, rng: np.ndarray) -> bool:
    """Whether the walk became a tour."""
    size = len(walk.nodes)
    while work > 0:
        is_tour = True
        for node in range(size):
            if walk.visits[node] == 1 and (network.required[node, 0] < 0 or _is_joined(network, walk, node)):
                continue
            is_tour = False
            walk.prices[node] += RISE * (walk.visits[node] - 1)
            step = _step_near(network, walk, node, rng)
            if step >= 0:
                reach = REACH
                while reach < MOST_REACH and not randint(rng, FURTHER):
                    reach *= 2
                back, on = _side(network, step, -1, reach, rng), _side(network, step, 1, reach, rng)
                work -= reroute(network, walk, window, (step - back) % size, back + on, rng)
        if is_tour:
            return True
        work -= size // 4 + 1
    return False


@helper
def _is_joined(network: Network, walk: Walk, node: int) -> bool:
    step = walk.first_step[node]
    return not unmade(network.required, walk.nodes[step - 1], node, walk.nodes[(step + 1) % len(walk.nodes)])


@helper
def _step_near(network: Network, walk: Walk, node: int, rng: np.ndarray) -> int:
    """One of the node's steps. If it has none, one of a neighbour's, or -1."""
    first = network.behind.first
    if not walk.visits[node]:
        node = network.behind.to[first[node] + randint(rng, first[node + 1] - first[node])]
    step = walk.first_step[node]
    for _ in range(randint(rng, walk.visits[node])):
        step = walk.next_step[step]
    return step


@helper
def _side(network: Network, step: int, ahead: int, reach: int, rng: np.ndarray) -> int:
    """How many steps a window goes in one direction. It ends at a settled step, and never meets itself."""
    size = len(network.is_settled)
    most, steps = 1 + randint(rng, min(reach, (size - 1) // 2)), 1
    while steps < most and not network.is_settled[(step + ahead * steps) % size]:
        steps += 1
    return steps
