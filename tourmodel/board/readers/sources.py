"""Turn whatever was given as `board` into a Board."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.readers import files
from tourmodel.board.readers.facts import ASP, read_facts
from tourmodel.board.readers.graphs import numbered, objects
from tourmodel.board.readers.grid.table import array_table
from tourmodel.board.readers.maps import described, read_map, read_marks
from tourmodel.board.readers.picture import is_picture, read_picture
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown

SIZE = re.compile(r"[0-9]{1,30}(?:\s*(?:[x×*]|by)\s*[0-9]{1,30})*", re.IGNORECASE)
SNIFFED = 1 << 16  # characters that are searched for the signs of a format


def read_board(
    source: Any, squares: str | None = None, width: int | None = None, read: str | None = None
) -> Reading:
    """Read a size, a map, a file's path, a boolean array, a networkx graph or a graph's JSON form."""
    if not names_file(source):
        return read_value(source, squares, width)
    with files.opened(source) as file:
        return replace(read_file(file, squares, width), title=files.file_name(source))


def names_file(source: Any) -> bool:
    """Text is a file's name unless it is a size, has several lines, or is one row of a map."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    text = files.plain(source)
    if "\n" in text or SIZE.fullmatch(text.strip()) or re.fullmatch(r"[.#SEse ]*", text):
        return False
    if (
        re.fullmatch(r"[-+0-9 ,x×]*[0-9][-+0-9 ,x×]*|[0-9.]+x[0-9.]+", text[:200])
        and not Path(text[:200]).exists()
    ):
        raise InputError(f"{shown(source)} is neither a file nor a size such as 8x8 (rows by columns)")
    return True


def read_file(file: BinaryIO, squares: Any = None, width: Any = None) -> Reading:
    """The content says what kind of file it is: suffixes vary, and standard input has none."""
    if is_picture(file):
        return read_picture(file, _marks(squares), width)
    return read_value(files.read_npy(file) if files.is_npy(file) else files.read_text(file), squares, width)


def read_value(source: Any, squares: Any = None, width: Any = None) -> Reading:
    """Read a board that is given whole. This never opens a file."""
    if isinstance(source, Reading):
        return source
    if width is not None:
        raise InputError("width: only a picture can be resampled")
    squares = _marks(squares)
    if isinstance(source, list | tuple):
        source = _from_list(source)
    if isinstance(source, np.ndarray):
        return _read_array(source, squares)
    if isinstance(source, str) and not is_declared(source):
        return read_map(source, squares)
    if squares is not None:
        raise InputError("squares: only a map or a picture has marks to choose from")
    if isinstance(source, Board):
        return Reading(source)
    if isinstance(source, str) or is_integer(source):
        return _read_declared(files.plain(source) if isinstance(source, str) else str(min(source, 10**29)))
    if isinstance(source, Mapping):
        return objects.from_fields(source)
    if hasattr(source, "adjacency"):
        return objects.from_networkx(source)
    raise InputError(
        f"board: {shown(source)} is not a size such as '8x8', a map, a file, an array or a graph"
    )


def is_declared(text: str) -> bool:
    """Whether the text states a board, as a size, facts or a graph do, and does not draw one."""
    head = files.plain(text[:SNIFFED])
    return bool(
        SIZE.fullmatch(head.strip())
        or ASP.search(head)
        or numbered.TSPLIB.search(head)
        or numbered.DIMACS.search(head)
    )


def _read_declared(text: str) -> Reading:
    if SIZE.fullmatch(text.strip()):
        sides = [int(side) for side in re.findall("[0-9]+", text)]
        return Reading(Board.solid(sides * 2 if len(sides) == 1 else sides))
    if numbered.TSPLIB.search(text, 0, SNIFFED):
        return numbered.read_tsplib(text)
    if numbered.DIMACS.search(text, 0, SNIFFED):
        return numbered.read_dimacs(text)
    if ASP.search(text, 0, SNIFFED):
        return read_facts(text)
    raise InputError(f"{shown(text)} is not a size such as 8x8")


def _from_list(items: list[Any] | tuple[Any, ...]) -> Any:
    """Sides, rows of text, or rows of cells."""
    if len(items) > 1 and all(is_integer(side) and 0 <= side < 10**29 for side in items):
        return "x".join(map(str, items))
    if all(isinstance(row, str) for row in items):
        return "".join(f"{row}\n" for row in items)
    try:
        return np.array(items)
    except ValueError:
        raise InputError("board: the rows of the list differ in length") from None


def _read_array(array: np.ndarray, squares: str | None) -> Reading:
    if array.ndim < 2:
        raise InputError("board: an array needs at least two axes, rows and columns")
    if array.dtype.kind == "U" and array.ndim == 2:
        return read_map("".join("\t".join(row) + "\n" for row in array.tolist()), squares)
    if array.dtype != bool or squares is not None:
        return read_marks(array_table(array.view(np.uint8) if array.dtype == bool else array), squares)
    board = Board(np.array(array, order="C"))  # a copy, so that the model does not change with the array
    return Reading(board, described(board))


def _marks(squares: Any) -> str | None:
    if squares is None or isinstance(squares, str):
        return squares
    if is_integer(squares) and abs(squares) < 10**9:
        return str(squares)
    if isinstance(squares, list | tuple) and all(isinstance(mark, str) for mark in squares):
        return "".join(squares)
    raise InputError(f'squares: {shown(squares)} is not text such as "x"')
