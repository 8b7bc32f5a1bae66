"""Share the bands of a huge array between the cores."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.cgroups import cpu_quota

T = TypeVar("T")

BAND = 1 << 20  # cells that a thread takes at a time
THREADS = 8  # more gain nothing: the work is bound by memory


def cores() -> int:
    """Those that this process may use, or fewer under a CPU quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(allowed, cpu_quota()))


def in_bands(work: Callable[[int, int], T], rows: int, cells: int) -> list[T]:
    """Call `work(first, last)` on ranges that cover `rows` rows, which hold `cells` cells in all."""
    if cells <= BAND:
        return [work(0, rows)]
    height = max(1, BAND * rows // cells)
    results = [work(0, 0)]  # in this thread, which can report that the kernel is being compiled
    with ThreadPoolExecutor(min(THREADS, cores())) as pool:
        for result in pool.map(lambda first: work(first, min(first + height, rows)), range(0, rows, height)):
            results.append(result)
            checkpoint()
    return results


def unset(*shape: int) -> np.ndarray:
    """An int32 array of -1. The first touch of each page is slow, so the cores share that too."""
    array = np.empty(shape, np.int32)
    in_bands(lambda first, last: array[first:last].fill(-1), len(array), len(array))
    return array
