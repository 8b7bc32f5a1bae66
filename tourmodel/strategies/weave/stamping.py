"""Tour a huge plain rectangle by stamping: cut it into blocks, and cross each by a path that the weave found.

The weave also finds the order of the blocks, as a wazir's tour of the small board whose squares they are.
Blocks of one shape that are entered and left at the same squares share one path, so there are few to
solve, and a block's step numbers are its path's plus a constant. Nothing is ever walked square by square.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard
from tourmodel.budget import checkpoint
from tourmodel.jit import kernel
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.strategies.job import Job

Point = tuple[int, int]
Solver = Callable[[Model], Tour | None]

LEAST = 250_000  # squares from which stamping beats weaving the whole board
BAND = 1 << 21  # cells that a thread stamps at a time


def suits(model: Model) -> bool:
    """Whether the board is large, flat and solid, with no given moves, and every leap changes colour."""
    plain = model.is_flat and model.board.is_solid and not (model.required_moves or model.forbidden_moves)
    return plain and model.board.size >= LEAST and all(sum(leap) % 2 for leap in model.piece.leaps)


def stamp(model: Model, job: Job, solve: Solver) -> Tour | None:
    """A tour of a model that `suits`, or None if no way of cutting it gave one. `solve` tours small models."""
    reserve(4.2 * model.board.size, f"a tour of {model.board}")
    reach = max(map(max, model.piece.leaps))
    job.say("touring the blocks")
    for side in range(16 * reach, 2 * reach, -2):
        for first, last in _end_choices(model):
            if min(model.board.shape) >= side and (plan := Plan(model, side, solve).through(first, last)):
                job.say("stamping the blocks")
                return Tour(model, grid=_stamped(model.board.shape, *plan))
    return None


def _end_choices(model: Model) -> list[tuple[Point, Point]]:
    """Squares to run from and to. A closed tour is a path whose ends are a leap apart."""
    rows, columns = model.board.shape
    start, end = (None if c is None else divmod(c, columns) for c in (model.start_cell, model.end_cell))
    if start and end:
        return [(start, end)]
    given = start or end or (0, 0)
    if model.closed:
        others = [(given[0] + down, given[1] + right) for down, right in model.geometry.leaps]
    else:
        others = [(row, column) for row in (rows - 1, 0) for column in (0, 1, columns - 1, columns - 2)]
    fitting = [
        other
        for other in others
        if 0 <= other[0] < rows and 0 <= other[1] < columns and other != given
        if (sum(given) + sum(other)) % 2 != model.board.size % 2
    ]
    return [(other, given) if end else (given, other) for other in fitting[: 1 if model.closed else 4]]


class Plan:
    """Blocks of about `side` by `side`. Only the last can have an odd number of squares."""

    def __init__(self, model: Model, side: int, solve: Solver) -> None:
        self.model, self.solve = model, solve
        self.tops, self.lefts = (_cuts(length, side) for length in model.board.shape)
        self.shape = len(self.tops) - 1, len(self.lefts) - 1
        self.path = cache(self._path)

    def through(self, first: Point, last: Point) -> tuple[np.ndarray, ...] | None:
        """The arguments of `_stamped` for a path from `first` to `last`."""
        home, away = self._block_of(first), self._block_of(last)
        ends = {"start": home} if home == away else {"start": home, "end": away, "closed": False}
        route = self.solve(Model(Board.solid(self.shape), piece="wazir", **ends))  # type: ignore[arg-type]
        if route is None:
            return None
        blocks = route.model.board.points(route.line)  # the home block comes twice if it holds both ends
        corners = np.column_stack([self.tops[blocks[:, 0]], self.lefts[blocks[:, 1]]])
        sides = np.column_stack([self.tops[blocks[:, 0] + 1], self.lefts[blocks[:, 1] + 1]]) - corners
        areas = sides.prod(axis=1)
        # A path through an odd block ends on the colour that it began on; through any other, it changes.
        colours = (sum(first) + np.cumsum(areas % 2) + 1) % 2
        exits, entries = self._crossings(sides[:-1], np.diff(blocks, axis=0), colours[:-1])
        entries, exits = np.vstack([first - corners[0], entries]), np.vstack([exits, last - corners[-1]])

        specs = np.hstack([sides, entries, exits])
        inner = specs[1:-1] if home == away else specs
        _, examples, kinds = np.unique(
            inner @ (2 * sides.max()) ** np.arange(6), return_index=True, return_inverse=True
        )
        paths = [self.path(*inner[example].tolist()) for example in examples]
        bases = np.cumsum(areas) - areas
        if home == away:
            around_home = self._split_path(specs[0], specs[-1], self.model.board.size - areas[0])
            if around_home is None:
                return None
            paths, kinds = [*paths, around_home[0]], np.append(len(paths), kinds)
            bases = np.append(0, bases[1:-1] - areas[0] + around_home[1])
            blocks = blocks[:-1]
        if any(path is None for path in paths):
            return None
        stamps = np.zeros((len(paths), *sides.max(axis=0)), np.int32)
        for kind, path in enumerate(paths):
            stamps[kind, : len(path), : len(path[0])] = path  # type: ignore[arg-type, index]
        layout = np.empty((*self.shape, 2), np.int32)
        layout[blocks[:, 0], blocks[:, 1]] = np.column_stack([kinds, bases])
        return stamps, layout, self.tops, self.lefts

    def _block_of(self, square: Point) -> Point:
        row, column = (
            np.searchsorted(cuts, at, "right") - 1
            for cuts, at in zip((self.tops, self.lefts), square, strict=True)
        )
        return int(row), int(column)

    def _crossings(
        self, sides: np.ndarray, ways: np.ndarray, colours: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each seam, the square of the given colour to leave by and the one to enter by, within their blocks.

        The leap is the piece's longest, straight across, from about the middle of a standard block's side.
        """
        across, along = max(self.model.geometry.leaps)
        step = min(np.diff(self.tops).min(), np.diff(self.lefts).min())
        forward, axis = ways.sum(axis=1) > 0, (ways[:, 1] != 0).astype(int)
        seams = np.arange(len(ways))
        depth = np.where(forward, sides[seams, axis] - 1, 0)
        offset = (step - along) // 2
        offset = offset - (offset + depth + colours) % 2
        exits, entries = np.empty((2, len(ways), 2), np.int64)
        exits[seams, axis], exits[seams, 1 - axis] = depth, offset
        entries[seams, axis], entries[seams, 1 - axis] = (
            np.where(forward, across - 1, -across),
            offset + along,
        )
        return exits, entries

    def _path(self, rows: int, columns: int, *ends: int) -> np.ndarray | None:
        start, end = (ends[0] % rows, ends[1] % columns), ends[2:]
        tour = self.solve(self._small(rows, columns, start=start, end=end)) if start != end else None
        return None if tour is None else tour.grid

    def _split_path(
        self, leaving: np.ndarray, returning: np.ndarray, elsewhere: int
    ) -> tuple[np.ndarray, int] | None:
        """The steps of a block that holds both ends, and how many of them come before the other blocks.

        The trip through the other blocks stands as one required move, from the way out to the way back in.
        """
        shape = leaving[:2]
        squares = np.array([leaving[2:4], leaving[4:], returning[2:4] % shape, returning[4:]])
        first, out, back, last = np.ravel_multi_index(tuple(squares.T), shape).tolist()
        if out == back or first == last:
            return None
        moves = np.vstack([self._small(*shape).moves.pairs(), [out, back]])
        graph = GraphBoard(range(shape.prod()), moves)
        tour = self.solve(Model(graph, closed=False, start=[first], end=[last], require=[([out], [back])]))
        if tour is None or tour.grid[out] > tour.grid[back]:
            return None
        before = int(tour.grid[out])
        return (tour.grid + elsewhere * (tour.grid > before)).reshape(shape), before

    def _small(self, rows: int, columns: int, **ends: object) -> Model:
        return Model(Board.solid((int(rows), int(columns))), piece=self.model.piece, closed=False, **ends)  # type: ignore[arg-type]


