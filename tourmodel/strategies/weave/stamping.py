"""Tour a huge plain rectangle by stamping: cut it into blocks, and cross each by a path from the weave.

The weave also finds the order of the blocks, as a wazir's tour of the small board whose squares they are.
Blocks of one shape that are entered and left at the same squares share one path, so there are few to
solve, and a block's step numbers are its path's plus a constant. Nothing is walked square by square.

The path uses only leaps that change colour, and never wraps. Any move of the piece may close it, which is
how a king or a torus gets round an odd board.
"""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.piece import Piece
from tourmodel.board.tiling import SQUARES
from tourmodel.cores import in_bands
from tourmodel.errors import UndecidedError
from tourmodel.graph.rng import new_rng
from tourmodel.graph.tour_graph import TourGraph
from tourmodel.jit import kernel
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.proofs.colours import solid_colours
from tourmodel.strategies.job import Job
from tourmodel.strategies.weave.weaving import quick_tour

Point = tuple[int, int]

LEAST = 250_000  # squares from which stamping beats weaving the whole board
TRIES = 3  # at one small tour, before cutting the board another way
SHAPE, ENTRY, EXIT = range(3)  # a visit to a block is three pairs; the squares are counted within the block


class Sheet(NamedTuple):
    """All that stamping needs."""

    stamps: np.ndarray  # the step numbers of each kind of block, padded to one shape
    layout: np.ndarray  # for each block: its kind, and how many steps come before it
    tops: np.ndarray  # where the blocks begin down the board, and where the last one ends
    lefts: np.ndarray


def suits(model: Model) -> bool:
    """Whether the board is a large rectangle, with no given moves, that the changing leaps can get around."""
    board, lengths = model.board, itertools.chain(*_changing(model.piece).leaps)
    plain = len(board.shape) == 2 and board.is_solid and not (model.required_moves or model.forbidden_moves)
    return plain and model.geometry.tiling is SQUARES and board.size >= LEAST and math.gcd(*lengths) == 1


def _changing(piece: Piece) -> Piece:
    """The piece with only those leaps that change colour."""
    return Piece(tuple(leap for leap in piece.leaps if sum(leap) % 2))


