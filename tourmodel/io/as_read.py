"""A small board as it was read, so that a "no" can be seen to answer the right question."""

import textwrap

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.reading import Reading
from tourmodel.io.step_grid import mark_parts
from tourmodel.model.model import Model

MOST_SIDE, MOST_CELLS, MOST_EDGES = 40, 1000, 100


def board_as_read(model: Model) -> str:
    """Lines with its squares, ends and numbers, or its edges. Nothing for a mere size, or a large board."""
    reading, board = model.reading, model.reading.board
    if isinstance(board, GraphBoard):
        return _edges(reading, board) if max(len(board.edges), board.size) <= MOST_EDGES else ""
    if (
        not reading.note.startswith(board.dimensions)
        or max(board.shape) > MOST_SIDE
        or board.mask.size > MOST_CELLS
    ):
        return ""
    marks = np.where(board.mask, ".", "#").astype(object)
    numbers = reading.clues | {cell: place for place, cell in enumerate(reading.order, 1)}
    for cell, mark in ({reading.start: "S", reading.end: "E"} | numbers).items():
        if cell is not None:
            marks.flat[cell] = mark
    holes = "" if board.is_solid else ", with # for a hole"
    return "".join(
        [f"The board as it was read{holes}:\n", *mark_parts(marks.astype(str), model.tiling == "hex")]
    )


def _edges(reading: Reading, board: GraphBoard) -> str:
    arcs = {} if reading.one_way is None else {tuple(sorted(arc)): arc for arc in reading.one_way.tolist()}
    fixed = [] if reading.require is None else reading.require.tolist()
    edges = []
    for a, b in board.edges.tolist():
        link = "->" if (a, b) in arcs else "-"
        edge = link.join(map(board.name, arcs.get((a, b), (a, b))))
        edges.append(f"{edge}\0(fixed)" if [a, b] in fixed else edge)  # \0 is a space that does not break
    lone = np.setdiff1d(board.cells, board.edges)
    text = f"The graph as it was read: {', '.join(edges) or 'no edges'}."
    if len(lone):
        text += f" No edge meets {board.names(lone)}."
    return textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False).replace("\0", " ") + "\n"
