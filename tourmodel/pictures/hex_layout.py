"""The layout of a board of hexagons. They stand on a corner, and odd rows lie half a cell to the right."""

import math

import numpy as np
from PIL import Image

from tourmodel.model.model import Model
from tourmodel.pictures import palette
from tourmodel.pictures.grid_layout import BATCH, CHEQUERED, GridLayout, runs, tones_of
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.pictures.panels import Window
from tourmodel.pictures.scene import Bitmap, Boxes, Lines, Polygons, Shape, Text

RISE, TIP = math.sqrt(3) / 2, 1 / math.sqrt(3)  # between rows, and from a centre to a corner
ANGLES = np.radians(60 * np.arange(7) - 30)
CORNERS = TIP * np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)  # side k runs from corner k to k + 1
SIDES = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))  # the rows and half cells to each neighbour


class HexLayout(GridLayout):
    """Places are rows and columns, as on any sheet. Only where they lie, and their shape, differ."""

    has_hexagons = True

    def __init__(self, model: Model, window: Window | None = None, viewport: Viewport = DESK) -> None:
        super().__init__(model, window, viewport)
        rows, columns = self.panels.extent
        self.width, self.height = columns + 0.5, (rows - 1) * RISE + 2 * TIP
        self.room, self.first_row = 0.68, self.panels.window[0].start

    def middles(self, places: np.ndarray) -> np.ndarray:
        down, across = self.model.geometry.tiling.centres(places + np.array([self.first_row, 0])).T
        return np.stack([across + 0.5, down - self.first_row * RISE + TIP], axis=1)

    def backdrop(self, ruled: bool = False) -> list[Shape]:
        if self.is_dense:
            return super().backdrop()
        present = self.places >= 0
        if self.pitch < CHEQUERED:  # whole runs as boxes, with hexagons only where their corners show
            inner = np.logical_and.reduce([present, *self._neighbours(present)])
            left, row, right, _ = runs(inner).T
            first, last = (self.middles(np.stack([row, column], axis=1)) for column in (left, right - 1))
            boxes = Boxes(np.hstack([first - [0.5, TIP], last + np.array([0.5, TIP])]), palette.PLAIN)
            return [boxes, self.shade(self.places[present & ~inner], palette.PLAIN)]
        if ruled:
            shared = [
                self._sides(present & beside, k) for k, beside in enumerate(self._neighbours(present)[:3])
            ]
            rulings = Lines(np.vstack(shared), 0.06 * self.em, palette.FAINT)
            return [
                self.shaded_holes(),
                rulings,
                Lines(self._border(present, 0), 0.13 * self.em, palette.TEXT),
            ]
        cells, shades = self.places[present], self.model.geometry.tiling.shades
        tones = tones_of(self.model, cells)
        tiles = [
            self.shade(cells[tones == place], palette.TILES.get(name, palette.PLAIN))
            for place, name in enumerate(shades)
        ]
        return [*tiles, Lines(self._border(present, 0), 0.07 * self.em, palette.EDGE)]

    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        if self.is_dense:
            return super().shade(cells, colour, inset)
        return Polygons(self.centres(cells)[:, None] + CORNERS[:6] * (1 - 2 * inset), colour)

    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        return self._border(np.isin(self.places, cells), inset)

    def borders(self, regions: np.ndarray) -> np.ndarray:
        own = np.where(self.places >= 0, regions[self.places], 0)
        return np.vstack(
            [self._sides(own > beside, side) for side, beside in enumerate(self._neighbours(own))]
        )

    def labels(self) -> list[Text]:
        """A row's label keeps level with it, and a column's lies under the last row's hexagon."""
        moved = []
        for text in super().labels():
            row = math.floor(text.y if text.anchor == "end" else text.y - 1.15 * text.size - 0.5)
            x, y = self.middles(np.array([[row, 0]]))[0].tolist()
            if text.anchor == "end":
                moved.append(text._replace(y=y))
            else:
                moved.append(text._replace(x=text.x + x - 0.5, y=y + TIP + text.y - row - 1))
        return moved

    def bitmap(self, pixels: np.ndarray) -> Bitmap:
        """Where a cell has several pixels, each pixel takes the colour of the nearest centre."""
        if self.detail < 2:
            return Bitmap((0, 0, self.width, self.height), Image.fromarray(pixels))
        x, y = (
            (np.arange(round(side * self.detail)) + 0.5) / self.detail for side in (self.width, self.height)
        )
        padded = np.pad(pixels, ((1, 1), (1, 2), (0, 0))).view(np.uint32)[..., 0]
        image = np.empty((len(y), len(x)), np.uint32)
        for top in range(0, len(y), band := max(1, BATCH // len(x))):
            level = y[top : top + band, None] - TIP
            colours, distances = [], []
            for row in (np.floor(level / RISE).astype(int) + below for below in (0, 1)):
                column, rest = np.divmod(x - (row + self.first_row) % 2 / 2, 1)
                colours.append(padded[row + 1, column.astype(int) + 1])
                distances.append((rest - 0.5) ** 2 + (level - row * RISE) ** 2)
            image[top : top + band] = np.where(distances[0] <= distances[1], *colours)
        return Bitmap((0, 0, self.width, self.height), Image.fromarray(image[..., None].view(np.uint8)))

    def _neighbours(self, marked: np.ndarray) -> list[np.ndarray]:
        """For each side, the mark of the place beyond it. Past a window's edge, places go on alike."""
        padded, (rows, columns) = np.pad(marked, 1, "edge"), marked.shape
        for lines, part, side in zip((padded, padded.T), self.panels.window, self.board.shape, strict=True):
            if part.start == 0:
                lines[0] = 0
            if part.stop == side:
                lines[-1] = 0
        row, column = np.ogrid[:rows, :columns]
        odd = (row + self.first_row) % 2
        return [padded[row + 1 + down, column + 1 + (halves + odd) // 2] for down, halves in SIDES]

    def _sides(self, marked: np.ndarray, side: int, inset: float = 0) -> np.ndarray:
        """The ends of one side of each marked place."""
        ends = CORNERS[side : side + 2].ravel() * (1 - 2 * inset)
        return np.tile(self.middles(np.argwhere(marked)), 2) + ends

    def _border(self, marked: np.ndarray, inset: float) -> np.ndarray:
        beside, lines = self._neighbours(marked), []
        for side in range(6):
            outer = marked & ~beside[side]
            ends, along = self._sides(outer, side, inset), (CORNERS[side + 1] - CORNERS[side]) * 2 * inset
            ends[beside[side - 1][outer], :2] -= along  # a line runs on at an inner corner
            ends[beside[(side + 1) % 6][outer], 2:] += along
            lines.append(ends)
        return np.vstack(lines)
