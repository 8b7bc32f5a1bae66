"""Put an answer on another model: squares keep their coordinates, and nodes their labels."""

from dataclasses import replace
from typing import Any

import numpy as np

from tourmodel.answer.answer import Answer
from tourmodel.answer.proof import Group
from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard
from tourmodel.errors import InputError, shown
from tourmodel.io.placing import MisfitError, cells_at
from tourmodel.model.model import Model


def moved(answer: Answer, model: Model) -> Answer:
    if model is answer.model:
        return answer
    old, new, tour, reason = answer.model.board, model.board, answer.tour, answer.reason

    def groups(given: tuple[Group, ...]) -> tuple[Group, ...]:
        return tuple(Group(group.weight, moved_cells(group.cells, old, new, "square")) for group in given)

    if reason and (proof := reason.proof):
        proof = replace(proof, weights=groups(proof.weights), regions=groups(proof.regions))
        reason = replace(reason, proof=proof)
    if reason and (certificate := reason.certificate):
        regions = tuple(moved_cells(cells, old, new, "square") for cells in certificate.regions)
        reason = replace(reason, certificate=replace(certificate, regions=regions))
    tour = None if tour is None else Tour(model, moved_cells(tour.cells, old, new, "step"))
    bound = answer.bound if score_alike(answer.model, model) else None
    return replace(answer, model=model, tour=tour, reason=reason, bound=bound)


def score_alike(one: Model, other: Model) -> bool:
    """Whether a tour has the same value in both, so that an answer's claims carry over."""
    if (one.objective, one.closed) != (other.objective, other.closed):
        return False
    return "expression" not in one.demands or _names(one) == _names(other)


def _names(model: Model) -> tuple[Any, ...]:
    """What the names in an expression stand for."""
    maps = {name: marks.by_cell for name, marks in model.maps.items()}
    return model.board.shape, model.board.size, model.piece, model.forbidden_moves, model.define, maps


def moved_cells(cells: np.ndarray, old: Board, new: Board, noun: str) -> np.ndarray:
    """`noun` is what a message calls a place in the list."""
    if isinstance(old, GraphBoard) and isinstance(new, GraphBoard) and _have_the_same_labels(old, new):
        return cells
    if isinstance(old, GraphBoard) or isinstance(new, GraphBoard):
        return located_cells(old.squares(cells), new, noun)
    if old.shape == new.shape:
        return cells
    if len(old.shape) != len(new.shape):
        raise MisfitError(f"the squares have {len(old.shape)} coordinates, but the board is {new}")
    points = old.points(cells)
    return cells_at(points, new, lambda at: f"{noun} {at + 1}, {points[at].tolist()},")


def located_cells(squares: Any, board: Board, noun: str) -> np.ndarray:
    """The cells of squares as Python has them. JSON has a list where a label was a tuple."""
    cells = []
    for place, square in enumerate(squares, 1):
        try:
            cells.append(
                board.locate(tuple(square) if isinstance(square, list) and len(square) > 1 else square)
            )
        except (InputError, TypeError):
            where = (
                "a node of the graph" if isinstance(board, GraphBoard) else f"on the {board.dimensions} board"
            )
            raise MisfitError(f"{noun} {place}, {shown(square)}, is not {where}") from None
    return np.array(cells, np.int32)


def _have_the_same_labels(old: GraphBoard, new: GraphBoard) -> bool:
    """In the same order, as they are or as JSON holds them. Two labels may be written alike."""
    if old.labels is new.labels or len(old.labels) != len(new.labels):
        return old.labels is new.labels
    return list(old.labels) in (list(new.labels), new.stored_labels())
