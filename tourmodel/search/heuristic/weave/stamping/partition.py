"""Cut a board into small boxes, the *tiles*, and count what each holds."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from tourmodel.board.board import Board
from tourmodel.runtime.budget import checkpoint


class UnsuitedError(Exception):
    """Stamping has failed on this partition, which says nothing about the board."""


class Partition:
    """Tiles of an even `side`. On each axis, the slab that holds the cell `anchor` takes what is left over.

    So no tile has an odd volume, except perhaps the anchor's. Arrays here have an entry for each tile.
    """

    def __init__(self, board: Board, side: int, anchor: int) -> None:
        self.board, self.side, self.cuts = board, side, []
        for length, at in zip(board.shape, board.points([anchor])[0].tolist(), strict=True):
            widths = np.full(max(1, length // side), side, np.int32)
            widths[min(at // side, len(widths) - 1)] += length - side * len(widths)
            self.cuts.append(np.append(0, np.cumsum(widths)))
        self.shape = tuple(len(cuts) - 1 for cuts in self.cuts)
        self.volume = _outer([np.diff(cuts).astype(np.int32) for cuts in self.cuts])
        self.squares, self.excess = self.volume, np.zeros(self.shape, np.int32)  # of even squares over odd
        if board.is_solid:
            self.excess[self.tiles([anchor])] = board.size % 2
        else:
            self._count()
        self.is_full = self.squares == self.volume

    def _count(self) -> None:
        """Add up the squares of each colour, an axis at a time."""
        mask = self.board.mask.view(np.uint8)
        kind = np.min_scalar_type(2 * self.side)
        even, odd = _slab_sums(mask, self.cuts[0], 0, kind)
        for axis, cuts in enumerate(self.cuts[1:], 1):
            kind = np.min_scalar_type((2 * self.side) ** (axis + 1))
            kept, flipped = _slab_sums(even, cuts, axis, kind), _slab_sums(odd, cuts, axis, kind)
            even, odd = kept[0] + flipped[1], kept[1] + flipped[0]
        self.squares, self.excess = (
            (even + odd).astype(np.int32),
            even.astype(np.int32) - odd.astype(np.int32),
        )

    def tiles(self, cells: ArrayLike) -> tuple[np.ndarray, ...]:
        """An index of the tiles that hold these cells."""
        return self.slabs(np.unravel_index(np.asarray(cells, np.intp), self.board.shape))

    def slabs(self, points: Iterable[np.ndarray]) -> tuple[np.ndarray, ...]:
        """The same, from the cells' coordinates on each axis."""
        return tuple(
            np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))[at]
            for cuts, at in zip(self.cuts, points, strict=True)
        )

    def boxes(self, chosen: np.ndarray, scale: int = 1) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
        """Each shape among the `chosen` boxes of `scale` tiles a side, and those boxes' first cells."""
        cuts = [np.append(cuts[:-1:scale], cuts[-1]) for cuts in self.cuts]
        places = np.unravel_index(np.flatnonzero(chosen), chosen.shape)
        corners = np.ravel_multi_index([c[at] for c, at in zip(cuts, places, strict=True)], self.board.shape)
        widths = [np.diff(c)[at] for c, at in zip(cuts, places, strict=True)]
        for shape in itertools.product(*(sorted(set(np.diff(c).tolist())) for c in cuts)):
            alike = np.logical_and.reduce([w == length for w, length in zip(widths, shape, strict=True)])
            if alike.any():
                yield shape, corners[alike].astype(np.int32)

    def offsets(self, shape: tuple[int, ...]) -> np.ndarray:
        """The cells of a box of this shape at the board's first corner."""
        return np.ravel_multi_index(tuple(np.indices(shape)), self.board.shape).astype(np.int32)

    def cells(self, chosen: np.ndarray) -> np.ndarray:
        """The squares in the `chosen` tiles, in no order."""
        found = [np.add.outer(corners, self.offsets(shape)).ravel() for shape, corners in self.boxes(chosen)]
        cells = np.concatenate([np.empty(0, np.int32), *found])
        return cells[self.board.holds(cells)]

    def blocks(self, chosen: np.ndarray) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
        """The `chosen` tiles as `boxes`, merged into larger ones where they can be.

        The largest are of a size at which touring a few of them costs about as much as joining them all.
        """
        most, scales = min(math.sqrt(20 * self.board.size), self.board.size - 1), [1]
        while math.prod(min(2 * scales[0] * self.side, length) for length in self.board.shape) <= most:
            scales.insert(0, 2 * scales[0])
        whole = [chosen]
        for _ in scales[1:]:
            whole.insert(0, _halved(whole[0]))
        taken = np.zeros_like(whole[0])
        for scale, fits in zip(scales, whole, strict=True):
            for axis, length in enumerate(fits.shape):
                if taken.shape[axis] < length:
                    taken = taken.repeat(2, axis).take(range(length), axis)
            if (new := fits & ~taken).any():
                yield from self.boxes(new, scale)
            taken = fits


def colours(board: Board, cells: ArrayLike) -> np.ndarray:
    """1 for a cell whose coordinates have an even sum, and -1 for the others."""
    return 1 - board.points(np.asarray(cells)).sum(axis=-1) % 2 * 2


def grown(chosen: np.ndarray) -> np.ndarray:
    """The `chosen` tiles and all that touch them, if only at a corner."""
    for axis in range(chosen.ndim):
        before, chosen = chosen.swapaxes(0, axis), chosen.copy()
        after = chosen.swapaxes(0, axis)
        after[1:] |= before[:-1]
        after[:-1] |= before[1:]
    return chosen


def _halved(chosen: np.ndarray) -> np.ndarray:
    """Which boxes of two tiles a side have only `chosen` ones."""
    for axis in range(chosen.ndim):
        slabs = chosen.swapaxes(0, axis)
        both = slabs[::2].copy("K")
        both[: len(slabs) // 2] &= slabs[1::2]
        chosen = both.swapaxes(0, axis)
    return chosen


def _outer(factors: list[np.ndarray]) -> np.ndarray:
    return functools.reduce(np.multiply.outer, factors)


def _slab_sums(values: np.ndarray, cuts: np.ndarray, axis: int, kind: np.dtype) -> np.ndarray:
    """The sums of each slab's even layers, and those of its odd ones."""
    values, widths = values.swapaxes(0, axis), np.diff(cuts)
    sums = np.zeros((2, len(widths), *values.shape[1:]), kind)
    wide = int(widths.argmax())
    for first, last in ((0, wide), (wide, wide + 1), (wide + 1, len(widths))):  # runs of equal slabs
        for layer in range(cuts[first], cuts[min(first + 1, last)]):
            checkpoint()
            sums[layer % 2, first:last] += values[layer : cuts[last] : widths[first]]
    return sums.swapaxes(1, axis + 1)