def stamp(model: Model, job: Job) -> Tour | None:
    """A tour of a model that `suits`, or None if no way of cutting it gave one."""
    reserve(4.2 * model.board.size, f"a tour of {model.board}")
    reach = max(map(max, _changing(model.piece).leaps))
    balanced = int(model.board.size**0.25 / 4)  # at which the blocks and their order cost about alike
    widest = 2 * max(6 * reach, balanced)
    for side in range(min(widest, min(model.board.shape) // 2 * 2), 2 * reach, -2):
        for first, last in _end_choices(model):
            try:
                sheet = Blocks(model, side, job).sheet(first, last)
            except UndecidedError:
                job.check()
                continue
            job.say("stamping the blocks")
            return Tour(model, grid=_stamped(sheet))
    return None


def _end_choices(model: Model) -> list[tuple[Point, Point]]:
    """Squares to run from and to. A closed tour is a path whose ends are a move apart."""
    rows, columns = model.board.shape
    start, end = (None if c is None else divmod(c, columns) for c in (model.start_cell, model.end_cell))
    given = start or end or (0, 0)
    if start and end:
        others = [end]
    elif model.closed:
        batches = model.geometry.moves_from(np.array([given[0] * columns + given[1]]))
        others = [divmod(cell, columns) for _, cells in batches for cell in cells.tolist()]
    else:
        others = [(row, column) for row in (rows - 1, 0) for column in (0, 1, columns - 1, columns - 2)]
    others = [
        other for other in others if 0 <= other[0] < rows and 0 <= other[1] < columns and other != given
    ]
    if model.board.size % 2:
        others = [other for other in others if sum(given) % 2 == sum(other) % 2 == 0]
    else:
        others = [other for other in others if sum(given) % 2 != sum(other) % 2]
    pairs = [(other, given) if end and not start else (given, other) for other in others]
    return pairs[: 1 if model.closed else 4]


class Blocks:
    """The board cut into blocks of an even `side`. The last row and column of them take what is left over."""

    def __init__(self, model: Model, side: int, job: Job) -> None:
        self.model, self.side, self.job, self.rng = model, side, job, new_rng(job.seed)
        self.piece, self.shape = _changing(model.piece), np.array(model.board.shape) // side
        self.tops, self.lefts = (np.append(np.arange(n // side) * side, n) for n in model.board.shape)

    def sheet(self, first: Point, last: Point) -> Sheet:
        """The stamps for a path from `first` to `last`. Raise UndecidedError if the weave finds none."""
        home, away = (tuple(np.minimum(np.array(end) // self.side, self.shape - 1)) for end in (first, last))
        ends: dict[str, Any] = {} if home == away else {"end": away, "closed": False}
        route = self._solved(Model(Board.solid(self.shape.tolist()), piece="wazir", start=home, **ends))
        blocks = route.model.board.points(route.line)  # if one block holds both ends, it comes twice
        visits = self._visits(blocks, first, last)
        areas = visits[:, SHAPE].prod(axis=1)

        whole = visits[1:-1] if home == away else visits
        codes = whole.reshape(-1, 6) @ (2 * self.side) ** np.arange(6)
        _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
        paths, bases = [self._path(whole[example]) for example in examples], np.cumsum(areas) - areas
        if home == away:
            steps, before = self._split_path(visits[0], visits[-1])
            blocks, kinds = blocks[:-1], np.append(len(paths), kinds)
            paths, bases = [*paths, steps], np.append(0, bases[1:-1] - areas[0] + before)

        stamps = np.zeros((len(paths), *visits[:, SHAPE].max(axis=0)), np.int32)
        for kind, path in enumerate(paths):
            stamps[kind, : path.shape[0], : path.shape[1]] = path
        layout = np.empty((*self.shape, 2), np.int32)
        layout[blocks[:, 0], blocks[:, 1]] = np.column_stack([kinds, bases])
        return Sheet(stamps, layout, self.tops, self.lefts)

    def _visits(self, blocks: np.ndarray, first: Point, last: Point) -> np.ndarray:
        """The piece's longest leap crosses each seam near its middle, from a square of the right colour."""
        visits = np.empty((len(blocks), 3, 2), np.int64)
        visits[:, SHAPE] = np.column_stack(
            [np.diff(self.tops)[blocks[:, 0]], np.diff(self.lefts)[blocks[:, 1]]]
        )
        visits[0, ENTRY], visits[-1, EXIT] = first - blocks[0] * self.side, last - blocks[-1] * self.side
        # A path through an odd block ends on the colour that it began on. Through any other, it changes.
        colours = sum(first) + 1 + np.cumsum(visits[:-1, SHAPE].prod(axis=1) % 2)
        ways, seams = np.diff(blocks, axis=0), np.arange(len(blocks) - 1)
        forward, axis = ways.sum(axis=1) > 0, abs(ways[:, 1]).astype(int)
        across, along = max(self.piece.directions(2))
        depth = np.where(forward, self.side - 1, 0)
        offset = (self.side - along) // 2
        offset -= (offset + depth + colours) % 2
        visits[seams, EXIT, axis], visits[seams, EXIT, 1 - axis] = depth, offset
        visits[seams + 1, ENTRY, axis] = np.where(forward, across - 1, self.side - across)
        visits[seams + 1, ENTRY, 1 - axis] = offset + along
        return visits

    def _path(self, visit: np.ndarray) -> np.ndarray:
        if (visit[ENTRY] == visit[EXIT]).all():
            raise UndecidedError("a block is entered and left at one square")
        return self._solved(self._block(visit[SHAPE], start=visit[ENTRY], end=visit[EXIT])).grid

    def _split_path(self, leaving: np.ndarray, returning: np.ndarray) -> tuple[np.ndarray, int]:
        """The steps of a block that holds both ends, and how many of them come before the other blocks.

        The trip through the other blocks stands as one required move, from the way out to the way back in.
        """
        shape, squares = leaving[SHAPE], np.vstack([leaving[ENTRY:], returning[ENTRY:]])
        first, out, back, last = np.ravel_multi_index(tuple(squares.T), shape).tolist()
        if out != back:
            board = GraphBoard(
                range(shape.prod()), np.vstack([self._block(shape).moves.pairs(), [out, back]])
            )
            block = Model(board, closed=False, start=[first], end=[last], require=[([out], [back])])
            for _ in range(4 * TRIES):  # until the required move comes the right way round
                steps = self._solved(block).grid
                if steps[out] < steps[back]:
                    elsewhere = self.model.board.size - len(steps)
                    return (steps + elsewhere * (steps > steps[out])).reshape(shape), int(steps[out])
        raise UndecidedError("the trip through the other blocks does not fit")

    def _block(self, shape: np.ndarray, **ends: Any) -> Model:
        return Model(Board.solid(shape.tolist()), piece=self.piece, closed=False, **ends)

    def _solved(self, small: Model) -> Tour:
        graph = TourGraph(small)
        for _ in range(0 if solid_colours(small) else TRIES):
            if tour := quick_tour(graph, self.job, self.rng):
                return tour
        raise UndecidedError("the weave found no path")


def _stamped(sheet: Sheet) -> np.ndarray:
    grid = np.empty((sheet.tops[-1], sheet.lefts[-1]), np.int32)
    in_bands(lambda first, last: _stamp(grid, sheet, first, last), len(sheet.layout), grid.size)
    return grid


@kernel
def _stamp(grid: np.ndarray, sheet: Sheet, first: int, last: int) -> None:
    """Fill these rows of blocks, in the order of memory."""
    stamps, layout, tops, lefts = sheet
    for down in range(first, last):
        for row in range(tops[down], tops[down + 1]):
            for across in range(len(lefts) - 1):
                steps, base = stamps[layout[down, across, 0], row - tops[down]], layout[down, across, 1]
                target = grid[row, lefts[across] : lefts[across + 1]]
                for column in range(len(target)):
                    target[column] = steps[column] + base
