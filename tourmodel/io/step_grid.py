"""Write a step grid as aligned text, as CSV or as .npy, a few rows at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import CHESS_COLUMNS, GraphBoard, column_name

Batches = Iterable[tuple[int, list[str]]]  # of rows as text, each with the index of its first

BATCH = 1 << 18  # cells


def text_parts(tour: Tour) -> Iterator[str]:
    """An aligned grid with chess axes. A box is shown layer by layer, and a graph as its nodes in order."""
    if isinstance(graph := tour.model.board, GraphBoard):
        places = graph.stand_ins()
        yield from (f"{places.get(cell) or graph.name(cell)}\n" for cell in tour.cells.tolist())
        return
    is_hex = tour.model.tiling == "hex"
    width = _cell_width(len(str(len(tour))), is_hex)
    yield from _with_axes(tour.grid, width, lambda layer: _lines(layer, width, " ", "#"), is_hex)


def mark_parts(marks: np.ndarray, is_hex: bool = False) -> Iterator[str]:
    """A small array of text, laid out as a tour's steps are."""
    last_name = column_name(marks.shape[1] - 1) if marks.ndim == 2 else "a"
    width = _cell_width(max(len(last_name), *map(len, marks.flat)), is_hex)
    padded = np.char.rjust(marks, width)
    return _with_axes(padded, width, lambda layer: [(0, list(map(" ".join, layer)))], is_hex)


def _cell_width(longest: int, is_hex: bool) -> int:
    """With its space a hexagon is of even width, and so has a half."""
    return longest + 1 if is_hex and longest % 2 == 0 else longest


def _with_axes(
    grid: np.ndarray, width: int, lines_of: Callable[[np.ndarray], Batches], is_hex: bool
) -> Iterator[str]:
    half = " " * ((width + 1) // 2) if is_hex else ""
    rows, columns = grid.shape[-2:]
    axes = grid.ndim == 2 and columns <= CHESS_COLUMNS
    margin = len(str(rows)) if axes else 0

    def lead(row: int) -> str:
        rank = f"{rows - row:>{margin}} | " if axes else ""
        return rank + half if row % 2 else rank

    for heading, layer in _layers(grid):
        yield heading
        for top, lines in lines_of(layer):
            yield "".join(f"{lead(row)}{line}\n" for row, line in enumerate(lines, top))
    if axes:
        yield f"{'':{margin}} +{'-' * (columns * (width + 1))}\n"
        yield f"{'':{margin}}   {' '.join(f'{column_name(column):>{width}}' for column in range(columns))}\n"


def csv_parts(tour: Tour) -> Iterator[str]:
    """Numbers alone, with # where the tour does not go. A box's layers each have a heading."""
    for heading, layer in _layers(tour.grid):
        yield heading.replace(",", ";")
        for _, lines in _lines(layer, len(str(len(tour))), ",", "#"):
            yield "\n".join(lines).replace(" ", "") + "\n"


def write_npy(tour: Tour, file: BinaryIO) -> None:
    steps = tour.grid.reshape(-1)
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(tour.grid))
    for at in range(0, len(steps), 16 * BATCH):
        file.write(steps[at : at + 16 * BATCH].data)


def _layers(grid: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    grid = np.atleast_2d(grid)
    for place in np.ndindex(grid.shape[:-2]):
        gap = "\n" if any(place) else ""
        yield f"{gap}layer {','.join(map(str, place))}\n" if place else "", grid[place]


def _lines(layer: np.ndarray, width: int, separator: str, blank: str) -> Batches:
    """Digits are made in bulk: `str` is far slower."""
    height = max(1, BATCH // layer.shape[1])
    for top in range(0, len(layer), height):
        steps = layer[top : top + height]
        marks = np.full((*steps.shape, width + 1), ord(separator), np.uint8)
        left = steps
        for place in reversed(range(width)):
            rest = left // 10
            marks[..., place] = np.where(left > 0, left - 10 * rest + ord("0"), ord(" "))
            left = rest
        marks[steps == 0, width - 1] = ord(blank)
        yield top, [row.tobytes()[:-1].decode() for row in marks]
