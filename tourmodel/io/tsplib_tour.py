"""Write TSPLIB's `.tour`, which lists a tour's nodes by their numbers from 1."""

from collections.abc import Iterator

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard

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
