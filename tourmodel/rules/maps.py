"""The key `maps`: marks on the board, for a model's own rules to read."""

import csv
import math
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from tourmodel.board.board import Board, GraphBoard, Square
from tourmodel.board.readers import files
from tourmodel.errors import InputError, located, shown
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural

Mark = int | str
BLANKS = ("", "-", ".")
LARGEST = 10**15


class BoardMap(Mapping[Square, Mark]):
    """The marks by square, in reading order. A mark may stand on a hole.

    `table` is the map as it was given, if that was square by square. `source` is the file that it came from.
    """

    def __init__(
        self, board: Board, by_cell: Mapping[int, Mark], table: Any = None, source: Path | None = None
    ) -> None:
        self.board, self.by_cell, self.table, self.source = (
            board,
            dict(sorted(by_cell.items())),
            table,
            source,
        )

    def __getitem__(self, square: Any) -> Mark:
        try:
            return self.by_cell[self.board.locate(square)]
        except (InputError, KeyError):
            raise KeyError(square) from None

    def __iter__(self) -> Iterator[Square]:
        return iter(self.board.squares(list(self.by_cell)))

    def __len__(self) -> int:
        return len(self.by_cell)

    def __repr__(self) -> str:
        return repr(dict(zip(self, self.by_cell.values(), strict=True)))

    @cached_property
    def marks(self) -> frozenset[Mark]:
        return frozenset(self.by_cell.values())

    def spec(self) -> str | dict[str, Mark]:
        """The form that a model file has: a grid if that can hold the marks, and else a table."""
        shape, count = self.board.shape, len(self.by_cell)
        is_sparse = self.board.mask.size > 10_000 + 20 * count
        if len(shape) == 2 and not is_sparse and all(map(_is_word, self.marks)):
            words = np.full(shape, "-", object)
            words.flat[list(self.by_cell)] = list(map(str, self.by_cell.values()))
            return "".join(" ".join(row) + "\n" for row in words)
        points = self.board.points(list(self.by_cell)).tolist()
        keys = (",".join(map(str, point)) if len(shape) > 1 else str(point) for point in points)
        return dict(zip(keys, self.by_cell.values(), strict=True))


def _is_word(mark: Mark) -> bool:
    return isinstance(mark, int) or bool(re.fullmatch(r"(?!\d+$)\w+", mark, re.ASCII))


