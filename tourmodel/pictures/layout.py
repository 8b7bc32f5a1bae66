"""What a picture needs to know of a board: where each square is, and how to mark it."""

from abc import ABC, abstractmethod

import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures.scene import Shape, Text

PAGE, TYPE, LARGEST = 960, 15, 60  # pixels: the side of a large board, the size of text, the largest square
ROOMY = 24  # pixels, from which a square holds a number


class Layout(ABC):
    """A board laid out in a space of `width` by `height` squares, from (0, 0) at the top left."""

    model: Model
    width: float
    height: float
    pitch: float  # the pixels that a square takes on a page
    notes: list[str]  # what the reader should know about the layout
    is_dense = False  # whether there are too many squares to draw lines between them

    @property
    def em(self) -> float:
        """The size of ordinary text, in squares."""
        return TYPE / self.pitch

    @property
    def boldness(self) -> float:
        """How many times larger a mark on one square must be drawn, to be seen at this pitch."""
        return max(1, self.em)

    @property
    def is_roomy(self) -> bool:
        return self.pitch >= ROOMY

    @property
    def detail(self) -> float:
        """The pixels that a square takes in a PNG."""
        return max(5, round(2 * self.pitch))

    @abstractmethod
    def centres(self, cells: np.ndarray) -> np.ndarray:
        """A row of (x, y) for each of these cells, which must be shown."""

    def shown(self, cells: np.ndarray) -> np.ndarray:
        """Those of `cells` that are in the picture."""
        return cells

    @abstractmethod
    def segments(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the lines that draw the moves from `a` to `b`, and the move that each is part of."""

    @abstractmethod
    def backdrop(self) -> list[Shape]:
        """The empty board."""

    @abstractmethod
    def labels(self) -> list[Text]:
        """The words that name the squares."""

    @abstractmethod
    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        """These squares filled, but for a margin of `inset`."""

    @abstractmethod
    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        """The ends of lines around these squares, `inset` within their border."""


def pitch_for(extent: float) -> float:
    """The pitch of a board whose longer side is `extent` squares. Middling boards leave a margin."""
    return min(LARGEST, max(0.7 * PAGE / extent, min(0.6 * LARGEST, PAGE / extent)))
