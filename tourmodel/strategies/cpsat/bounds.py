"""Bounds on an objective that take no search."""

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.pairs import forward_leaps


def plain_bound(model: Model) -> int:
    if model.objective == "fewest-turns":
        return max(0, int(np.count_nonzero(must_bend(model))) - (0 if model.closed else 2))
    return model.board.size if model.objective == "longest" else 0


def must_bend(model: Model) -> np.ndarray:
    """A mask of the squares where every tour turns or ends: those not midway between two a leap away."""
    mask, straight = model.board.mask, np.zeros(model.board.shape, bool)
    for leap in forward_leaps(model):
        sides = list(zip(leap, mask.shape, strict=True))
        if all(2 * abs(by) < side for by, side in sides):
            behind, here, ahead = (
                tuple(slice(abs(by) + way * by, side - abs(by) + way * by) for by, side in sides)
                for way in (-1, 0, 1)
            )
            straight[here] |= mask[behind] & mask[here] & mask[ahead]
    return mask & ~straight
