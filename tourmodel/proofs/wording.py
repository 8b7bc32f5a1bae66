"""Put the squares of a proof into words."""

import numpy as np

from tourmodel.answer.check_proof import totals
from tourmodel.answer.proof import Proof
from tourmodel.answer.summary import noun
from tourmodel.board.board import CHESS_COLUMNS, column_name
from tourmodel.model.model import Model
from tourmodel.runtime.words import listed, plural

NAMED = 6  # squares that are worth naming one by one
SAMPLED = 100_000  # squares that are worth examining for a description


def shade(model: Model, cells: np.ndarray) -> str:
    """The word dark or light, if all the cells are so on a chessboard, where a1 is dark."""
    if len(model.board.shape) != 2 or not len(cells):
        return ""
    points = model.board.points(cells[:: 1 + len(cells) // SAMPLED])
    colours = model.geometry.tiling.colours(points, model.board.shape)
    return model.geometry.tiling.shades[colours[0]] if (colours == colours[0]).all() else ""


def described(model: Model, cells: np.ndarray) -> str:
    """Such as "a1 and c2", or "the 20 dark squares in rows 1 and 4"."""
    if len(cells) <= NAMED:
        return model.board.names(cells)
    kind = f"{shade(model, cells)} {noun(model)}".lstrip()
    if len(cells) == model.board.size:
        return f"all {plural(len(cells), kind)}"
    return f"the {plural(len(cells), kind)} {_place(model, cells)}"


def _place(model: Model, cells: np.ndarray) -> str:
    board = model.board
    if len(board.shape) != 2:
        return f"that include {board.names(cells[:3])}"
    rows, columns = (np.flatnonzero(np.bincount(axis)) for axis in np.divmod(cells, board.shape[1]))
    chess = board.shape[1] <= CHESS_COLUMNS
    if len(rows) <= 2 and len(columns) > 2:
        ranks = board.shape[0] - rows[::-1] if chess else rows
        return f"in row{'s' * (len(rows) > 1)} {listed(list(map(str, ranks)))}"
    if len(columns) <= 2:
        files = [column_name(column) if chess else str(column) for column in columns.tolist()]
        return f"in column{'s' * (len(columns) > 1)} {listed(files)}"
    if rows[-1] - rows[0] + 1 == board.shape[0] and columns[-1] - columns[0] + 1 == board.shape[1]:
        return f"that include {board.names(cells[:3])}"
    low, high = (rows[-1], rows[0]) if chess else (rows[0], rows[-1])
    corners = low * board.shape[1] + columns[0], high * board.shape[1] + columns[-1]
    return f"between {board.name(corners[0])} and {board.name(corners[1])}"


def sentence(text: str) -> str:
    """Capitalise a description, but never a square's name."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "all ")) else text


def signed(proof: Proof) -> tuple[np.ndarray, np.ndarray] | None:
    """The cells of weight 1 and those of weight -1, if no cell has any other weight."""
    groups = {group.weight: group.cells for group in proof.weights}
    if groups.keys() - {1, -1}:
        return None
    return groups.get(1, np.empty(0, int)), groups.get(-1, np.empty(0, int))


def by_weights(model: Model, proof: Proof) -> str:
    """The argument that fits every proof."""
    needed, supplied = totals(model, proof)
    if len(proof.weights) <= 3:
        scores = [f"{group.weight:+} at {described(model, group.cells)}" for group in proof.weights]
    else:
        cells = np.sort(np.concatenate([group.cells for group in proof.weights]))
        scores = [
            f"from {proof.weights[-1].weight:+} to {proof.weights[0].weight:+} at {described(model, cells)}"
        ]
    if len(proof.regions) <= 2:
        scores += [f"{r.weight:+} for entering or leaving {described(model, r.cells)}" for r in proof.regions]
    else:
        scores += [f"a bonus for crossing the border of each of {len(proof.regions)} regions"]
    if proof.ends:
        scores += [f"{proof.ends:+} for each step off the board, at the tour's two ends"]
    return (
        f"Let a move score {'; '.join(scores)}. Any tour would score at least {needed:,}, "
        f"but all the moves that it could use add up to at most {supplied:,}."
    )
