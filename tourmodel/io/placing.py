"""Put a grid or a list of squares on its board: the model's, or one inferred from the tour itself."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tourmodel.answer.answer import Answer
from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, column_name
from tourmodel.board.readers.grid.cells import MarkGrid
from tourmodel.board.readers.grid.sizes import disagreeing, size_refusal
from tourmodel.errors import InputError, located, shown
from tourmodel.model.model import Model
from tourmodel.rules.objectives import Score
from tourmodel.runtime.memory import reserve

Flags = dict[str, Any]


@dataclass(frozen=True)
class ParsedAnswer:
    """An answer as read. `first_step` is what its author counts from, `claim` the value that they state."""

    answer: Answer
    note: str = ""
    first_step: int = 1
    claim: Score | None = None

    def remarking(self, *remarks: str) -> "ParsedAnswer":
        return replace(self, note="; ".join(filter(None, [self.note, *remarks])))


class MisfitError(InputError):
    """The answer was read, but does not lie on the board. It is wrong, and not merely unreadable."""


def fit_grid(marked: MarkGrid, model: Model | None, flags: Flags, is_array: bool = False) -> ParsedAnswer:
    _check_is_tour(marked)
    _check_size(marked)
    marked = marked.trimmed() if model is None else _placed(marked, model.board)
    cells, remarks, first_step = marked.cells, list(marked.remarks), 1
    grid = np.maximum(cells, 0) if cells.min() < 0 else cells
    if (zeros := cells.size - np.count_nonzero(cells)) == 1:
        zero = int(np.argmax(cells == 0))
        motion = model or _whole_board(cells.shape, flags)
        if _zero_is_a_step(grid, zero, motion, is_array):
            grid, first_step = grid + (cells >= 0), 0
            role = "the first step"
        else:
            role = "a hole" if motion.covers_all else "a square left out"
        remarks.append(f"took the 0 on {motion.board.name(zero)} for {role}")
    elif zeros and model is None:
        remarks.append("took each 0 for a place that the tour does not visit")
    what = f"a grid of steps from {first_step}"
    if model is not None:
        return _found(Tour(model, grid=grid), what, remarks, first_step)
    solid = np.count_nonzero(grid) == grid.size
    board = Board.solid(grid.shape) if solid else Board(grid > 0)
    return _inferred(board, flags, lambda model: Tour(model, grid=grid), what, remarks, first_step)


def fit_names(names: np.ndarray, model: Model | None, flags: Flags) -> ParsedAnswer:
    """`names` has the rank and the column of each square."""
    if model is not None and len(model.board.shape) != 2:
        raise InputError(f"chess names need a board of rows and columns, not {model.board}")
    if names[:, 0].min() < 1:
        raise InputError("a chess name has rank 0, but ranks count from 1")
    rows = names[:, 0].max() if model is None else model.board.shape[0]
    points = np.stack([rows - names[:, 0], names[:, 1]], axis=1)
    return _fit_points(
        points, model, flags, "chess names", lambda at: column_name(names[at, 1]) + str(names[at, 0])
    )


def fit_coordinates(
    given: np.ndarray, model: Model | None, flags: Flags, is_exact: bool = False
) -> ParsedAnswer:
    """People count from 0 or from 1, and write the row or the column first. The board shows which.

    Python's values are exact: they have the row first, and count from 0.
    """
    if model is not None and given.shape[1] != len(model.board.shape):
        raise MisfitError(f"the squares have {given.shape[1]} coordinates, but the board is {model.board}")
    if model is None and given.min() < 0:
        raise InputError(f"a coordinate is {given.min()}, but they count from 0 or from 1")
    what, points = next(ways := _conventions(given, is_exact))
    if model is not None:
        board = model.board
        what, points = max([(what, points), *ways], key=lambda way: _on_board(way[1], board).sum())
    return _fit_points(points, model, flags, what, lambda at: f"({','.join(map(str, given[at]))})")


def fit_cells(cells: np.ndarray, model: Model, what: str) -> ParsedAnswer:
    cells, remarks = _each_once(cells)
    return _found(Tour(model, cells), what, remarks)


def cells_at(points: np.ndarray, board: Board, name: Callable[[int], str]) -> np.ndarray:
    """`name` words the point at a place in the list, for when it is off the board."""
    try:
        return np.ravel_multi_index(tuple(points.T), board.shape).astype(np.int32)
    except (ValueError, TypeError):  # the second for numbers too long for numpy
        inside = ((points >= 0) & (points < board.shape)).all(axis=1)
        raise MisfitError(f"{name(int(inside.argmin()))} is off the {board.dimensions} board") from None


def _conventions(given: np.ndarray, is_exact: bool) -> Iterator[tuple[str, np.ndarray]]:
    """The likeliest first."""
    for origin in (1, 0) if given.min() > 0 and not is_exact else (0,):
        if given.shape[1] != 2:
            yield f"coordinates from {origin}", given - origin
        else:
            yield f"(row, column) pairs from {origin}", given - origin
            if not is_exact:
                yield f"(column, row) pairs from {origin}", given[:, ::-1] - origin


def _on_board(points: np.ndarray, board: Board) -> np.ndarray:
    inside = points[((points >= 0) & (points < board.shape)).all(axis=1)]
    return board.mask[tuple(inside.T)]


def _fit_points(
    points: np.ndarray, model: Model | None, flags: Flags, what: str, name: Callable[[int], str]
) -> ParsedAnswer:
    box = Board.solid((points.max(axis=0) + 1).tolist()) if model is None else model.board
    listed = cells_at(points, box, lambda at: f"step {at + 1}, {name(at)},")
    if model is not None:
        return fit_cells(listed, model, what)
    cells, remarks = _each_once(listed)
    reserve(12 * box.mask.size, f"a {box.dimensions} board")
    mask = np.zeros(box.shape, bool)
    mask.ravel()[cells] = True
    if len(cells) > 1 and listed[0] == listed[-1]:
        flags = {"closed": True} | flags
    return _inferred(Board(mask), flags, lambda model: Tour(model, cells), what, remarks)


def _each_once(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Without the repeats of a list of moves, "a1-b3 b3-c5", and of a return to the start."""
    remarks = []
    if len(cells) > 3 and len(cells) % 2 == 0 and (cells[1:-1:2] == cells[2::2]).all():
        cells, remarks = np.append(cells[::2], cells[-1]), ["each move names both its squares"]
    if len(cells) > 1 and cells[0] == cells[-1]:
        return cells[:-1], [*remarks, "the last square is the return to the first"]
    return cells, remarks


