"""Grow parts of a graph from single moves, by eliminating nodes where the border stays narrowest."""

import heapq
from dataclasses import dataclass

import numpy as np

from tourmodel.search.exact.decomposition.states import NONE, WIDEST, join, new_scratch
from tourmodel.search.job import Job

MOST_STATES, MOST_PAIRS = 1 << 17, 1 << 29  # of one part, and of one join
HUB = 24  # neighbours of a node, past which it is neither eliminated nor searched for parts to take in
MADE, LEFT_OUT = 0x12, 0  # the states of a single move
EFFORT_PER_JOIN, PAIRS_PER_EFFORT = 100, 100  # effort is in states found


@dataclass(eq=False, slots=True)
class Part:
    """Some moves, and one way to use them for each state that a tour could leave on their border.

    The border is the nodes that have other moves too. It maps each to how many of its moves are here, and how
    many of those are forced. State i is made of the states `sources[i]` of the two `halves`.
    """

    border: dict[int, tuple[int, int]]
    states: np.ndarray
    inside: int = 0  # nodes that have all their moves here
    move: int = NONE  # the only one, if there are no halves
    halves: tuple["Part", ...] = ()
    sources: np.ndarray | None = None


class Elimination:
    """`parts` always share out the moves `pairs` between them.

    Every node must have two moves or more, of which at most two are `forced`.
    """

    def __init__(self, size: int, pairs: np.ndarray, forced: np.ndarray, job: Job) -> None:
        self.size, self.job, self.effort = size, job, 0
        self.degrees = np.bincount(pairs.ravel(), minlength=size).tolist()
        self.forced = np.bincount(pairs[forced].ravel(), minlength=size).tolist()
        self.parts: dict[Part, None] = {}  # a dict keeps its order, and a set of objects does not
        self._at: list[dict[Part, None]] = [{} for _ in range(size)]
        self._scratch = new_scratch(MOST_STATES, job.halt)
        choices = np.array([LEFT_OUT, MADE]), np.array([MADE])
        for move, (ends, is_forced) in enumerate(zip(pairs.tolist(), forced.tolist(), strict=True)):
            job.check()
            self._put(Part(dict.fromkeys(ends, (1, int(is_forced))), choices[is_forced], move=move))
        self._costs = [self._cost(node) for node in range(size)]
        self._queue = sorted((cost, node) for node, cost in enumerate(self._costs) if cost)

    @property
    def is_refuted(self) -> bool:
        return not all(len(part.states) for part in self.parts)

    def can_go_on(self, widest: int) -> bool:
        return bool(self._queue) and self._queue[0][0][0] <= widest

    def run(self, widest: int, effort: float) -> None:
        """Eliminate nodes while borders have at most `widest` nodes, until the effort in all is `effort`."""
        while self.can_go_on(widest) and self.effort < effort:
            cost, node = heapq.heappop(self._queue)
            if cost != self._costs[node] or not self._at[node]:
                continue
            self.job.check()
            before, self._costs[node] = len(self.parts), None
            part = self._eliminate(node)
            if len(self.parts) == before:
                continue
            if not len(part.states):
                self._queue.clear()
                return
            for other in part.border:
                self._costs[other] = self._cost(other) if other != node else None
                if new_cost := self._costs[other]:
                    heapq.heappush(self._queue, (new_cost, other))

    def _cost(self, node: int) -> tuple[int, int] | None:
        """The width of the border that eliminating a node would leave, and then the states to be joined."""
        moves: dict[int, int] = {}
        states = 0
        for part in self._at[node]:
            states += len(part.states)
            for other, (count, _) in part.border.items():
                moves[other] = moves.get(other, 0) + count
            if len(moves) > HUB:
                return None
        degrees = self.degrees
        return sum(count < degrees[other] for other, count in moves.items()), states

    def _eliminate(self, node: int) -> Part:
        """Join the parts at a node, and any whose border lies within theirs, as far as they fit."""
        part, *others = sorted(self._at[node], key=lambda part: -len(part.border))
        while others:
            other = min(others, key=lambda other: (len(other.border.keys() - part.border), len(other.states)))
            others.remove(other)
            if not (joined := self._join(part, other)):
                return part
            part = joined
        near = [self._at[other] for other in part.border if len(self._at[other]) <= HUB]
        for other in dict.fromkeys(other for parts in near for other in parts if other is not part):
            if other.border.keys() <= part.border.keys():
                part = self._join(part, other) or part
        return part

    def _join(self, left: Part, right: Part) -> Part | None:
        if len(left.states) * len(right.states) > MOST_PAIRS:
            return None
        border: dict[int, tuple[int, int]] = {}
        shared, rest, places = [], [], dict(zip(right.border, range(WIDEST), strict=False))
        for place, (node, (moves, forced)) in enumerate(left.border.items()):
            if (other_place := places.pop(node, NONE)) == NONE:
                rest += [place, NONE, len(border), 0, 0]
                border[node] = moves, forced
                continue
            moves, forced = moves + right.border[node][0], forced + right.border[node][1]
            spare, most = self.degrees[node] - moves, 2 - self.forced[node] + forced
            shared += [place, other_place, len(border) if spare else NONE, max(0, 2 - spare), most]
            if spare:
                border[node] = moves, forced
        for node, place in places.items():
            rest += [NONE, place, len(border), 0, 0]
            border[node] = right.border[node]
        if len(border) > WIDEST:
            return None
        plan = np.array(shared + rest, np.int64).reshape(-1, 5)
        touched = left.inside + right.inside + len(plan)
        count = join(left.states, right.states, plan, touched == self.size, self._scratch)
        self.effort += EFFORT_PER_JOIN + len(left.states) * len(right.states) // PAIRS_PER_EFFORT
        self.effort += MOST_STATES if count == NONE else count
        if count == NONE:
            return None
        found = self._scratch.found[:count]
        states, sources = found[:, 0].copy(), found[:, 1:].astype(np.int32)
        part = Part(border, states, touched - len(border), NONE, (left, right), sources)
        for half in (left, right):
            del self.parts[half]
            for node in half.border:
                del self._at[node][half]
        self._put(part)
        return part

    def _put(self, part: Part) -> None:
        self.parts[part] = None
        for node in part.border:
            self._at[node][part] = None


def moves_made(part: Part, rows: np.ndarray) -> tuple[list[int], np.ndarray]:
    """A part's moves, and for each of them, which of the states `rows` make it."""
    moves, made, waiting = [], [], [(part, rows)]
    while waiting:
        part, rows = waiting.pop()
        if part.sources is None:
            moves.append(part.move)
            made.append(part.states[rows] == MADE)
        else:
            waiting += zip(part.halves, part.sources[rows].T, strict=True)
    return moves, np.array(made)
