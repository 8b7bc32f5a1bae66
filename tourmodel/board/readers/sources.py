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
from tourmodel.board.readers.choices import Choices
from tourmodel.board.readers.facts import ASP, read_facts
from tourmodel.board.readers.graphs import graph6, objects
from tourmodel.board.readers.graphs.adjacency import from_matrix, looks_like_adjacency
from tourmodel.board.readers.graphs.dimacs import DIMACS, read_dimacs
from tourmodel.board.readers.graphs.edge_list import looks_like_edges, read_edges
from tourmodel.board.readers.graphs.matrix_text import read_adjacency
from tourmodel.board.readers.graphs.tsplib import TSPLIB, read_tsplib
from tourmodel.board.readers.grid.cells import MarkGrid, array_grid, read_grid
from tourmodel.board.readers.maps import clean_mask, described, read_marks
from tourmodel.board.readers.picture import is_picture, read_picture
from tourmodel.board.readers.workbook import is_workbook, read_workbook
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, MemoryLimitError, shown

SIZE = re.compile(r"[0-9]{1,30}(?:\s*(?:[x×*]|by)\s*[0-9]{1,30})*", re.IGNORECASE)
SNIFFED = 1 << 16  # characters that are searched for the signs of a format
GRAPHML = re.compile(r"\A\s*<.*?(?<=<)graphml\b", re.DOTALL)
JSON_TABLE = re.compile(r'\A\s*\{\s*"[^\n]{0,200}?"\s*:')
UNREAD = {
    "Graphviz": re.compile(r'(?im)^[ \t]*+(?:strict\s+)?(?:di)?graph\b\s*+(?:\w++|"[^"\n]*+")?\s*+\{'),
    "GML": re.compile(r"(?m)^[ \t]*+graph\s*+\[\s*+[a-z]+\s"),
    "Pajek": re.compile(r"(?im)^\*vertices\s+\d"),
    "GEXF": re.compile(r"<gexf\b"),
    "Matrix Market": re.compile(r"\A%%MatrixMarket"),
}
DECLARED = {TSPLIB: read_tsplib, DIMACS: read_dimacs, ASP: read_facts}


def read_board(
    source: Any, squares: Any = None, width: Any = None, read: Any = None, tiling: Any = None
) -> Reading:
    """Read a size, a map, a file's path, an array, a networkx graph or a graph's JSON form."""
    choices = Choices.from_keys({"squares": squares, "width": width, "read": read, "tiling": tiling})
    return read_source(source, choices)


def read_source(source: Any, choices: Choices) -> Reading:
    if not names_file(source):
        return read_value(source, choices)
    with files.opened(source) as file:
        return replace(read_file(file, choices, files.suffix(source)), title=files.file_name(source))


