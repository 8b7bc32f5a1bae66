"""Squares as expressions see them, and all that the model fixes about them."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from operator import add
from typing import Any

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.geometry import TWISTED, Geometry
from tourmodel.board.tiling import SQUARES
from tourmodel.board.values import Move
from tourmodel.errors import InputError, shown
from tourmodel.rules.language.limits import MeaningError, bounded
from tourmodel.runtime.memory import reserve

OFF = -1  # the cell of a place off the board
WHOLE = frozenset({int, bool})


class Place(tuple):
    """The coordinates of a square, a hole or a place off the board. On a graph, just the node's cell."""

    __slots__ = ()


class Places(list):
    """A list of places in which `in` takes one step."""

    @cached_property
    def members(self) -> frozenset[Place]:
        return frozenset(self)


class Marked(dict):
    """A map: the mark of each place that has one."""

    def __missing__(self, place: Any) -> None:
        if not isinstance(place, tuple):
            raise MeaningError(f"a map is read at a square, and not at {shown(place)}")

    @cached_property
    def places(self) -> Places:
        return Places(self)

    @cached_property
    def by_mark(self) -> dict[Any, Places]:
        found: dict[Any, Places] = {}
        for place, mark in self.items():
            found.setdefault(mark, Places()).append(place)
        return found