def _inferred(
    board: Board,
    flags: Flags,
    make: Callable[[Model], Tour],
    what: str,
    remarks: list[str],
    first_step: int = 1,
) -> ParsedAnswer:
    """The tour on the squares that it visits, closed if it can return, unless `flags` say otherwise."""
    model = _whole_board(board.shape, flags)
    if not board.is_solid and model.covers_all and "holes" not in flags:
        model = _open_model(board, flags)
        holes = np.flatnonzero(~board.mask)
        remarks.append(f"no board was given, so unvisited places count as holes: {board.names(holes)}")
    tour = make(model)
    if "closed" not in flags and tour.closed:
        with suppress(InputError):  # the given ends cannot be a closed tour's
            tour = make(model.replace(closed=True))
    return _found(tour, f"{what}, and inferred the board {tour.model}", remarks, first_step)


def _found(tour: Tour, what: str, remarks: list[str], first_step: int = 1) -> ParsedAnswer:
    return ParsedAnswer(Answer(tour.model, tour), "; ".join([what, *remarks]), first_step)


def _whole_board(shape: tuple[int, ...], flags: Flags) -> Model:
    board = Board.solid(shape)
    with located(f"no board was given, and the tour spans {board.dimensions}"):
        return _open_model(board, flags)


def _open_model(board: Board, flags: Flags) -> Model:
    keys: Flags = {"closed": False, **flags}
    return Model(board, **keys)


def _check_is_tour(marked: MarkGrid) -> None:
    last = marked.cells.max()
    has_digits = any(re.search("[2-9]", mark) for mark in marked.marks)
    if not has_digits and (last < 1 or (last == 1 and np.count_nonzero(marked.cells == 1) > 1)):
        raise InputError(
            "there are no step numbers, chess names or coordinates. Is this a board, not a tour?"
        )
    for place, mark in enumerate(marked.marks):
        if mark != "-1" and (len(set(mark)) > 1 or mark.isdigit()):
            raise InputError(f"{marked.place(~place)}: {shown(mark)} is not a step number")
    letters = [place for place, mark in enumerate(marked.marks) if mark.isalpha()]
    if len({marked.marks[place].lower() for place in letters}) > 1:  # one letter may mark the holes
        raise InputError(
            f"{marked.place(~letters[1])}: {shown(marked.marks[letters[1]])} is not a step number"
        )


def _check_size(marked: MarkGrid) -> None:
    """Around a tour, a lone number may be either side."""
    if marked.sizes:
        cells = marked.cells
        counts = [*cells.shape, int(np.count_nonzero(cells > 0)), int(np.count_nonzero(cells >= 0))]
        sizes = [disagreeing(marked.sizes, grid.cells.shape, counts) for grid in (marked, marked.trimmed())]
        if sizes[0] and sizes[1]:
            raise size_refusal(sizes[0], cells.shape)


def _placed(marked: MarkGrid, board: Board) -> MarkGrid:
    """The grid in the board's shape. Its author may have left off rows and columns that are all holes."""
    cells = marked.cells
    is_the_line = board.shape == (cells.size,) and cells.size == max(cells.shape)
    if cells.shape == board.shape or is_the_line:
        return MarkGrid(cells.reshape(board.shape), remarks=marked.remarks)
    inner = marked.trimmed()
    if inner.cells.ndim == len(board.shape) == 2:
        rows, columns = (np.flatnonzero(board.mask.any(axis=axis)) for axis in (1, 0))
        if inner.cells.shape == (rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1):
            cells = np.full(board.shape, -1, np.int32)
            cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = inner.cells
            return MarkGrid(cells, remarks=inner.remarks)
    raise MisfitError(f"the grid is {'x'.join(map(str, cells.shape))}, but the board is {board.dimensions}")


def _zero_is_a_step(grid: np.ndarray, zero: int, model: Model, is_array: bool) -> bool:
    """It is if it lies a leap from 1. But our own arrays have 0 in a hole, and on a square left out."""
    first, last = int(np.argmax(grid == 1)), int(grid.argmax())
    from_zero, returns = model.geometry.joins(np.array([zero, last]), np.array([first, first]))
    is_ours = is_array and (not model.covers_all or (returns and grid.max() > 2))
    return bool(from_zero and model.board.mask.flat[zero] and not is_ours)
