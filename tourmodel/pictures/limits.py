"""What is too large to draw."""

from tourmodel.board.board import GraphBoard
from tourmodel.errors import InputError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.pictures.labels import labels_along
from tourmodel.pictures.options import PLAIN, Options

SUFFIXES = (".svg", ".png", ".pdf", ".gif", ".html")
MOST_PLAYED = 2_000_000  # squares and holes in a page
MOST_IN_A_LINE = 4_000_000  # squares, in the style "line"
MOST_NODES, MOST_EDGES = 50_000, 250_000


def check_drawable(model: Model, suffix: str, options: Options = PLAIN) -> None:
    """Raise if no answer to the model could be drawn with this suffix and these options."""
    board, suffix = model.board, suffix.lower()
    if suffix not in SUFFIXES:
        return
    if isinstance(board, GraphBoard) and (board.size > MOST_NODES or len(board.edges) > MOST_EDGES):
        raise UnsupportedError(
            f"cannot draw {board} and {len(board.edges):,} edges: "
            f"the limits are {MOST_NODES:,} nodes and {MOST_EDGES:,} edges"
        )
    if suffix == ".html" and board.mask.size > MOST_PLAYED:
        raise UnsupportedError(
            f"cannot draw {board.dimensions} as .html: the limit is {MOST_PLAYED:,} squares and holes. "
            "A .png or an .svg takes a board of any size"
        )
    if options.style == "line" and board.size > MOST_IN_A_LINE:
        raise UnsupportedError(f"cannot draw {board} as a line: the limit is {MOST_IN_A_LINE:,} squares")
    if options.style == "line" and options.labels is not None:
        raise InputError("labels: the style line is the bare tour; they go with the styles board and grid")
    if options.labels is not None or options.style == "grid":
        labels_along(("",) if options.labels is None else options.labels, board.size)
