"""Where the moves of a flat board cross: at a point inside both, and not along one line."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from tourmodel.board.geometry import overlap
from tourmodel.board.piece import Leap
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

Pattern = tuple[Leap, Leap, np.ndarray]  # two leaps, and offsets from the start of one to that of the other

MANY = 400  # offsets from which one Fourier transform beats a pass over the board for each
BRIEF = 1 << 18  # places up to which counting is too quick to be worth stopping


def crossing_offsets(first: Leap, second: Leap) -> np.ndarray:
    """The leap `first` from any square crosses `second` from the square at each of these offsets from it.

    Both are forward leaps: they lead to a higher cell.
    """
    # They meet where s * first = offset + t * second. Cramer's rule gives s and t, times `area`.
    area, reach = first[0] * second[1] - first[1] * second[0], abs(first[1]) + abs(second[1])
    reserve(40 * (first[0] + second[0] + 1) * 2 * reach, "finding where two leaps cross")
    row, column = np.ogrid[-second[0] : first[0] + 1, -reach : reach + 1]
    s = (row * second[1] - column * second[0]) * np.sign(area)
    t = (row * first[1] - column * first[0]) * np.sign(area)
    return np.argwhere((s > 0) & (s < abs(area)) & (t > 0) & (t < abs(area))) - (second[0], reach)


def crossing_patterns(leaps: tuple[Leap, ...]) -> Iterator[Pattern]:
    """Each way for two moves to cross, once."""
    for first, second in itertools.combinations([leap for leap in leaps if leap > (0, 0)], 2):
        checkpoint()
        yield first, second, crossing_offsets(first, second)


def count_crossings(made: Mapping[Leap, np.ndarray]) -> int:
    """`made` has, for each forward leap, a mask of the places from which it is made."""
    total = 0
    for first, second in itertools.combinations(made, 2):
        one, other, offsets = made[first], made[second], crossing_offsets(first, second)
        if len(offsets) >= MANY:
            total += _correlated(one, other, offsets)
            continue
        for offset in offsets.tolist():
            if one.size > BRIEF:
                checkpoint()
            here, there = overlap(one.shape, offset)
            total += int(np.count_nonzero(one[here] & other[there]))
    return total


def _correlated(one: np.ndarray, other: np.ndarray, offsets: np.ndarray) -> int:
    """How many pairs of true places lie at these offsets. The counts are too small to round wrongly."""
    checkpoint()
    shape = (-(-(one.shape + abs(offsets).max(axis=0)) // 128) * 128).tolist()
    reserve(40 * shape[0] * shape[1], "counting crossings")
    counts = np.fft.irfft2(np.fft.rfft2(one, shape).conj() * np.fft.rfft2(other, shape), shape)
    return int(np.rint(counts[tuple(offsets.T)]).astype(np.int64).sum())
