"""How the cells of a board lie in the plane: as squares, or as hexagons.

Leaps are vectors on a tiling's *lattice*, where a leap is the same from every cell. The lattice of squares is
their own rows and columns. That of hexagons counts columns in half cells, so that every other point is empty.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.board.piece import Leap, Piece


class Tiling:
    """Squares, or the cubes of a box. Points are lists of one array for each axis."""

    name = "square"
    shades: tuple[str, ...] = ("dark", "light")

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


SQUARES = Tiling()
TILINGS = {tiling.name: tiling for tiling in (SQUARES,)}
