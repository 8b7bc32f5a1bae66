"""The graph that a sweep crosses, and what it may do at each node.

A sweep visits the nodes in order, and each visit decides the node's moves to later nodes. The *frontier* is
the later nodes that have a move decided. Each holds one *slot* for as long as it is on the frontier.
"""

import functools
import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.words import listed

RULES = frozenset({"visit"})  # those that a sweep honours, beside ends and given moves

# A *pattern* is the degree of each slot, as a digit of three bits. The top bit of a digit catches overflow.
# The spare top bit of the first word is the parity of the odd moves made, so that adding to it flips it.
DIGITS, PARITY = 21, -(1 << 63)
ONES = (8**DIGITS - 1) // 7
OVERFLOWS = 4 * ONES


class Choices(NamedTuple):
    """The sets of moves that a visit may make. Choice 0 makes none, and is for tours that are finished."""

    first: np.ndarray  # a node that has d moves already has the choices from `first[d]` up to `first[d + 1]`
    changes: np.ndarray  # what each choice adds to the words of a pattern
    joins: np.ndarray  # the two slots that each choice joins by a path, or -1 and -1
    moves: tuple[tuple[int, ...], ...]  # the moves of each choice, as places in `Step.onward`


class Bounds(NamedTuple):
    """Words to test a pattern with. They are tuples, so that the kernel's loops are unrolled."""

    at_least: tuple[int, ...]  # adding these must overflow every digit
    at_most: tuple[int, ...]  # and adding these none
    to_close: tuple[int, ...]  # the bits that a pattern must have if the cycle has closed


class Step(NamedTuple):
    """The visit of one node."""

    slot: int  # the node's own, or -1 if no earlier node has a move to it
    onward: list[int]  # the node that each of its undecided moves goes to
    choices: Choices
    bounds: Bounds  # on the patterns after the step
    most_patterns: float  # that keep the bounds


class Sweep(NamedTuple):
    """A question for the sweep: which cycles pass through every node that is not optional?

    Nodes are numbered in the order of visits. Two nodes may have several moves between them.
    """

    pairs: np.ndarray  # the two nodes of each move
    required: np.ndarray  # for each move
    optional: np.ndarray  # for each node
    odd: np.ndarray | None = None  # for each move; a cycle must make an odd number of these

    @staticmethod
    def of(model: Model, order: np.ndarray) -> "Sweep":
        """An open tour is a cycle through a dummy node, which comes last."""
        if model.demands - RULES:
            raise InternalError(f"the sweep cannot honour {listed(sorted(model.demands - RULES))}")
        graph = TourGraph(model)
        pairs, turn = graph.moves.pairs().astype(np.int64), np.argsort(order, kind="stable")
        required = np.isin(pairs @ [graph.size, 1], graph.fixed @ [graph.size, 1])
        if graph.has_free_end and model.covers_all and not graph.parts.odd.any():
            # With an odd number of squares in two colours, the path ends on the commoner colour.
            side = graph.parts.side
            is_rarer = (2 * np.bincount(side) == len(side) - 1)[side] & (len(graph.parts.odd) == 1)
            kept = required | (pairs[:, 1] != graph.dummy) | ~is_rarer[pairs[:, 0]]
            pairs, required = pairs[kept], required[kept]
        optional = np.append(model.optional[model.board.cells[order]], False)[: graph.size]
        return Sweep(np.append(turn, len(turn))[pairs], required, optional)

    @property
    def size(self) -> int:
        return len(self.optional)

    def width(self) -> int:
        """The most nodes that are ever on the frontier."""
        entry = np.arange(self.size)
        np.minimum.at(entry, self.pairs.max(axis=1), self.pairs.min(axis=1))
        return max(1, int(np.cumsum(np.bincount(entry, minlength=self.size) - 1).max()))

    def steps(self) -> Iterator[Step]:
        degrees = np.bincount(self.pairs.ravel(), minlength=self.size)
        needed = ~self.optional
        needed[self.pairs[self.required]] = True
        required = self.required | (needed & (degrees <= 2))[self.pairs].any(axis=1)
        needed[self.pairs[required]] = True
        odd = np.zeros_like(required) if self.odd is None else self.odd
        later: list[list[list[int]]] = [[] for _ in range(self.size)]
        for node, *move in np.column_stack([np.sort(self.pairs), required, odd]).tolist():
            later[node].append(move)

        undecided, is_needed = degrees.tolist(), needed.tolist()
        owed = np.bincount(self.pairs[required].ravel(), minlength=self.size).tolist()
        beyond = sum(is_needed)  # the needed nodes that the frontier has not reached
        vacant, slots = list(range(self.width())), dict[int, int]()
        limits = [(0, 2, False)] * len(vacant)
        for node, moves in enumerate(later):
            if (own := slots.pop(node, -1)) >= 0:
                heapq.heappush(vacant, own)
                limits[own] = (0, 2, False)
            else:
                beyond -= is_needed[node]
            for other, is_required, _ in moves:
                if other not in slots:
                    slots[other] = heapq.heappop(vacant)
                    beyond -= is_needed[other]
                undecided[other] -= 1
                owed[other] -= is_required
                fewest = max(0, 2 - undecided[other]) * is_needed[other]
                limits[slots[other]] = (fewest, max(0, 2 - owed[other]), is_needed[other])
            kinds = tuple((slots[other], is_required, is_odd) for other, is_required, is_odd in moves)
            yield Step(
                own,
                [move[0] for move in moves],
                _choices(own, kinds, is_needed[node], len(limits)),
                *_bounds(tuple(limits), not beyond, self.odd is not None),
            )


