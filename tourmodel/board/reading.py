"""What a reader of boards returns."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from tourmodel.board.board import Board
from tourmodel.runtime.words import plural


class Weights(NamedTuple):
    """The edges that have a weight, each once. Unless the graph is directed, the lower cell comes first."""

    ends: np.ndarray  # a row of two cells for each
    values: np.ndarray  # floats
    lines: np.ndarray | None = None  # where a list of edges has each
    fault: str = ""  # why they cannot be taken for costs, unless the model has costs of its own


@dataclass(frozen=True)
class Reading:
    """A board, with what its map says beyond the squares, in cells."""

    board: Board
    note: str = ""  # what was read, for the user: "8x8, 36 squares ('.'), 28 holes ('#')"
    title: str | None = None
    start: int | None = None
    end: int | None = None
    clues: dict[int, int] = field(default_factory=dict)
    order: tuple[int, ...] = ()
    require: np.ndarray | None = None  # a row of two cells for each move that the tour must make
    one_way: np.ndarray | None = None  # a row for each move that may be made only from its first cell
    weights: Weights | None = None
    is_directed: bool = False  # whether each weight holds only from its first cell to its second

    def remarking(self, *remarks: str) -> "Reading":
        return replace(self, note="; ".join([self.note, *remarks]))


def described(board: Board, squares: str = "", holes: str = "") -> str:
    """Such as "8x8, 36 squares ('.'), 28 holes ('#')"."""
    kinds = [(board.size, "square", squares), (board.mask.size - board.size, "hole", holes)]
    parts = [board.dimensions]
    for count, noun, marks in kinds:
        if count:
            parts.append(f"{plural(count, noun)} ({marks})" if marks else plural(count, noun))
    return ", ".join(parts)
