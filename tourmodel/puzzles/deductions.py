"""The deductions that a person makes, which define the levels.

Each writes one number, and needs only the numbers already written: no pencil marks. Each also stays valid as
more are written, so their order does not matter. Steps count from 0 here, and a set of nodes is an integer
with a bit for each. hints.js makes the same deductions on a puzzle's page, and words them.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint

EMPTY = -1
SHORT_GAP = 3  # missing numbers in a row, whose moves are easy to count
DEDUCED_RULES = {"clues", "one_way", "visit"}  # that deductions use, beside the ends and given moves
MOST_REMEMBERED = 1 << 24  # bits of the sets whose neighbours are kept


class Deduction(NamedTuple):
    """`node` holds `step`."""

    step: int
    node: int


def members(nodes: int) -> Iterator[int]:
    while nodes:
        node = nodes.bit_length() - 1
        yield node
        nodes ^= 1 << node


class Neighbours:
    """For each node, the set of those that a move leads to (`ahead`), comes from (`behind`), or either."""

    def __init__(self, model: Model) -> None:
        self.size, cells = model.board.size, model.board.cells
        one_way = model.rules["one_way"].parts if "one_way" in model.rules else ()
        self.ahead, self.behind, self.required = ([0] * self.size for _ in range(3))
        barred = set(map(tuple, np.searchsorted(cells, one_way).tolist()))
        for a, b in zip(model.moves.origins().tolist(), model.moves.to.tolist(), strict=True):
            if (b, a) not in barred:
                self.ahead[a] |= 1 << b
                self.behind[b] |= 1 << a
        for a, b in np.searchsorted(cells, list(model.required_moves)).tolist():
            self.required[a] |= 1 << b
            self.required[b] |= 1 << a
        self.around = [one | other for one, other in zip(self.ahead, self.behind, strict=True)]
        self.needed = sum(1 << node for node in np.flatnonzero(~model.optional[cells]).tolist())
        self.after = self._union(self.ahead)
        self.before = self._union(self.behind) if one_way else self.after

    def _union(self, table: list[int]) -> Callable[[int], int]:
        @lru_cache(MOST_REMEMBERED // (self.size + 200))
        def union(nodes: int) -> int:
            reached = 0
            for node in members(nodes):
                reached |= table[node]
            return reached

        return union


class Grid:
    """A puzzle partly filled in. `nodes[step]` is EMPTY or a node, and the first and last are written.

    `gaps[low]` is the next written step after the written step `low`, if some are missing between them.
    """

    def __init__(self, neighbours: Neighbours, clues: Mapping[int, int]) -> None:
        self.neighbours = neighbours
        self.nodes = [clues.get(step, EMPTY) for step in range(max(clues) + 1)]
        self.empty = (1 << neighbours.size) - 1 - sum(1 << node for node in clues.values())
        self.gaps = {low: high for low, high in pairwise(sorted(clues)) if high > low + 1}
        self._places: dict[int, tuple[int, list[int]]] = {}  # by gap: all its places, and those of each step

    def given(self, clues: Iterable[tuple[int, int]]) -> Self:
        """A copy in which these steps are at these nodes too."""
        grid = copy.copy(self)
        grid.nodes, grid.gaps, grid._places = self.nodes.copy(), self.gaps.copy(), self._places.copy()
        for step, node in clues:
            grid.write(step, node)
        return grid

    def write(self, step: int, node: int) -> bool:
        """False, and nothing is written, if the step or the node is taken."""
        if self.nodes[step] != EMPTY or not self.empty >> node & 1:
            return False
        low = self.gap_of(step)
        high = self.gaps.pop(low)
        self.gaps.update((a, b) for a, b in ((low, step), (step, high)) if b > a + 1)
        self._places.pop(low, None)
        self.nodes[step] = node
        self.empty ^= 1 << node
        return True

    def gap_of(self, step: int) -> int:
        """The last written step before a missing one."""
        while self.nodes[step] == EMPTY:
            step -= 1
        return step

    def places(self) -> Iterator[tuple[int, int]]:
        """Each missing step, and the nodes that are the right number of moves from both ends of its gap."""
        for low, high in self.gaps.items():
            if low not in self._places or self._places[low][0] & ~self.empty:
                self._places[low] = self._walk(low, high)
            yield from enumerate(self._places[low][1], low + 1)

    def _walk(self, low: int, high: int) -> tuple[int, list[int]]:
        checkpoint()
        places, reached, every = [], 1 << self.nodes[low], 0
        for _ in range(low + 1, high):
            reached = self.neighbours.after(reached) & self.empty
            places.append(reached)
        reached = 1 << self.nodes[high]
        for at in reversed(range(len(places))):
            places[at] = reached = self.neighbours.before(reached) & places[at]
            every |= reached
        return every, places

    def deduce(self, level: str) -> Self:
        """Write all that follows by the deductions of `level`."""
        while found := self.simplest(level):
            for step, node in found:
                self.write(step, node)
        return self

    def simplest(self, level: str) -> list[Deduction]:
        """All the deductions of the simplest kind that has any."""
        checkpoint()
        for find in DEDUCTIONS[level]:
            if found := list(find(self)):
                return found
        return []


def next_doors(grid: Grid) -> Iterator[Deduction]:
    """Only one empty square is a move from the written number before, the one after, or both."""
    for low, high in grid.gaps.items():
        after = grid.neighbours.ahead[grid.nodes[low]] & grid.empty
        before = grid.neighbours.behind[grid.nodes[high]] & grid.empty
        if high == low + 2:
            after = before = after & before
        if after.bit_count() == 1:
            yield Deduction(low + 1, after.bit_length() - 1)
        if before.bit_count() == 1:
            yield Deduction(high - 1, before.bit_length() - 1)


def dead_ends(grid: Grid) -> Iterator[Deduction]:
    """A written number lacks one neighbour, and an empty square can be passed through only by way of it."""
    neighbours, nodes = grid.neighbours, grid.nodes
    lacking = {low: low + 1 for low in grid.gaps}
    usable = grid.empty | sum({1 << nodes[end] for gap in grid.gaps.items() for end in gap})
    for high in grid.gaps.values():
        if high in lacking:  # it lacks both
            del lacking[high]
        else:
            lacking[high] = high - 1
    for written, step in lacking.items():
        for node in members(neighbours.around[nodes[written]] & grid.empty & neighbours.needed):
            has_two_ways = (neighbours.around[node] & usable).bit_count() == 2
            if has_two_ways or neighbours.required[node] >> nodes[written] & 1:
                yield Deduction(step, node)


def only_places(grid: Grid) -> Iterator[Deduction]:
    """A number can reach only one square."""
    for step, places in grid.places():
        if places.bit_count() == 1:
            yield Deduction(step, places.bit_length() - 1)


def only_places_in_short_gaps(grid: Grid) -> Iterator[Deduction]:
    for deduction in only_places(grid):
        low = grid.gap_of(deduction.step)
        if grid.gaps[low] - low - 1 <= SHORT_GAP:
            yield deduction


def only_numbers(grid: Grid) -> Iterator[Deduction]:
    """A square can be reached by only one number."""
    once = twice = 0
    for _, places in grid.places():
        twice |= once & places
        once |= places
    if lonely := once & ~twice & grid.neighbours.needed:
        for step, places in grid.places():
            for node in members(places & lonely):
                yield Deduction(step, node)


DEDUCTIONS = {
    "easy": (next_doors,),
    "medium": (next_doors, dead_ends, only_places_in_short_gaps),
    "hard": (next_doors, dead_ends, only_places_in_short_gaps, only_places, only_numbers),
}


def grade(neighbours: Neighbours, clues: Mapping[int, int]) -> str | None:
    """The lowest level whose deductions solve the puzzle, if any does."""
    grid = Grid(neighbours, clues)
    return next((level for level in DEDUCTIONS if not grid.deduce(level).gaps), None)
