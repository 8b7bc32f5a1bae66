"""How the cells of a board lie in the plane: as squares, or as hexagons.

Leaps are vectors on a tiling's *lattice*, where a leap is the same from every cell. The lattice of squares is
their own rows and columns. That of hexagons counts columns in half cells, so that every other point is empty.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from tourmodel.board.piece import MAX_DIRECTIONS, Leap, Piece
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve


class Tiling:
    """Squares, or the cubes of a box. Points are lists of one array for each axis."""

    name = "square"
    shades: tuple[str, ...] = ("dark", "light")

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)  # so that a copy is the same object

    def directions(self, piece: Piece, axes: int) -> tuple[Leap, ...]:
        """Every leap of the piece on the lattice, in ascending order."""
        return piece.directions(axes)

    def lattice_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape

    def to_lattice(self, point: list[np.ndarray]) -> list[np.ndarray]:
        return point

    def from_lattice(self, point: list[np.ndarray]) -> list[np.ndarray]:
        return point

    def spread(self, array: np.ndarray) -> np.ndarray:
        """An array shaped like the board, laid on the lattice with zeros between."""
        return array

    def centres(self, points: np.ndarray) -> np.ndarray:
        """From a row and a column each, to how far down and across a cell lies. Neighbours are 1 apart."""
        return points.astype(float)

    def colours(self, points: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """From a row and a column each, to a place in `shades`. Neighbours differ, and a1 is dark."""
        return (shape[0] - 1 - points[:, 0] + points[:, 1]) % 2

    def motions(self, points: np.ndarray, keeps_axes: bool) -> Iterator[np.ndarray]:
        """Rows of points on the lattice, under each rotation and reflection about the origin."""
        axes, extent = range(points.shape[1]), np.ptp(points, axis=0)
        for order in map(list, [axes] if keeps_axes else itertools.permutations(axes)):
            if (extent[order] == extent).all():
                yield from (
                    points[:, order] * signs for signs in itertools.product((1, -1), repeat=len(axes))
                )


class Hexagons(Tiling):
    """Rows of hexagons, in which the odd rows stand half a cell to the right."""

    name = "hex"
    shades = ("dark", "light", "grey")
    STEPS = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))  # to the six neighbours, in turn

    def directions(self, piece: Piece, axes: int) -> tuple[Leap, ...]:
        """The leap [a, b] is a steps one way, and b steps at 60 degrees to that."""
        found = set()
        for leap in piece.leaps:
            if len(leap) > 2:
                raise InputError(f"the leap {shown(list(leap))} has more lengths than the board has axes")
            for (a, b), turn in itertools.product((leap, leap[::-1]), range(6)):
                (down, across), (then_down, then_across) = self.STEPS[turn - 1], self.STEPS[turn]
                found.add((a * down + b * then_down, a * across + b * then_across))
            if len(found) > MAX_DIRECTIONS:
                raise InputError(f"the piece has more than {MAX_DIRECTIONS:,} moves, which is the limit")
        return tuple(sorted(found))

    def lattice_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape[0], 2 * shape[1]

    def to_lattice(self, point: list[np.ndarray]) -> list[np.ndarray]:
        return [point[0], 2 * point[1].astype(np.int64) + point[0] % 2]

    def from_lattice(self, point: list[np.ndarray]) -> list[np.ndarray]:
        row, half_cells = point
        return [row, np.where((row + half_cells) % 2, -1, half_cells // 2)]

    def spread(self, array: np.ndarray) -> np.ndarray:
        reserve(2 * array.size * array.itemsize, "the lattice of hexagons")
        spread = np.zeros(self.lattice_shape(array.shape), array.dtype)
        spread[::2, ::2], spread[1::2, 1::2] = array[::2], array[1::2]
        return spread

    def centres(self, points: np.ndarray) -> np.ndarray:
        return np.stack(self.to_lattice(list(points.T)), axis=-1) * (math.sqrt(3) / 2, 0.5)

    def colours(self, points: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        return (self.to_lattice(list(points.T))[1] - (shape[0] - 1) % 2) % 3

    def motions(self, points: np.ndarray, keeps_axes: bool) -> Iterator[np.ndarray]:
        for _ in range(6):
            yield from (points, points * (1, -1))
            points = points @ ((1, -3), (1, 1)) // 2  # by 60 degrees


SQUARES = Tiling()
TILINGS = {tiling.name: tiling for tiling in (SQUARES, Hexagons())}


def _named(name: str) -> Tiling:
    return TILINGS[name]
