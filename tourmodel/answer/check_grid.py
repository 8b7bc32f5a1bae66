"""The checker's quick path for a huge step grid, which never lists the squares in order.

Suppose that n cells are numbered, that one holds 1, and that every number but n has its successor a leap
away. Following successors from 1 then passes n different cells, so the grid is a path through them all.
Only leaps that stay within the edges count here. They are moves on a wrapped board too.
"""

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.tiling import SQUARES
from tourmodel.cores import in_bands
from tourmodel.jit import kernel

LARGE = 250_000  # cells, from which this pays for loading numba


def is_numbered_by_leaps(tour: Tour) -> bool:
    """True only if the grid is a path of leaps through the whole board. False means: look the slow way."""
    model, grid = tour.model, tour.grid
    suits = len(grid.shape) == 2 and model.board.is_solid and grid.shape == model.board.shape
    if not (suits and model.geometry.tiling is SQUARES and grid.size >= LARGE and grid.dtype == np.int32):
        return False
    grid, leaps = np.ascontiguousarray(grid), np.array(model.geometry.leaps, np.int64)

    def scan(top: int, bottom: int) -> tuple[int, int, int]:
        return _scan(grid, leaps, top, bottom, np.empty(grid.shape[1], np.int32))

    stuck, firsts, lasts = zip(*in_bands(scan, len(grid), grid.size), strict=True)
    if sum(stuck) != 1 or min(max(firsts), max(lasts)) < 0:
        return False
    tour.note_path(max(firsts), max(lasts), grid.size)
    return True


@kernel
def _scan(
    grid: np.ndarray, leaps: np.ndarray, top: int, bottom: int, led: np.ndarray
) -> tuple[int, int, int]:
    """In these rows: how many cells lack a successor, and the cells of the first and last steps, or -1."""
    rows, columns = grid.shape
    stuck, first, last = 0, -1, -1
    for row in range(top, bottom):
        steps = grid[row]
        for column in range(columns):
            led[column] = 0
        for leap in range(len(leaps)):
            down, right = leaps[leap, 0], leaps[leap, 1]
            if 0 <= row + down < rows and abs(right) < columns:
                low, high = max(0, -right), min(columns, columns - right)
                here, there, marks = (
                    steps[low:high],
                    grid[row + down, low + right : high + right],
                    led[low:high],
                )
                for at in range(high - low):
                    marks[at] |= np.int32(there[at] - here[at]) == 1
        notable = 0
        for column in range(columns):
            notable += (led[column] == 0) | (steps[column] == 1)
        for column in range(columns if notable else 0):
            stuck += led[column] == 0
            if steps[column] == 1:
                first = row * columns + column
            if steps[column] == grid.size and led[column] == 0:
                last = row * columns + column
    return stuck, first, last
