"""What a reader of boards returns."""

from dataclasses import dataclass, field

from tourmodel.board.board import Board


@dataclass(frozen=True)
class Reading:
    """A board, with what its map says beyond the squares, in cells."""

    board: Board
    note: str = ""  # what was read, for the user: "8x8, 36 squares ('.'), 28 holes ('#')"
    title: str | None = None
    start: int | None = None
    end: int | None = None
    clues: dict[int, int] = field(default_factory=dict)
