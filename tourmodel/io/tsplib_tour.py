"""TSPLIB's `.tour`, which lists a tour's nodes by their numbers from 1."""

import re
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.readers.files import line_of
from tourmodel.errors import InputError, shown
from tourmodel.io.moving import located_cells
from tourmodel.io.placing import MisfitError, ParsedAnswer, fit_cells
from tourmodel.model.model import Model

SECTION = re.compile(r"TOUR_SECTION[ \t:]*", re.IGNORECASE)
END = re.compile(r"(?<!\S)(?:-1|EOF)(?!\S)|\Z", re.IGNORECASE)
MORE = re.compile(r"(?<!\S)(?!(?:-1|EOF)(?!\S))\S+", re.IGNORECASE)
BY_PLACE = "The squares are numbered from 1 in the order of the board, less any holes."
BATCH = 1 << 16


def tour_parts(tour: Tour) -> Iterator[str]:
    """Nodes whose labels run from 1 keep them. Other squares have the numbers that they have in an .hcp."""
    board = tour.model.board
    yield "NAME : tour\n"
    if (numbers := _own_numbers(board)) is None:
        yield f"COMMENT : {BY_PLACE}\n"
        numbers = np.cumsum(board.mask.ravel(), dtype=np.int32)
    if not tour.model.closed:
        yield "COMMENT : The tour is open.\n"
    yield f"TYPE : TOUR\nDIMENSION : {len(tour)}\nTOUR_SECTION\n"
    for at in range(0, len(tour), BATCH):
        part = numbers[tour.cells[at : at + BATCH]].tolist()
        yield "%d\n" * len(part) % tuple(part)
    yield "-1\nEOF\n"


def _own_numbers(board: Board) -> np.ndarray | None:
    """The label of each node, if the labels are 1, 2, 3 and so on in any order."""
    if not isinstance(board, GraphBoard):
        return None
    names = list(map(str, board.labels))
    return np.array(names, int) if set(names) == set(map(str, range(1, len(names) + 1))) else None


def read_tour(text: str, model: Model | None) -> ParsedAnswer:
    if model is None:
        raise InputError("a TSPLIB tour has only the numbers of its nodes. Give its graph or board as MODEL")
    head, body = SECTION.split(text, maxsplit=1)
    nodes, board = _nodes(text, len(text) - len(body)), model.board
    if isinstance(board, GraphBoard) and BY_PLACE not in head and not _are_places(nodes, board):
        return fit_cells(located_cells(nodes, board, "step"), model, "a list of nodes")
    for step, node in enumerate(nodes, 1):
        if not (re.fullmatch("[0-9]{1,10}", node) and 1 <= int(node) <= board.size):
            raise MisfitError(f"step {step}, {shown(node)}, is not a number from 1 to {board.size:,}")
    cells = board.cells[np.array(nodes, int) - 1]
    return fit_cells(cells, model, "a TSPLIB tour, numbered from 1 in the order of the board")


def _are_places(nodes: list[str], graph: GraphBoard) -> bool:
    """Whether they are all the numbers from 1, and cannot be labels."""
    are_all = set(nodes) == set(map(str, range(1, graph.size + 1)))
    return are_all and any(graph.find(node) is None for node in nodes)


def _nodes(text: str, start: int) -> list[str]:
    """Each tour of the section ends with -1, and one more may end the section."""
    end = END.search(text, start)
    assert end
    if more := MORE.search(text, end.end()):
        what = "a second tour begins" if more[0].isdigit() else f"{shown(more[0])} comes after the tour"
        raise InputError(f"{line_of(text, more.start())}: {what}. Give one tour at a time")
    nodes = text[start : end.start()].split()
    size = re.search(r"DIMENSION\s*:\s*([0-9]{1,10})", text[:start], re.IGNORECASE)
    if size and not end[0] and len(nodes) < int(size[1]):
        raise InputError(
            f"the file is cut short: its DIMENSION is {size[1]}, and it lists {len(nodes)} nodes"
        )
    if not nodes:
        raise InputError(f"{line_of(text, start)}: the TOUR_SECTION is empty")
    return nodes
