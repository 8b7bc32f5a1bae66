"""A picture as a list of shapes, which the writer of every format draws.

Lengths are in squares: a square's side is 1. x runs to the right and y downward. Colours are "#rrggbb".
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from tourmodel.pictures.paper import UNITS, Paper


class Boxes(NamedTuple):
    corners: np.ndarray  # a row of (left, top, right, bottom) each
    colour: str


class Polygons(NamedTuple):
    points: np.ndarray  # for each polygon, a row of (x, y) for each corner
    colour: str


class Discs(NamedTuple):
    centres: np.ndarray  # a row of (x, y) each
    radius: float
    colour: str


class Lines(NamedTuple):
    ends: np.ndarray  # a row of (x, y, x, y) each; the ends are rounded
    width: float
    colour: str


class Text(NamedTuple):
    x: float
    y: float  # halfway up a digit
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "middle"

    @property
    def baseline(self) -> float:
        return self.y + 0.365 * self.size


class Bitmap(NamedTuple):
    corners: tuple[float, float, float, float]
    image: Image.Image  # RGBA, stretched over the corners without smoothing


Shape = Boxes | Polygons | Discs | Lines | Text | Bitmap


@dataclass(frozen=True)
class Scene:
    """`shapes`, from the bottom up, on paper that spans `corners`.

    A square is `pitch` pixels wide on a page, and `detail` pixels wide where all must be seen. `paper` is
    the real size, if it has one. A bare scene is drawn without a background.
    """

    shapes: list[Shape]
    corners: tuple[float, float, float, float]
    pitch: float
    detail: float
    description: str
    paper: Paper | None = None
    is_bare: bool = False

    @property
    def size(self) -> tuple[float, float]:
        left, top, right, bottom = self.corners
        return right - left, bottom - top

    def in_squares(self, millimetres: float) -> float:
        return millimetres / UNITS["px"] / self.pitch

    def on(self, paper: Paper) -> "Scene":
        """The scene in the middle of a sheet, as large as its margins allow."""
        left, top, right, bottom = self.corners
        square = min((side - 2 * paper.margin) / span for side, span in zip(paper, self.size, strict=True))
        width, height = paper.width / square, paper.height / square
        x, y = (left + right - width) / 2, (top + bottom - height) / 2
        return replace(self, corners=(x, y, x + width, y + height), pitch=square / UNITS["px"], paper=paper)


class Animation(NamedTuple):
    """A tour's scene in layers, from the bottom up. It has `length` steps, counted from 0.

    `lines(start, stop)` and `marks(start, stop)` give what that range of steps adds to their layer.
    """

    background: Scene
    length: int
    lines: Callable[[int, int], list[Shape]]
    overlay: list[Shape]
    marks: Callable[[int, int], list[Shape]]

    def still(self) -> Scene:
        lines, marks = self.lines(0, self.length), self.marks(0, self.length)
        return replace(self.background, shapes=[*self.background.shapes, *lines, *self.overlay, *marks])


def squares(centres: np.ndarray, radius: float, colour: str) -> Boxes:
    return Boxes(np.hstack([centres - radius, centres + radius]), colour)


def crosses(centres: np.ndarray, radius: float, colour: str) -> Lines:
    arms = np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]]) * radius
    return Lines((np.tile(centres, 2)[:, None] + arms).reshape(-1, 4), 0.36 * radius, colour)


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """The ends of a rectangle's four sides."""
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
    return np.hstack([corners, np.roll(corners, -1, axis=0)])


def circles(centres: np.ndarray, radius: float) -> np.ndarray:
    """The ends of the lines that make a circle about each centre."""
    angles = np.linspace(0, 2 * np.pi, 33)
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius
    return (np.tile(centres, 2)[:, None] + np.hstack([ring[:-1], ring[1:]])).reshape(-1, 4)


def polylines(ends: np.ndarray) -> Iterator[list[list[int]]]:
    """The points of each run of lines in which one begins where the last ended."""
    lifts = np.flatnonzero((ends[1:, :2] != ends[:-1, 2:]).any(axis=1)) + 1
    for start, stop in itertools.pairwise([0, *lifts.tolist(), len(ends)] if len(ends) else []):
        yield [ends[start, :2].tolist(), *ends[start:stop, 2:].tolist()]


def arched(ends: np.ndarray, pieces: int) -> np.ndarray:
    """Each line as a shallow arch of `pieces` lines, which bows to its left."""
    along = np.linspace(0, 1, pieces + 1)[:, None]
    spans = (ends[:, 2:] - ends[:, :2])[:, None]
    aside = spans[..., ::-1] * [1, -1] / np.linalg.norm(spans, axis=-1, keepdims=True)
    points = ends[:, None, :2] + along * spans + 2 * along * (1 - along) * aside
    return np.concatenate([points[:, :-1], points[:, 1:]], axis=-1).reshape(-1, 4)


def dashed(ends: np.ndarray, period: float, share: float) -> np.ndarray:
    """Lines cut into dashes about `period` apart, which cover `share` of each."""
    if share >= 1:
        return ends
    spans = ends[:, 2:] - ends[:, :2]
    counts = np.ceil(np.hypot(*spans.T) / period).clip(1).astype(int)
    line = np.repeat(np.arange(len(ends)), counts)
    middles = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line] + 0.5)[:, None]
    strides = (spans / counts[:, None])[line]
    return np.hstack([ends[line, :2] + strides * (middles + side * share / 2) for side in (-1, 1)])
