"""Why there is no tour."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tourmodel.rules.rule import Rule

KINDS = ("colours", "dead-end", "split", "crowding", "bottleneck", "weights", "search")
MAX_WEIGHT = 2**31 - 1


class Group(NamedTuple):
    """Squares that share a weight, or a region with the weight of its border."""

    weight: int
    cells: np.ndarray


@dataclass(frozen=True, eq=False)
class Proof:
    """Weights under which any tour's moves would be worth more than the board's moves can supply.

    A move is worth the weights of its two squares, plus the weight of each region whose border it
    crosses. `ends` is the weight of the dummy node that joins an open tour's two ends.
    """

    weights: tuple[Group, ...] = ()
    regions: tuple[Group, ...] = ()
    ends: int = 0


@dataclass(frozen=True)
class Reason:
    """A "no": its kind, a sentence or two, and the proof. Only the kind `search` has no proof.

    `hint` is a next step to try, or empty. `clash` has the rules that the text names, and is not saved.
    """

    kind: str
    text: str
    proof: Proof | None = None
    hint: str = ""
    clash: tuple[Rule, ...] = field(default=(), compare=False, repr=False)
