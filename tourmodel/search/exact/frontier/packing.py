"""A pairing of the frontier's path ends, as a few machine words.

It has a field for each slot, which holds `slot ^ mate` if the slot is one end of a path and `mate` the other,
and otherwise zero. So a path is added or removed by an exclusive or.
"""

from typing import NamedTuple

import numpy as np


class Packing(NamedTuple):
    """Where the fields are in the words of a state. The last word is never full."""

    bits: int  # of a field
    masks: tuple[int, ...]  # the state's bits in each word; a tuple, so that the kernel's loops are unrolled
    word: np.ndarray  # for each slot
    shift: np.ndarray
    paths: np.ndarray  # `paths[a, b]` is the words of the state whose one path joins the slots a and b

    @staticmethod
    def of(slots: int) -> "Packing":
        bits, slot = max(2, (slots - 1).bit_length()), np.arange(slots)
        word, place = np.divmod(slot, 64 // bits)
        last, used = divmod(slots, 64 // bits)
        halves = np.zeros((slots, slots, last + 1), np.int64)
        halves[slot, :, word] = (slot[:, None] ^ slot) << place[:, None] * bits
        masks = (*[-1] * last, (1 << used * bits) - 1)
        return Packing(bits, masks, word, place * bits, halves | halves.swapaxes(0, 1))
