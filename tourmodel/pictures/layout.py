"""What a picture needs to know of a board: where each square is, and how to mark it."""

import copy
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures.scene import Shape, Text

TYPE, LARGEST = 15, 60  # pixels: the size of text, and the largest square
ROOMY = 24  # pixels, from which a square holds a number
OVERHANG = 0.2  # how far a move that leaves its panel is drawn past the edge


class Viewport(NamedTuple):
    """What a board is laid out for."""

    width: int  # in pixels, as is the height
    height: int
    most_places: int = 500_000  # squares and holes, up to which moves are drawn as lines
    map_side: int = 2400  # the most pixels across a colour map
    is_bare: bool = False  # whether only the line is drawn, so that a strip stays whole

    @property
    def is_narrow(self) -> bool:
        return 2 * self.width < self.height

    def pitch_for(self, width: float, height: float) -> float:
        """The pitch of a board of this size in squares. Middling boards leave a margin."""
        filling = min(self.width / width, self.height / height)
        return min(LARGEST, max(0.7 * filling, min(0.6 * LARGEST, filling)))


DESK, PHONE = Viewport(960, 960), Viewport(310, 1200, map_side=960)


class Layout(ABC):
    """A board laid out in a space of `width` by `height` squares, from (0, 0) at the top left."""

    model: Model
    width: float
    height: float
    pitch: float  # the pixels that a square takes on a page
    notes: list[str]  # what the reader should know about the layout
    is_dense = False  # whether there are too many squares to draw lines between them
    room = 0.76  # the side of what may be written on an empty square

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
    def is_legible(self) -> bool:
        """Whether a word that fills a square can be read."""
        return self.pitch >= ROOMY / 2

    @property
    def disc(self) -> float:
        """The radius of the disc that holds a step's number."""
        return float(np.interp(self.pitch, [ROOMY, LARGEST], [0.34, 0.19]))

    @property
    def detail(self) -> float:
        """The pixels that a square takes in a PNG."""
        return max(5, round(2 * self.pitch))

    def close_up(self) -> Self:
        """The same places, for marks that will be seen under a zoom."""
        near = copy.copy(self)
        near.pitch, near.is_dense = max(self.pitch, 0.7 * LARGEST), False
        return near

    @abstractmethod
    def centres(self, cells: np.ndarray) -> np.ndarray:
        """A row of (x, y) for each of these cells, which must be shown."""

    def shown(self, cells: np.ndarray) -> np.ndarray:
        """Those of `cells` that are in the picture."""
        return cells

    @abstractmethod
    def segments(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the lines that draw the moves from `a` to `b`, and the move that each is part of."""

    def changes_layer(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Which of the moves from `a` to `b` go to another layer of a box."""
        return np.zeros(len(a), bool)

    @abstractmethod
    def backdrop(self, ruled: bool = False) -> list[Shape]:
        """The empty board. If `ruled`, its squares are white, to be written on."""

    @abstractmethod
    def labels(self) -> list[Text]:
        """The words that name the squares."""

    @abstractmethod
    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        """These squares filled, but for a margin of `inset`."""

    @abstractmethod
    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        """The ends of lines around these squares, `inset` within their border."""
