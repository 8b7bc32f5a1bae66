"""The rule `symmetry`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.tiling import SQUARES
from tourmodel.board.values import read_choice
from tourmodel.errors import InputError
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Naming, Rule, Setting

SYMMETRIES = ("half-turn", "quarter-turn", "mirror")


@dataclass(frozen=True)
class Symmetry(Rule):
    """The set of moves is its own image."""

    key = "symmetry"
    is_numbered, is_reversible = False, True
    kind: str

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        return None if value is None else cls(read_choice(value, SYMMETRIES))

    def check(self, setting: Setting) -> None:
        board = setting.geometry.board
        if len(board.shape) != 2:
            raise InputError("it needs a board of rows and columns")
        if setting.geometry.tiling is not SQUARES:
            raise InputError("it needs a board of squares")
        if self.kind == "quarter-turn" and board.shape[0] != board.shape[1]:
            raise InputError(f"a quarter-turn needs a square board, not {board.dimensions}")
        if setting.covers_all and not board.is_solid:
            for cell in board.cells[~board.holds(self.image(board.cells, board))][:1]:
                raise InputError(f"the board lacks it: the {self.kind} image of {board.name(cell)} is a hole")

    def image(self, cells: np.ndarray, board: Board) -> np.ndarray:
        """Where the symmetry takes each cell."""
        rows, columns = board.shape
        row, column = np.divmod(cells, columns)
        if self.kind == "quarter-turn":
            return column * columns + (rows - 1 - row)
        return (rows - 1 - row if self.kind == "half-turn" else row) * columns + (columns - 1 - column)

    def value(self, square: Naming) -> Any:
        return self.kind

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        line, name = route.line, route.board.name
        twin = self.image(line, route.board)
        for at in np.flatnonzero(~route.makes(twin[:-1], twin[1:])):
            move, other = (f"{name(cells[at])} to {name(cells[at + 1])}" for cells in (line, twin))
            yield f"the tour makes {move} but not its {self.kind} image, {other}"

    def words(self, board: Board) -> str:
        return f"{self.kind} symmetry"

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        """The motion must take the symmetry to itself, or to its inverse."""
        twin = self.image(np.arange(len(to)), board)
        return np.array_equal(twin[to], to[twin]) or np.array_equal(twin[to[twin]], to)
