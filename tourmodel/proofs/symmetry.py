"""The two ways in which a tour of every square can be symmetric, and what rules each out.

A symmetry either shifts a closed tour along itself, or reverses a tour about its pivots: two if it is
closed, and one if it is open. A pivot is a square or a move that is its own image.
"""

from functools import cached_property

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.model.model import Model
from tourmodel.problem.components import find_parts
from tourmodel.rules.symmetry import Symmetry
from tourmodel.runtime.words import plural


class SymmetryCases:
    """`period` is how often the symmetry must be applied to put every square back."""

    def __init__(self, model: Model) -> None:
        self.model, self.board, self.rule = model, model.board, Symmetry(model.symmetry)
        self.period = 4 if model.symmetry == "quarter-turn" else 2

    def image(self, cells: np.ndarray, times: int = 1) -> np.ndarray:
        for _ in range(times % self.period):
            cells = self.rule.image(cells, self.board)
        return cells

    @property
    def apply(self) -> bool:
        """A tour that leaves squares out, or whose squares all stay put, is not so simple."""
        return self.model.covers_all and len(self.fixed_cells) < self.board.size

    @cached_property
    def fixed_cells(self) -> np.ndarray:
        cells = self._near_the_middle
        return cells[self.image(cells) == cells]

    @cached_property
    def fixed_moves(self) -> np.ndarray:
        """The moves between a square and its image, a row of two cells each."""
        cells = self._near_the_middle
        pairs = np.column_stack([cells, self.image(cells)])
        pairs = pairs[(pairs[:, 0] < pairs[:, 1]) & self.model.geometry.joins(*pairs.T)]
        return pairs[[(a, b) not in self.model.forbidden_moves for a, b in pairs.tolist()]]

    @cached_property
    def _near_the_middle(self) -> np.ndarray:
        """The squares in those columns that are within a leap of their mirror image."""
        (rows, columns), reach = self.board.shape, max(map(max, self.model.piece.leaps))
        gaps = abs(2 * np.arange(columns) - columns + 1)
        near = np.flatnonzero((gaps <= reach) | (self.model.wrap != "none") & (gaps >= columns - reach))
        near = near if 2 * reach < columns else np.arange(columns)
        cells = (np.arange(rows)[:, None] * columns + near).ravel()
        return cells[self.board.holds(cells)]

    @cached_property
    def against_shift(self) -> str:
        model, board = self.model, self.board
        if not model.closed:
            return "an open tour has ends"
        if len(self.fixed_cells):
            return f"{board.name(self.fixed_cells[0])} stays put"
        steps = board.size // self.period
        cells, changes = self._colour_changes()
        if len(wrong := cells[changes != steps % 2]):
            lands, image = ("the other", "the same") if steps % 2 else ("the same", "the other")
            moves = f"{plural(steps, 'move')} from {board.name(wrong[0])}"
            return f"{moves} end on {lands} colour, but its image has {image}"
        return ""

    def _colour_changes(self) -> tuple[np.ndarray, np.ndarray]:
        """Some squares, and whether each has another colour than its image. None without two colours."""
        model, board = self.model, self.board
        if model.is_flat and all(sum(leap) % 2 for leap in model.piece.leaps):  # then one speaks for all
            cells = np.array([0 if board.is_solid else board.mask.argmax()])
            return cells, (board.points(cells) + board.points(self.image(cells))).sum(axis=1) % 2
        parts = find_parts(model.moves)
        cells = board.cells if len(parts.odd) == 1 and not parts.odd[0] else board.cells[:0]
        return cells, parts.side[: len(cells)] != parts.side[np.searchsorted(cells, self.image(cells))]

    @cached_property
    def against_reverse(self) -> str:
        model, name = self.model, self.board.name
        if self.period == 4:
            return "two reversals would put every square back, and two quarter-turns do not"
        needed, squares, moves = 1 + model.closed, len(self.fixed_cells), len(self.fixed_moves)
        if squares > needed:
            return f"that leaves at most {plural(needed, 'square')} in place, and {squares:,} stay put"
        if squares + moves < needed:
            pivots = (
                "two squares or moves that are their" if model.closed else "a square or a move that is its"
            )
            found = "only one" if squares + moves else "none"
            return f"that takes {pivots} own image, and the board has {found}"
        ends = np.array(model.given_ends, np.int64)
        if not model.closed and len(ends) == 2 and self.image(ends)[0] != ends[1]:
            return f"that swaps its ends, and {name(ends[1])} is not the image of {name(ends[0])}"
        return ""

    def objection(self) -> Reason | None:
        """The "no", if both ways are ruled out."""
        if not (self.apply and self.against_shift and self.against_reverse):
            return None
        text = (
            f"An exhaustive search of the ways to have {self.model.symmetry} symmetry found none. "
            f"It cannot shift the tour along itself: {self.against_shift}. "
            f"Nor can it reverse the tour: {self.against_reverse}."
        )
        return Reason("search", text, clash=(self.rule,))
