"""Rows of coordinates as JSON, four digits at a time from a table. orjson takes twice as long."""

from functools import cache

import numpy as np

GROUP = 10_000
FEW = 1000  # rows for which the table would not pay


def square_text(points: np.ndarray) -> bytes:
    """Such as b"[0, 1], [2, 3]", for numbers that are not negative."""
    if len(points) <= FEW:
        return str(points.tolist())[1:-1].encode()
    groups = -(-len(str(points.max())) // 4)
    words = np.empty((*points.shape, groups + 1), "S4")  # a short word is padded with bytes of 0
    for group in range(groups):
        head = points // GROUP ** (groups - 1 - group) if group < groups - 1 else points
        places = np.where(head < GROUP, head, head % GROUP + GROUP) if group else head
        words.view(np.uint32)[..., group] = _digits(is_last=group == groups - 1)[places]
    words[:, :-1, -1], words[:, -1, -1] = b", ", b"], ["
    return b"[" + words.tobytes().translate(None, b"\0")[:-3]


@cache
def _digits(is_last: bool) -> np.ndarray:
    """Each group as the first of a number, and then as a later one."""
    firsts = [str(group) if group or is_last else "" for group in range(GROUP)]
    return np.array(firsts + [f"{group:04}" for group in range(GROUP)], "S4").view(np.uint32)
