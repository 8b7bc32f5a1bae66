"""Tell which form a text or a value has, and hand it to that form's reader."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.readers import files
from tourmodel.board.readers.choices import Choices
from tourmodel.board.readers.facts import ASP, read_facts
from tourmodel.board.readers.files import JSON_TABLE, SNIFFED
from tourmodel.board.readers.graphs import graph6, objects
from tourmodel.board.readers.graphs.adjacency import from_matrix, looks_like_adjacency
from tourmodel.board.readers.graphs.dimacs import DIMACS, read_dimacs
from tourmodel.board.readers.graphs.edge_list import looks_like_edges, read_edges
from tourmodel.board.readers.graphs.matrix_text import read_adjacency
from tourmodel.board.readers.graphs.tsplib import TSPLIB, read_tsplib
from tourmodel.board.readers.grid.cells import MarkGrid, array_grid, read_grid
from tourmodel.board.readers.maps import clean_mask, read_marks
from tourmodel.board.readers.size import SIZE, read_size
from tourmodel.board.reading import Reading, described
from tourmodel.errors import InputError, MemoryLimitError, shown

GRAPHML = re.compile(r"\A\s*<.*?(?<=<)graphml\b", re.DOTALL)
UNREAD = {
    "Graphviz": re.compile(
        r'(?im)(?:^|\*/)[ \t]*+(?:strict\s+)?(?:di)?graph\b\s*+(?:\w++|"[^"\n]*+")?\s*+\{'
    ),
    "GML": re.compile(r"(?m)^[ \t]*+graph\s*+\[\s*+[a-z]+\s"),
    "Pajek": re.compile(r"(?im)^\*vertices\s+\d"),
    "GEXF": re.compile(r"<gexf\b"),
    "Matrix Market": re.compile(r"\A%%MatrixMarket"),
}
DECLARED = {TSPLIB: read_tsplib, DIMACS: read_dimacs, ASP: read_facts}


def read_form(source: Any, choices: Choices, suffix: str) -> Reading:
    if isinstance(source, list | tuple):
        source = _from_list(source, choices)
    if isinstance(source, str):
        return _read_text(source, choices, suffix)
    if isinstance(source, np.ndarray):
        return _read_table(source, choices)
    if isinstance(source, Mapping):
        choices.refuse_squares()
        return objects.from_mapping(source, choices.read)
    if is_integer(source):
        choices.refuse_any()
        return _read_declared(str(min(source, 10**29)))
    if hasattr(source, "adjacency"):
        choices.refuse_any()
        return objects.from_networkx(source)
    raise InputError(
        f"board: {shown(source)} is not a size such as '8x8', a map, a file, an array or a graph"
    )


def _read_text(text: str, choices: Choices, suffix: str) -> Reading:
    _refuse_unread(text[:SNIFFED])
    if suffix in graph6.SUFFIXES or (choices.squares is None and graph6.is_graph6(text)):
        choices.refuse_any()
        return graph6.read_graph6(files.plain(text))
    if JSON_TABLE.match(text):
        choices.refuse_squares()
        return objects.read_json_graph(text, choices.read)
    if is_declared(text):
        choices.refuse_any()
        return _read_declared(files.plain(text))
    return _read_table(text, choices)


def _read_table(source: str | np.ndarray, choices: Choices) -> Reading:
    """Rows and columns are a map, unless `read` says that they are a graph."""
    if choices.read in (None, "order"):
        return _read_map(source, choices)
    choices.refuse_squares()
    return _read_graph(source, choices)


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
        return read_size(text)
    if GRAPHML.search(text, 0, SNIFFED):
        from tourmodel.board.readers.graphs.graphml import read_graphml

        return read_graphml(text)
    for sign, read in DECLARED.items():
        if sign.search(text, 0, SNIFFED):
            return read(text)
    raise InputError(f"{shown(text)} is not a size such as 8x8")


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
        rows = source[:99].tolist() if source.shape[1:] in ((2,), (3,)) else []
        source = "".join(f"{row}\n" for row in rows)
    if not ways and looks_like_edges(files.plain(source[:SNIFFED])):
        ways.append("if this lists a graph's edges, add --read edges")
    return ways
