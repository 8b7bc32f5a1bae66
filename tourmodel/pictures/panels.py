"""Put a board of any number of axes on flat paper.

The two longest axes make the rows and columns of a *panel*. A box has a panel for each *layer*. A strip
too long for the page is cut into *bands*, as text is into lines, and has a panel for each of those too.
"""

import math

import numpy as np

from tourmodel.pictures.layout import ROOMY, TYPE, Viewport

Window = tuple[range, ...]  # the part of each axis that is shown

LONG, THIN = 64, 8  # a strip is cut up if it is this long, and this many times its width
PHONE_STRIPS = range(14, LONG + 1)  # lengths that only a narrow screen cuts up
MOST_STACKED = 32  # layers, up to which a narrow screen has them under each other
LABEL = 2.6  # the room that labels need between panels, in text sizes


class Panels:
    """Panels of `size` (rows, columns), `across` to a row and `gap` apart, on a sheet of `extent` places."""

    def __init__(
        self, shape: tuple[int, ...], window: Window, viewport: Viewport, keeps_parity: bool = False
    ) -> None:
        self.keeps_parity = keeps_parity  # whether every panel begins on an even row of the sheet
        self.shape, self.window, self.viewport = shape, window, viewport
        longest = sorted(range(len(shape)), key=shape.__getitem__)
        self.plane, self.stack = sorted(longest[-2:]), sorted(longest[:-2])
        self.sides = [len(window[axis]) for axis in self.plane]
        self.depths = [len(window[axis]) for axis in self.stack]
        self.layers = math.prod(self.depths)
        self.along = int(self.sides[1] >= self.sides[0])  # the side that is cut into bands
        length, width = self.sides[self.along], self.sides[1 - self.along]
        self.size = list(self.sides)
        if length > LONG and length > THIN * width * self.layers and not viewport.is_bare:
            self.size[self.along] = min(
                length, _round_up(math.sqrt(1.4 * length * (width + 2) * self.layers))
            )
        is_level_strip = self.along == 1 and self.layers == 1 and 3 * width < length
        if viewport.is_narrow and is_level_strip and length in PHONE_STRIPS:
            self.size[1] = 10
        self.bands = -(-length // self.size[self.along])
        self.count = self.bands * self.layers
        self._arrange()

    def _arrange(self) -> None:
        rows, columns = self.size
        if self.bands > 1:
            self.across = 1 if self.along else self.count
        else:
            side = math.sqrt(self.count * rows / columns)
            choices = range(math.ceil(side), math.ceil(1.6 * side) + 1)
            self.across = min(self.count, min(choices, key=lambda across: -self.count % across))
            if self.viewport.is_narrow and self.count <= MOST_STACKED:
                self.across = max(1, min(self.count, (self.viewport.width // ROOMY + 1) // (columns + 2)))
        down = -(-self.count // self.across)
        self.pitch = self.viewport.pitch_for(self.across * columns, down * rows)
        em = TYPE / self.pitch
        thickness = min(self.size)
        self.labelled = self.count == 1 or LABEL * em <= max(7, thickness / 2)
        if self.labelled:
            self.gap = math.ceil(LABEL * em)
        elif em < 8 * thickness:
            self.gap = math.ceil(thickness / 4)
        else:  # a gap would be too thin to see
            self.gap = 0
        if self.keeps_parity:
            self.gap += (rows + self.gap) % 2
        self.extent = (down * (rows + self.gap) - self.gap, self.across * (columns + self.gap) - self.gap)

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Which of these points of the board are in the window."""
        low, high = [part.start for part in self.window], [part.stop for part in self.window]
        return np.logical_and.reduce((points >= low) & (points < high), axis=1)

    def locate(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The panel of each point of the board, and its (row, column) in that panel."""
        points = points - [part.start for part in self.window]
        layer = np.ravel_multi_index(tuple(points[:, self.stack].T), self.depths, "clip") if self.stack else 0
        inner = points[:, self.plane]
        band, inner[:, self.along] = np.divmod(inner[:, self.along], self.size[self.along])
        return band * self.layers + layer, inner

    def corners(self, panels: np.ndarray) -> np.ndarray:
        """The (row, column) on the sheet at which each panel begins."""
        return np.stack(np.divmod(panels, self.across), axis=-1) * (np.array(self.size) + self.gap)

    def spans(self, panels: np.ndarray) -> np.ndarray:
        """The rows and columns that each panel fills: the last band may be short."""
        spans = np.tile(self.size, (len(panels), 1))
        rest = self.sides[self.along] - panels // self.layers * self.size[self.along]
        spans[:, self.along] = np.minimum(spans[:, self.along], rest)
        return spans

    def cells_at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The cell at each of these rows and columns of the sheet, or -1 between panels."""
        down, row = np.divmod(rows[:, None], self.size[0] + self.gap)
        across, column = np.divmod(columns[None, :], self.size[1] + self.gap)
        inside = (row < self.size[0]) & (column < self.size[1])
        band, layer = np.divmod(down * self.across + across, self.layers) if self.count > 1 else (0, 0)
        inner = [row, column]
        inner[self.along] = inner[self.along] + band * self.size[self.along]
        inside &= inner[self.along] < self.sides[self.along]
        place = dict(zip(self.plane, inner, strict=True))
        if self.stack:
            place |= zip(self.stack, np.unravel_index(np.atleast_1d(layer), self.depths), strict=True)
        strides = [math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        cells = sum((at + self.window[axis].start) * strides[axis] for axis, at in place.items())
        return np.where(inside & (band < self.bands), cells, -1)


def _round_up(length: float) -> int:
    unit = 10 ** max(1, int(math.log10(length)) - 1)
    return math.ceil(length / unit) * unit
