"""The result of `starts`."""

import json
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tourmodel.answer.summary import noun
from tourmodel.board.board import Square
from tourmodel.model.model import Model
from tourmodel.runtime.display import Displayed
from tourmodel.runtime.words import plural

START, NO_START, UNDECIDED, HOLE = "S.?#"


class Starts(Displayed):
    """An open tour of `model` starts on each of `starts`, and on no other square, unless it is `undecided`.

    `complete` says that none is undecided, and otherwise `note` says why the work stopped.
    """

    def __init__(self, model: Model, start_cells: np.ndarray, undecided_cells: np.ndarray, note: str) -> None:
        self.model, self.start_cells, self.undecided_cells = model, start_cells, undecided_cells
        self.complete, self.note = not len(undecided_cells), note

    @cached_property
    def starts(self) -> tuple[Square, ...]:
        return tuple(self.model.board.squares(self.start_cells))

    @cached_property
    def undecided(self) -> tuple[Square, ...]:
        return tuple(self.model.board.squares(self.undecided_cells))

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in ("starts", "complete", "undecided", "note"))
        return f"Starts({', '.join(fields)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Starts) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.starts)

    @property
    def grid(self) -> np.ndarray:
        """The map, shaped like the board: "S" is a start, "." is not, "?" is undecided and "#" is a hole."""
        marks = np.where(self.model.board.mask, NO_START, HOLE)
        marks.flat[self.start_cells], marks.flat[self.undecided_cells] = START, UNDECIDED
        return marks

    @property
    def text(self) -> str:
        return " ".join(self.sentences(beside_map=False))

    def sentences(self, beside_map: bool) -> Iterator[str]:
        board, found = self.model.board, len(self.start_cells)
        total = plural(board.size, noun(self.model))
        mark, doubt = (f" ({START})", f" ({UNDECIDED})") if beside_map else ("", "")
        tour = f"open tour of {self.model}"
        if self.model.end_cell is not None:
            tour += f" that ends on {board.name(self.model.end_cell)}"
        if not self.complete:
            yield f"An {tour} can start on at least {found:,} of its {total}{mark}."
            yield f"Undecided{doubt}: {len(self.undecided_cells):,} more, as {self.note}."
        elif found:
            yield f"An {tour} can start on {found:,} of its {total}{mark}."
        else:
            yield f"There is no {tour}, from any start."

    def to_json(self) -> str:
        points = self.model.board.points
        fields = {"starts": points(self.start_cells).tolist(), "complete": self.complete}
        if not self.complete:
            fields |= {"undecided": points(self.undecided_cells).tolist(), "note": self.note}
        return json.dumps(fields)
