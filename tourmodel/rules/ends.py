"""The rules `start` and `end`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Naming, Rule, Setting


@dataclass(frozen=True)
class GivenEnd(Rule):
    is_basic = True
    step: ClassVar[int]  # 1 for the first square, and 0 for the last
    cell: int

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        board, drawn = geometry.board, getattr(reading, cls.key)
        if value is None and drawn is None:
            return None
        return cls(board.cell(board.square(drawn) if value is None else value))

    def value(self, square: Naming) -> Any:
        return square(self.cell)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        if (cell := route.end_cells[1 - self.step]) != self.cell:
            yield f"the tour {self.key}s on {route.board.name(cell)}, not on {route.board.name(self.cell)}"

    def words(self, board: Board) -> str:
        return f"its {self.key} on {board.name(self.cell)}"

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return to[self.cell] == self.cell

    @property
    def needs(self) -> Collection[int]:
        return (self.cell,)

    @property
    def steps(self) -> Mapping[int, Sequence[int]]:
        return {self.cell: (self.step,)}


class Start(GivenEnd):
    """The first square."""

    key, step = "start", 1


class End(GivenEnd):
    """The last square. A closed tour returns from it to its start."""

    key, step = "end", 0

    def check(self, setting: Setting) -> None:
        if not isinstance(first := setting.rules.get("start"), Start):
            return
        geometry = setting.geometry
        start, end = map(geometry.board.name, (first.cell, self.cell))
        if first.cell == self.cell and (setting.closed or geometry.board.size > 1):
            advice = "for a tour that returns there, give only the start of a closed tour"
            raise InputError(f"{end} is the start too; {advice}")
        if setting.closed and not geometry.is_move(first.cell, self.cell):
            raise InputError(
                f"a closed tour returns from {end} to {start}, which is not {geometry.a_move}; "
                "if it need not return, use --open (closed = false)"
            )