@functools.lru_cache(1024)
def _choices(own: int, kinds: tuple[tuple[int, int, int], ...], is_needed: bool, slots: int) -> Choices:
    """`kinds` has each onward move's slot, whether it is required, and whether it is odd."""
    required = {place for place, (_, is_required, _) in enumerate(kinds) if is_required}
    first, changes, joins, moves = [1], [[0] * slots], [[-1, -1]], list[tuple[int, ...]]([()])
    for degree in range(3 if own >= 0 else 1):
        ways = list(itertools.combinations(range(len(kinds)), 2 - degree))
        if degree == 0 and not is_needed:
            ways.append(())
        for way in filter(required.issubset, ways):
            reached, change = [kinds[place][0] for place in way], [0] * slots
            change[own] -= degree
            for slot in reached:
                change[slot] += 1
            changes.append(change)
            joins.append([own, *reached][-2:] if way else [-1, -1])
            moves.append(way)
        first.append(len(moves))
    words = _packed(np.array(changes))
    words[[sum(kinds[place][2] for place in way) % 2 == 1 for way in moves], 0] ^= PARITY
    return Choices(np.array(first), words, np.array(joins), tuple(moves))


@functools.lru_cache(1024)
def _bounds(limits: tuple[tuple[int, int, bool], ...], may_close: bool, is_odd: bool) -> tuple[Bounds, float]:
    """`limits` has the fewest and the most moves that each slot may have, and whether its node is needed."""
    fewest, most, is_needed = np.array(limits).T
    at_least, at_most, to_close = _packed(np.array([-fewest, 3 - most, 2 * is_needed]))
    to_close[0] |= PARITY * is_odd if may_close else OVERFLOWS  # which no pattern has
    bounds = Bounds(*(tuple(words.tolist()) for words in (at_least + OVERFLOWS, at_most, to_close)))
    return bounds, float(np.prod(np.maximum(1.0, most - fewest + 1)))


def _packed(digits: np.ndarray) -> np.ndarray:
    """Rows with a digit for each slot, as rows of words."""
    slots = np.arange(digits.shape[1])
    return np.add.reduceat(digits << slots % DIGITS * 3, slots[::DIGITS], axis=1)
