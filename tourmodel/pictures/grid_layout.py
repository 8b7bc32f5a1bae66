"""The layout of a board of squares."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from PIL import Image

from tourmodel.board.geometry import TWISTED
from tourmodel.model.model import Model
from tourmodel.pictures import palette
from tourmodel.pictures.axes import axis_labels
from tourmodel.pictures.layout import DESK, OVERHANG, Layout, Viewport
from tourmodel.pictures.panels import Panels, Window
from tourmodel.pictures.scene import Bitmap, Boxes, Lines, Shape, Text, squares

CHEQUERED = 9  # the pitch from which squares are light and dark
BATCH = 1 << 18
JOINS = {
    "cylinder": "The left edge joins the right.",
    "mobius": "The left edge joins the right, upside down.",
    "torus": "Each edge joins the opposite one.",
    "klein": "The top edge joins the bottom; the left joins the right, upside down.",
}


class GridLayout(Layout):
    """The board, or the `window` on it, as panels. A place on the sheet is a square, a hole or a gap."""

    has_hexagons = False

    def __init__(self, model: Model, window: Window | None = None, viewport: Viewport = DESK) -> None:
        self.model, self.board, self.viewport = model, model.board, viewport
        self.panels = panels = Panels(
            self.board.shape, window or tuple(map(range, self.board.shape)), viewport, self.has_hexagons
        )
        self.height, self.width = panels.extent
        self.pitch = panels.pitch
        self.is_dense = self.width * self.height > viewport.most_places
        self.stride = math.ceil(max(panels.extent) / viewport.map_side)  # places to a pixel of a colour map
        self.notes = [JOINS[model.wrap]] if model.wrap in JOINS else []
        if panels.bands > 1:
            self.notes.append(f"The board is cut into lengths of {panels.size[panels.along]:,}.")
        if self.is_dense and self.stride > 1:
            self.notes.append(f"A pixel shows one square of every {self.stride}x{self.stride}.")

    @property
    def detail(self) -> float:
        if self.is_dense:
            return max(1 / self.stride, self.viewport.map_side // max(self.panels.extent))
        return super().detail

    @cached_property
    def places(self) -> np.ndarray:
        """The cell at each place of the sheet, or -1 where there is no square."""
        return self._squares_at(*map(np.arange, self.panels.extent))

    @cached_property
    def dark(self) -> np.ndarray:
        """The places of the dark squares."""
        return (self.places >= 0) & (tones_of(self.model, self.places.clip(0)) == 0)

    def chequer(self) -> np.ndarray:
        """The empty board, as a pixel of RGBA for each place."""
        shades = self.model.geometry.tiling.shades
        colours = np.array([palette.rgba(palette.TILES.get(name, palette.PLAIN)) for name in shades])
        return colours[tones_of(self.model, self.places.clip(0))] * (self.places >= 0)[..., None]

    def centres(self, cells: np.ndarray) -> np.ndarray:
        return self.middles(self._places_of(cells))

    def middles(self, places: np.ndarray) -> np.ndarray:
        """From a row and a column of the sheet each, to (x, y)."""
        return places[:, ::-1] + 0.5

    def _places_of(self, cells: np.ndarray) -> np.ndarray:
        panel, inner = self.panels.locate(self.board.points(cells))
        return self.panels.corners(panel) + inner

    def shown(self, cells: np.ndarray) -> np.ndarray:
        return cells[self.panels.holds(self.board.points(cells))]

    def segments(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A move that wraps, or leaves its band or the window, is a stub at each end that is shown."""
        panels, here, there = self.panels, self.board.points(a), self.board.points(b)
        leaving, arriving = self._leaps(here, there)
        from_shown, to_shown = panels.holds(here), panels.holds(there)
        band, next_band = (panels.locate(points)[0] // panels.layers for points in (here, there))
        whole = from_shown & to_shown & (band == next_band) & (leaving == there - here).all(axis=1)
        out, back = from_shown & ~whole, to_shown & ~whole
        ends = [
            np.hstack([self.centres(a[whole]), self.centres(b[whole])]),
            self._stubs(here[out], leaving[out]),
            self._stubs(there[back], -arriving[back]),
        ]
        return np.vstack(ends), np.concatenate([np.flatnonzero(kind) for kind in (whole, out, back)])

    def changes_layer(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (self.board.points(a) != self.board.points(b))[:, self.panels.stack].any(axis=1)

    def backdrop(self, ruled: bool = False) -> list[Shape]:
        if self.is_dense:
            return [self.colour_map(lambda cells: palette.rgba(palette.DARK))]
        present = self.places >= 0
        if self.pitch < CHEQUERED:
            return [Boxes(runs(present), palette.PLAIN)]
        if ruled:
            border = Lines(self._uncut(_border(present, 0)), 0.13 * self.em, palette.TEXT)
            return [self.shaded_holes(), Lines(_rulings(present), 0.06 * self.em, palette.FAINT), border]
        border = Lines(self._uncut(_border(present, 0)), 0.07 * self.em, palette.EDGE)
        return [Boxes(runs(present), palette.LIGHT), Boxes(runs(self.dark), palette.DARK), border]

    def shaded_holes(self) -> Shape:
        """Holes with squares on every side would look like blank squares."""
        cells, present = self.panels.cells_at(*map(np.arange, self.panels.extent)), self.places >= 0
        inner = (cells >= 0) & ~present
        for axis in (0, 1):
            before = np.cumsum(present, axis)
            inner &= (before > 0) & (before < present.sum(axis, keepdims=True))
        return self.shade(cells[inner], palette.HOLE)

    def colour_map(self, colour: Callable[[np.ndarray], np.ndarray]) -> Bitmap:
        """A pixel for each square, or for a sample of them. `colour` gives a row of RGBA for each cell."""
        rows, columns = (np.arange(0, side, self.stride) for side in self.panels.extent)
        pixels = np.zeros((len(rows), len(columns), 4), np.uint8)
        band = BATCH // len(columns)
        for top in range(0, len(rows), band):
            cells = self._squares_at(rows[top : top + band], columns)
            pixels[top : top + band][cells >= 0] = colour(cells[cells >= 0])
        return self.bitmap(pixels)

    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        if not self.is_dense:
            return squares(self.centres(cells), 0.5 - inset, colour)
        rows, columns = (-(-side // self.stride) for side in self.panels.extent)
        pixels = np.zeros((rows, columns, 4), np.uint8)
        for at in range(0, len(cells), BATCH):
            pixels[tuple(self._places_of(cells[at : at + BATCH]).T // self.stride)] = palette.rgba(colour)
        return self.bitmap(pixels)

    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        return self._uncut(_border(np.isin(self.places, cells), inset))

    def borders(self, regions: np.ndarray) -> np.ndarray:
        """The ends of the lines between regions. `regions` has each cell's number, or 0 for none."""
        padded = np.pad(np.where(self.places >= 0, regions[self.places], 0), 1)
        level, upright = (runs(places[1:] != places[:-1]) for places in (padded, padded.T))
        return self._uncut(np.vstack([level[:, [0, 3, 2, 3]], upright[:, [3, 0, 3, 2]]]) - 1)

    def labels(self) -> list[Text]:
        return axis_labels(self, self.panels)

    def _uncut(self, ends: np.ndarray) -> np.ndarray:
        """Without the lines along the window's edges, where the board goes on."""
        panels = self.panels
        for axis, size, (one, other) in zip(panels.plane, panels.size, ((1, 3), (0, 2)), strict=True):
            part, at = panels.window[axis], ends[:, one] % (size + panels.gap)
            cut = (at < 0.5) & (part.start > 0) | (at > size - 0.5) & (part.stop < panels.shape[axis])
            ends = ends[~(cut & (ends[:, one] == ends[:, other]))]
        return ends

    def _squares_at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        cells = self.panels.cells_at(rows, columns)
        return np.where(self.board.holds(cells), cells, -1)

    def bitmap(self, pixels: np.ndarray) -> Bitmap:
        rows, columns = pixels.shape[:2]
        return Bitmap((0, 0, columns * self.stride, rows * self.stride), Image.fromarray(pixels))

    def _leaps(self, here: np.ndarray, there: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each move's leap as it leaves and as it arrives. They differ if it passes a twisted edge."""
        geometry, shape = self.model.geometry, np.array(self.board.shape)
        leaving, arriving = there - here, there - here
        if not geometry.wrapped:
            return leaving, arriving
        leaps, wrapped = np.array(geometry.leaps), list(geometry.wrapped)
        plain = np.zeros(len(here), bool)
        for leap in leaps:
            plain |= (leaving == leap).all(axis=1)
        moves = np.flatnonzero(~plain)
        longest_first = np.argsort(-abs(leaps).sum(axis=1), kind="stable")  # so that the shortest one wins
        for leap in leaps[longest_first]:
            to, turned = here[moves] + leap, np.tile(leap, (len(moves), 1))
            if self.model.wrap in TWISTED:
                flips = to[:, 1] // shape[1] % 2 == 1
                to[flips, 0], turned[flips, 0] = shape[0] - 1 - to[flips, 0], -leap[0]
            to[:, wrapped] %= shape[wrapped]
            lands = (to == there[moves]).all(axis=1)
            leaving[moves[lands]], arriving[moves[lands]] = leap, turned[lands]
        return leaving, arriving

    def _stubs(self, points: np.ndarray, leaps: np.ndarray) -> np.ndarray:
        """Lines from these points along their leaps, as far as just past the edge of the panel."""
        panel, inner = self.panels.locate(points)
        places = self.panels.corners(panel) + inner
        inner, leaps = inner + 0.5, leaps[:, self.panels.plane]
        overhang = 0 if self.viewport.is_bare else OVERHANG
        room = np.where(leaps > 0, self.panels.spans(panel) - inner, inner) + overhang
        share = (room / abs(leaps).clip(1e-9)).min(axis=1, keepdims=True).clip(max=1)
        starts, ends = self.middles(places), self.middles(places + leaps)
        return np.hstack([starts, starts + share * (ends - starts)])


def tones_of(model: Model, cells: np.ndarray) -> np.ndarray:
    """The colour of each cell, as a place in its tiling's shades. A box is chequered along every axis."""
    board = model.board
    points = board.points(cells.ravel())
    if len(board.shape) == 2:
        return model.geometry.tiling.colours(points, board.shape).reshape(cells.shape)
    return (points.sum(axis=1) + board.shape[0] + 1).reshape(cells.shape) % 2


def runs(marked: np.ndarray) -> np.ndarray:
    """The corners of each unbroken run of marked places along a row."""
    rows, columns = np.nonzero(np.diff(marked, axis=1, prepend=False, append=False))
    return np.stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1], axis=1)


def _rulings(marked: np.ndarray) -> np.ndarray:
    """The ends of the lines between marked places."""
    level, upright = (runs(places[1:] & places[:-1]) for places in (marked, marked.T))
    return np.vstack([level[:, [0, 3, 2, 3]], upright[:, [3, 0, 3, 2]]])


def _border(marked: np.ndarray, inset: float) -> np.ndarray:
    """The ends of the lines around the marked places, drawn `inset` inside them."""
    lines = []
    for inside, order in ((np.pad(marked, 1), [0, 1, 2, 3]), (np.pad(marked.T, 1), [1, 0, 3, 2])):
        for beyond, level in ((np.roll(inside, 1, axis=0), inset), (np.roll(inside, -1, axis=0), 1 - inset)):
            left, row, right, _ = runs(inside & ~beyond).T
            # A line stops short at an outer corner, and runs on at an inner one.
            start = left + np.where(inside[row, left - 1], -inset, inset)
            stop = right + np.where(inside[row, right], inset, -inset)
            lines.append(np.stack([start, row + level, stop, row + level], axis=1)[:, order] - 1)
    return np.vstack(lines)