def names_map_file(value: Any) -> bool:
    """Text is a file's name unless it has several lines, or is one row of marks."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    return "\n" not in value and (
        len(value.split()) == 1 or bool(re.search(r"\w\.[A-Za-z]\w*$", value[-99:]))
    )


def read_maps(value: Any, board: Board) -> dict[str, BoardMap]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise InputError(f"{shown(value)} is not a table of names, each with its map")
    maps = {}
    for name, given in value.items():
        with located(name[:60]):
            maps[name] = _read_map(given, board)
    return maps


def _read_map(given: Any, board: Board) -> BoardMap:
    if isinstance(given, BoardMap):
        return given if given.board is board else _moved(given, board)
    if isinstance(given, Mapping):
        return BoardMap(board, _from_table(given, board), dict(given))
    if names_map_file(given):
        return BoardMap(board, _from_file(given, board), source=Path(given).absolute())
    if isinstance(given, str):
        return BoardMap(board, _from_text(files.with_plain_ends(given), board))
    if isinstance(given, list | tuple) or hasattr(given, "__array__"):
        return BoardMap(board, _from_array(given, board))
    raise InputError(f"{shown(given)} is not a grid of marks, a file, an array or a table of squares")


def _moved(old: BoardMap, board: Board) -> BoardMap:
    if old.table is not None or isinstance(board, GraphBoard):
        return BoardMap(board, _from_table(old.table or old, board), old.table, old.source)
    _check_shape(old.board.shape, board)
    return BoardMap(board, old.by_cell, source=old.source)


def _check_shape(shape: tuple[int, ...], board: Board) -> None:
    if shape != board.shape:
        raise InputError(f"the map is {'x'.join(map(str, shape))}, but the board is {board.dimensions}")


def _from_table(table: Mapping[Any, Any], board: Board) -> dict[int, Mark]:
    marks: dict[int, Mark | None] = {}
    for square, value in table.items():
        if (cell := board.locate(square)) in marks:
            raise InputError(f"{board.name(cell)} is given twice")
        marks[cell] = _checked(value)
    return {cell: mark for cell, mark in marks.items() if mark is not None}


def _from_array(given: Any, board: Board) -> dict[int, Mark]:
    if isinstance(given, list | tuple) and len(board.shape) > 1 and all(isinstance(r, str) for r in given):
        return _from_text("\n".join(given), board)
    try:
        grid = given if isinstance(given, np.ndarray) else np.array(given, object)
    except ValueError:
        raise InputError("the rows of the map differ in length") from None
    _check_shape(grid.shape, board)
    reserve(150 * grid.size, "the map")
    marks = (_word(item) if isinstance(item, str) else _checked(item) for item in grid.ravel().tolist())
    return {cell: mark for cell, mark in enumerate(marks) if mark is not None}


def _from_file(path: Any, board: Board) -> dict[int, Mark]:
    from tourmodel.board.readers.picture import is_picture
    from tourmodel.board.readers.workbook import is_workbook, read_workbook

    with files.opened(path) as file:
        if files.is_npy(file):
            return _from_array(files.read_npy(file), board)
        if is_picture(file):
            raise InputError("marks cannot be read from a picture; give them as text, CSV or a workbook")
        if is_workbook(file):
            return _from_text(read_workbook(file)[0], board, is_sheet=True)
        return _from_text(files.plain(files.read_text(file)).replace("–", "-"), board)


def _from_text(text: str, board: Board, is_sheet: bool = False) -> dict[int, Mark]:
    """A sheet does not keep the blank rows and columns at its end."""
    reserve(80 * len(text), "the map")
    if isinstance(board, GraphBoard):
        rows = _rows(text, 2, is_sheet)
        _check_width(rows, 2, "a graph's map has a node and its mark on each line")
        if len(table := {node: _word(mark) for node, mark in rows.values()}) < len(rows):
            raise InputError("a node is given twice")
        return _from_table(table, board)
    height, width = math.prod(board.shape[:-1]), board.shape[-1]
    rows = _rows(text, width, is_sheet)
    _check_width(rows, width, f"the board is {board.dimensions}. Divide marks by spaces, with - for none")
    if len(rows) > height or (len(rows) < height and not is_sheet):
        raise InputError(f"the map has {plural(len(rows), 'row')}, but the board is {board.dimensions}")
    words = [word for row in rows.values() for word in row]
    marks = {word: _word(word) for word in set(words)}
    return {cell: mark for cell, word in enumerate(words) if (mark := marks[word]) is not None}


def _check_width(rows: dict[int, list[str]], width: int, cause: str) -> None:
    for number, row in rows.items():
        if len(row) != width:
            raise InputError(f"line {number} has {plural(len(row), 'mark')}, but {cause}")


def _rows(text: str, width: int, is_sheet: bool) -> dict[int, list[str]]:
    """The words of each line that is not blank, by the line's number."""
    if is_sheet:
        cells = (line.split("\t") for line in text.splitlines())
        return {number: _padded(row, width) for number, row in enumerate(cells, 1)}
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")}
    spaced = {number: words for number, line in lines.items() if (words := line.split())}
    is_spaced = all(len(words) == width for words in spaced.values())
    for separator in ",;|\t":
        if lines and all(separator in line for line in lines.values()):
            rows = {number: _cells(line, separator) for number, line in lines.items()}
            are_words = all(" " not in cell for row in rows.values() for cell in row)
            if not is_spaced or (are_words and all(len(row) == width for row in rows.values())):
                return rows
    if not is_spaced and all(len(words) == 1 for words in spaced.values()):
        return {number: list(word) for number, (word,) in spaced.items()}
    return spaced


def _padded(row: list[str], width: int) -> list[str]:
    return row[:width] + [""] * (width - len(row)) if not any(row[width:]) else row


def _cells(line: str, separator: str) -> list[str]:
    """Programs write a column with blanks in it as 3.0 and nan."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}") from None
    return [re.sub(r"^(-?\d+)\.0+$|^(?:nan|NaN)$", r"\1", cell.strip()) for cell in cells]


def _word(word: str) -> Mark | None:
    if word in BLANKS:
        return None
    if not re.fullmatch(r"-?\d+", word):
        return word
    return _checked(int(word) if len(word) < 100 else LARGEST + 1)


def _checked(value: Any) -> Mark | None:
    if value is None or isinstance(value, str):
        return value and str(value)
    if isinstance(value, float | np.floating) and math.isnan(value):
        return None
    is_number = isinstance(value, Real | np.bool_)
    if is_number and abs(value) > LARGEST:
        raise InputError("a mark is a number beyond 10**15, which is the limit")
    if not is_number or value != int(value):
        raise InputError(f"{shown(value)} is not a mark: that is a whole number or text")
    return int(value)