def names_file(source: Any) -> bool:
    """Text is a file's name unless it is a size, has several lines, or is JSON or one row of a map."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    text = files.plain(source)
    if (
        "\n" in text
        or SIZE.fullmatch(text.strip())
        or re.fullmatch(r"[.#SEse ]*", text)
        or JSON_TABLE.match(text)
    ):
        return False
    if (
        re.fullmatch(r"[-+0-9 ,x×]*[0-9][-+0-9 ,x×]*|[0-9.]+x[0-9.]+", text[:200])
        and not Path(text[:200]).exists()
    ):
        raise InputError(f"{shown(source)} is neither a file nor a size such as 8x8 (rows by columns)")
    return True


def is_binary(file: BinaryIO) -> bool:
    return is_picture(file) or files.is_npy(file) or is_workbook(file)


def read_file(file: BinaryIO, choices: Choices, suffix: str = "") -> Reading:
    """The content says what kind of file it is: suffixes vary, and standard input has none."""
    if is_picture(file):
        _refuse_read(choices, "a picture")
        return read_picture(file, choices.squares, choices.width)
    if is_workbook(file):
        text, remarks = read_workbook(file)
        return read_value(text, choices).remarking(*remarks)
    return read_value(files.read_npy(file) if files.is_npy(file) else files.read_text(file), choices, suffix)


def read_value(source: Any, choices: Choices, suffix: str = "") -> Reading:
    """Read a board that is given whole. This never opens a file. `suffix` is that of the file it was in."""
    if isinstance(source, Reading):
        return source
    if choices.width is not None:
        raise InputError("width: only a picture can be resampled")
    if isinstance(source, list | tuple):
        source = _from_list(source, choices)
    is_text = isinstance(source, str)
    if is_text:
        _refuse_unread(source[:SNIFFED])
    is_graph6 = is_text and (
        suffix in graph6.SUFFIXES or (choices.squares is None and graph6.is_graph6(source))
    )
    is_json = is_text and JSON_TABLE.match(source)
    is_drawn = isinstance(source, np.ndarray) or (
        is_text and not (is_graph6 or is_json or is_declared(source))
    )
    if is_drawn and choices.read in (None, "order"):
        return _read_map(source, choices)
    if choices.squares is not None:
        raise InputError("squares: only a map or a picture has marks to choose from")
    if is_drawn:
        return _read_graph(source, choices)
    if is_json:
        return objects.read_json_graph(source, choices.read)
    if isinstance(source, Mapping):
        return objects.from_mapping(source, choices.read)
    _refuse_read(choices, "this board")
    if isinstance(source, Board):
        return Reading(source)
    if is_text or is_integer(source):
        text = files.plain(source) if is_text else str(min(source, 10**29))
        return graph6.read_graph6(text) if is_graph6 else _read_declared(text)
    if hasattr(source, "adjacency"):
        return objects.from_networkx(source)
    raise InputError(
        f"board: {shown(source)} is not a size such as '8x8', a map, a file, an array or a graph"
    )


def _refuse_unread(head: str) -> None:
    for name, sign in UNREAD.items():
        if found := sign.search(head):
            raise InputError(
                f"{files.line_of(head, found.start())}: this is a {name} file, which is not read. "
                "Save the graph as GraphML, or as a list of edges"
            )


def is_declared(text: str) -> bool:
    """Whether the text states a board, as a size, facts or a graph do, and does not draw one."""
    head = files.plain(text[:SNIFFED])
    return bool(SIZE.fullmatch(head.strip())) or any(sign.search(head) for sign in (GRAPHML, *DECLARED))


def _read_declared(text: str) -> Reading:
    if SIZE.fullmatch(text.strip()):
        sides = [int(side) for side in re.findall("[0-9]+", text)]
        return Reading(Board.solid(sides * 2 if len(sides) == 1 else sides))
    if GRAPHML.search(text, 0, SNIFFED):
        from tourmodel.board.readers.graphs.graphml import read_graphml

        return read_graphml(text)
    for sign, read in DECLARED.items():
        if sign.search(text, 0, SNIFFED):
            return read(text)
    raise InputError(f"{shown(text)} is not a size such as 8x8")


def _refuse_read(choices: Choices, subject: str) -> None:
    if choices.read is not None:
        needs = "a map with numbers in it" if choices.read == "order" else "a bare list or matrix"
        raise InputError(f"read: {choices.read!r} is for {needs}, and {subject} can be read in only one way")


def _from_list(items: list[Any] | tuple[Any, ...], choices: Choices) -> Any:
    """Sides, rows of text, rows of cells, or edges."""
    if len(items) > 1 and all(is_integer(side) and 0 <= side < 10**29 for side in items):
        return "x".join(map(str, items))
    if all(isinstance(row, str) for row in items):
        return "".join(f"{row}\n" for row in items)
    if choices.read in ("edges", "arcs"):
        return np.fromiter(items, object)
    try:
        return np.array(items)
    except ValueError:
        raise InputError("board: the rows of the list differ in length") from None


def _read_graph(source: str | np.ndarray, choices: Choices) -> Reading:
    if choices.read == "adjacency":
        return read_adjacency(files.plain(source)) if isinstance(source, str) else from_matrix(source)
    if isinstance(source, str):
        return read_edges(files.plain(source), are_arcs=choices.read == "arcs")
    return objects.from_pairs(source.tolist(), are_arcs=choices.read == "arcs")


def _read_map(source: str | np.ndarray, choices: Choices) -> Reading:
    """Where it could be a graph too, the note or the refusal says so."""
    if isinstance(source, np.ndarray) and source.ndim < 2:
        raise InputError("board: an array needs at least two axes, rows and columns")
    if isinstance(source, np.ndarray) and source.dtype.kind == "U" and source.ndim == 2:
        source = "".join("\t".join(row) + "\n" for row in source.tolist())
    if choices.squares is None and choices.read is None:
        if isinstance(source, str) and (mask := clean_mask(source)) is not None:
            return Reading(board := Board(mask), described(board, "'.'", "'#'"))
        if isinstance(source, np.ndarray) and source.dtype == bool:
            board = Board(np.array(source, order="C"))  # a copy, so that the model does not follow the array
            return Reading(board, described(board))
    grid = None
    try:
        if isinstance(source, str):
            marks = "" if choices.squares in (None, "blank") else str(choices.squares)
            grid = read_grid(files.plain(source), marks=marks, is_hex=choices.is_hex)
        else:
            grid = array_grid(source.view(np.uint8) if source.dtype == bool else source)
        reading = read_marks(grid, choices.squares, is_order=choices.read == "order")
    except MemoryLimitError:
        raise
    except InputError as error:
        raise InputError(". ".join([str(error), *map(str.capitalize, _other_ways(source, grid))])) from None
    return reading.remarking(*_other_ways(source, grid))


def _other_ways(source: str | np.ndarray, grid: MarkGrid | None) -> list[str]:
    ways = []
    if grid is not None and looks_like_adjacency(grid.cells):
        ways.append("if this is a graph's adjacency matrix, add --read adjacency")
    if not isinstance(source, str):
        source = (
            "".join(f"{row}\n" for row in source[:99].tolist()) if source.shape[1:] in ((2,), (3,)) else ""
        )
    if not ways and looks_like_edges(files.plain(source[:SNIFFED])):
        ways.append("if this lists a graph's edges, add --read edges")
    return ways