def _cuts(length: int, side: int) -> np.ndarray:
    """Where the blocks begin along one axis, and where the last one ends. It takes what is left over."""
    return np.append(np.arange(max(1, length // side)) * side, length)


def _stamped(shape: tuple[int, ...], *plan: np.ndarray) -> np.ndarray:
    grid, count = np.empty(shape, np.int32), len(plan[1])
    height = max(1, BAND * count // grid.size)

    def stamp_band(first: int) -> None:
        _stamp(grid, *plan, first, min(first + height, count))

    stamp_band(0)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for _ in pool.map(stamp_band, range(height, count, height)):
            checkpoint()
    return grid


@kernel
def _stamp(
    grid: np.ndarray,
    stamps: np.ndarray,
    layout: np.ndarray,
    tops: np.ndarray,
    lefts: np.ndarray,
    first: int,
    last: int,
) -> None:
    """Fill these rows of blocks. `layout` holds each block's stamp, and the steps that come before it."""
    for down in range(first, last):
        for row in range(tops[down], tops[down + 1]):
            for across in range(len(lefts) - 1):
                steps, base = stamps[layout[down, across, 0], row - tops[down]], layout[down, across, 1]
                target = grid[row, lefts[across] : lefts[across + 1]]
                for column in range(len(target)):
                    target[column] = steps[column] + base