class Layout:
    """The squares and moves of a model, from its geometry and never from the move graph."""

    def __init__(self, geometry: Geometry, forbidden: Collection[Move]) -> None:
        self.geometry, self.board, self.forbidden = geometry, geometry.board, forbidden
        self.is_graph = isinstance(self.board, GraphBoard)
        self.cell: Callable[[Any], int] = self._flat_cell if len(self.board.shape) == 2 else self._any_cell
        self._height, self._width = self.board.shape[0], self.board.shape[-1]
        self._is_plain = geometry.is_flat and geometry.tiling is SQUARES
        self._regions: dict[int, list[Places]] = {}

    def _flat_cell(self, place: Any) -> int:
        if type(place) is not Place:
            return self._any_cell(place)
        row, col = place
        return row * self._width + col if 0 <= row < self._height and 0 <= col < self._width else OFF

    def _any_cell(self, place: Any) -> int:
        cell = 0
        for at, side in zip(self.place(place), self.board.shape, strict=True):
            if not 0 <= at < side:
                return OFF
            cell = cell * side + at
        return cell

    def place(self, value: Any) -> Place:
        """A tuple of coordinates will do for a place, but on a graph."""
        if type(value) is Place:
            return value
        if type(value) is tuple and not self.is_graph and self._is_point(value):
            return Place(value)
        example = 'square("label")' if self.is_graph else f"square({', '.join('0' * len(self.board.shape))})"
        raise MeaningError(f"{self.describe(value)} is not a square, such as {example}")

    def _is_point(self, value: Any) -> bool:
        return len(value) == len(self.board.shape) and WHOLE.issuperset(map(type, value))

    def places(self, cells: np.ndarray) -> Places:
        reserve(200 * len(cells), f"listing the squares of {self.board}")
        return Places(map(Place, zip(*self.board.points(cells).T.tolist(), strict=True)))

    def place_at(self, cell: int) -> Place:
        if len(self.board.shape) == 2:
            return Place(divmod(cell, self._width))
        return Place(self.board.points([cell])[0].tolist())

    def is_square(self, cell: int) -> bool:
        return cell != OFF and (self.board.is_solid or bool(self.board.mask.flat[cell]))

    def describe(self, value: Any, depth: int = 0) -> str:
        """A value in a few characters, with squares by their names."""
        if type(value) is Place:
            cell = self.cell(value)
            return f"square{tuple(value)}" if cell == OFF else self.board.name(cell)
        if isinstance(value, list | tuple):
            first = [self.describe(item, depth + 1) for item in value[: 3 if depth < 2 else 0]]
            items = ", ".join(first if len(first) == len(value) else [*first, "..."])
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if isinstance(value, dict):
            return "a map" if isinstance(value, Marked) else "a dict"
        return (
            shown(value)
            if isinstance(value, int | str | range | None)
            else "a value that depends on the tour"
        )

    @cached_property
    def squares(self) -> Places:
        return self.places(self.board.cells)

    @cached_property
    def rows(self) -> list[Places]:
        return self._lines(0)

    @cached_property
    def columns(self) -> list[Places]:
        return self._lines(1)

    def _lines(self, axis: int) -> list[Places]:
        lines = [Places() for _ in range(self.board.shape[axis])]
        for place in self.squares:
            lines[place[axis]].append(place)
        return lines

    @cached_property
    def arcs(self) -> tuple[np.ndarray, np.ndarray]:
        """The tails and the heads of the allowed moves, each both ways, in ascending order."""
        board, size = self.board, self.board.mask.size
        reserve(40 * board.size * len(self.geometry.leaps), f"listing the moves of {board}")
        batches = self.geometry.moves_from(board.cells)
        keys = np.sort(np.concatenate([a.astype(np.int64) * size + b for a, b in batches]))
        if self.forbidden:
            keys = keys[~np.isin(keys, np.array(list(self.forbidden)) @ [[size, 1], [1, size]])]
        return np.divmod(keys, size)

    @cached_property
    def moves(self) -> Places:
        tails, heads = self.arcs
        reserve(50 * len(tails), f"listing the moves of {self.board}")
        ends = (np.searchsorted(self.board.cells, cells[tails < heads]).tolist() for cells in (tails, heads))
        return Places(zip(*(map(self.squares.__getitem__, nodes) for nodes in ends), strict=True))

    @cached_property
    def _adjacency(self) -> tuple[memoryview, memoryview]:
        tails, heads = self.arcs
        return np.searchsorted(tails, np.arange(self.board.mask.size + 1)).data, heads.data

    def neighbours(self, cell: int) -> list[int]:
        first, heads = self._adjacency
        return [] if cell == OFF else heads[first[cell] : first[cell + 1]].tolist()

    def near(self, place: Any) -> list[Place]:
        return list(map(self.place_at, self.neighbours(self.cell(place))))

    def square(self, *given: Any) -> Place:
        if len(given) == 1 and isinstance(given[0], int | str if self.is_graph else str):
            try:
                return self.place_at(self.board.locate(given[0]))
            except InputError as error:
                raise MeaningError(error) from None
        if self.is_graph and len(given) > 1 and all(isinstance(part, int) for part in given):
            return self.square(str(given))  # as the nodes of a grid graph are labelled
        if self.is_graph or not self._is_point(given):
            raise MeaningError(f"square{self.describe(given)} names no square of {self.board}")
        return Place(given)

    def leap(self, value: Any) -> tuple[int, ...]:
        if self.is_graph:
            raise MeaningError("a graph has no directions, so nothing can be added to a node. Use near(s)")
        if not (isinstance(value, (tuple, list)) and self._is_point(value)):
            example = (0,) * (len(self.board.shape) - 1) + (1,)
            raise MeaningError(f"{self.describe(value)} is not a leap, such as {example}")
        return tuple(value)

    def shifted(self, place: Place, leap: Any) -> Place:
        """`place + leap`, across any joined edges."""
        to = list(map(add, place, self.leap(leap)))
        if self._is_plain:
            return Place((bounded(to[0]), bounded(to[1])))
        bounded(max(map(abs, to)))
        if self.geometry.wrap in TWISTED and to[1] // self._width % 2:
            to[0] = self._height - 1 - to[0]
        for axis in self.geometry.wrapped:
            to[axis] %= self.board.shape[axis]
        return Place(to)

    def line(self, start: Any, leap: Any) -> Iterable[int]:
        """The cells that one leap after another reaches. Round a wrap, the last is the start's."""
        start, leap = self.place(start), self.leap(leap)
        if not any(leap):
            raise MeaningError("a leap of all zeros goes nowhere")
        if self._is_plain and (first := self.cell(start)) != OFF:
            return self._plain_line(first, start, leap)
        start = self.shifted(start, [0] * len(leap))
        beyond = (self.cell(self._multiple(start, leap, times)) for times in itertools.count(1))
        if (first := self.cell(start)) == OFF:
            return itertools.islice(beyond, max(self.board.shape) + max(map(abs, start)))
        return _until_edge(beyond, first)

    def _plain_line(self, first: int, start: Place, leap: tuple[int, ...]) -> range:
        axes = zip(start, leap, self.board.shape, strict=True)
        count = min((side - 1 - at) // by if by > 0 else at // -by for at, by, side in axes if by)
        stride = leap[0] * self._width + leap[1]
        return range(first + stride, first + stride * (count + 1), stride) if count else range(0)

    def _multiple(self, start: Place, leap: tuple[int, ...], times: int) -> Place:
        if self.geometry.tiling is SQUARES:
            return self.shifted(start, [times * length for length in leap])
        row = start[0] + times * leap[0]  # odd rows of hexagons stand half a cell to the right
        half_cells = times * (2 * leap[1] + (start[0] + leap[0]) % 2 - start[0] % 2)
        return Place((row, (2 * start[1] + start[0] % 2 + half_cells) // 2))

    def where(self, marks: Any, *mark: Any) -> Places:
        if not isinstance(marks, Marked):
            raise MeaningError(f"{self.describe(marks)} is not a map. Write a map's name, without quotes")
        if mark and not isinstance(mark[0], int | str | None):
            raise MeaningError(f"{self.describe(mark[0])} is not a mark: that is a number or text")
        return marks.by_mark.get(mark[0], Places()) if mark else marks.places

    def regions(self, marks: Any) -> list[Places]:
        places = self.where(marks)
        if id(marks) not in self._regions:
            squares = Marked({place: marks[place] for place in places if self.is_square(self.cell(place))})
            self._regions[id(marks)] = list(squares.by_mark.values())
        return self._regions[id(marks)]


def _until_edge(cells: Iterable[int], first: int) -> Iterator[int]:
    for cell in cells:
        if cell == OFF:
            return
        yield cell
        if cell == first:
            return
