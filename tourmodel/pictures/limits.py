"""What is too large to draw."""

from tourmodel.board.board import GraphBoard
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model

MOST_PLAYED = 2_000_000  # squares and holes in a page
MOST_NODES, MOST_EDGES = 50_000, 250_000


def check_drawable(model: Model, suffix: str) -> None:
    """Raise if the model's answer would be too large for a picture with this suffix."""
    board, suffix = model.board, suffix.lower()
    if suffix not in (".svg", ".png", ".html"):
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
