"""The checker's quick path for a huge step grid, which never lists the squares in order.

Suppose that n cells are numbered, that one holds 1, and that every numbered cell has its successor a move
away, but for one that holds n. Following successors from 1 then passes n different cells, so the grid is a
path through them all. A scan settles the leaps that stay within the edges, and leaves the few other cells.
"""

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.tiling import SQUARES
from tourmodel.runtime.cores import in_bands
from tourmodel.runtime.jit import kernel

LARGE = 250_000  # cells, from which this pays for loading numba
FEW = 1000  # cells of one band that the scan may leave


def is_numbered_by_leaps(tour: Tour) -> bool:
    """True only if the grid is a path of moves, with every square if it must. False: look the slow way."""
    model, grid = tour.model, tour.grid
    suits = not model.is_graph and model.geometry.tiling is SQUARES and grid.shape == model.board.shape
    if not (suits and grid.size >= LARGE and grid.dtype == np.int32):
        return False
    steps, width = grid.ravel(), grid.shape[-1]
    shape, leaps = np.array(grid.shape, np.int64), np.array(model.geometry.leaps, np.int64)
    is_whole = model.board.is_solid and model.covers_all  # so n must be the grid's size, and needs no count
    mask = None if is_whole else np.ascontiguousarray(model.board.mask).ravel()

    def scan(top: int, bottom: int) -> tuple[np.ndarray, int, bool]:
        left, band = np.empty(FEW, np.int64), slice(top * width, bottom * width)
        count = _scan(steps, shape, leaps, top, bottom, np.empty(width, np.int32), left)
        if mask is None:
            return left[:count], (bottom - top) * width, count < FEW
        numbered = steps[band] != 0
        return (
            left[:count],
            int(np.count_nonzero(numbered)),
            count < FEW and not (numbered > mask[band]).any(),
        )

    lefts, lengths, are_sound = zip(*in_bands(scan, grid.size // width, grid.size), strict=True)
    left, length = np.concatenate(lefts), sum(lengths)
    if not all(are_sound) or not len(left) or (model.covers_all and length != model.board.size):
        return False
    led = np.concatenate([a[steps[b] - steps[a] == 1] for a, b in model.geometry.moves_from(left)])
    firsts, lasts = left[steps[left] == 1], np.setdiff1d(left, led)
    if len(firsts) != 1 or len(lasts) != 1 or steps[lasts[0]] != length:
        return False
    tour.note_path(int(firsts[0]), int(lasts[0]), length)
    return True


@kernel
def _scan(
    steps: np.ndarray,
    shape: np.ndarray,
    leaps: np.ndarray,
    top: int,
    bottom: int,
    led: np.ndarray,
    left: np.ndarray,
) -> int:
    """List the cells in these lines along the last axis that hold 1, or a number without its successor."""
    last, width, count = len(shape) - 1, len(led), 0
    for line in range(top, bottom):
        first = line * width
        for column in range(width):
            led[column] = steps[np.uint64(first + column)] == 0
        for leap in range(len(leaps)):
            right = leaps[leap, last]
            rest, stride, offset, fits = line, width, right, True
            for axis in range(last - 1, -1, -1):
                fits &= 0 <= rest % shape[axis] + leaps[leap, axis] < shape[axis]
                offset += leaps[leap, axis] * stride
                rest, stride = rest // shape[axis], stride * shape[axis]
            low = -right if right < 0 else 0
            for at in range(width - abs(right) if fits else 0):
                gap = steps[np.uint64(first + low + offset + at)] - steps[np.uint64(first + low + at)]
                led[np.uint64(low + at)] |= np.int32(gap) == 1
        notable = False
        for column in range(width):
            notable |= (led[column] == 0) | (steps[np.uint64(first + column)] == 1)
        for column in range(width if notable else 0):
            if count < len(left) and (led[column] == 0 or steps[first + column] == 1):
                left[count] = first + column
                count += 1
    return count
