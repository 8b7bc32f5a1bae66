"""Random numbers for kernels."""

from typing import Any

import numpy as np

from tourmodel.runtime.jit import helper


def new_rng(seed: int) -> np.ndarray:
    """The state of a small generator that gives the same numbers compiled and interpreted."""
    return np.array([1 + (seed * 0x9E3779B97F4A7C15 + 0x2545F491 >> 7) % 0x7FFFFFFE], np.int64)


@helper
def randint(rng: np.ndarray, sides: Any) -> int:
    """A number from 0 to sides - 1."""
    rng[0] = rng[0] * 48271 % 0x7FFFFFFF
    return rng[0] * sides >> 31
