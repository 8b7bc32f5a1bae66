"""Why there is no tour."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tourmodel.rules.rule import Rule
from tourmodel.runtime.words import plural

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


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """A refutation of a model's clauses, once they ask a tour to cross the border of each of `regions`.

    Each lemma is a clause that follows by unit propagation, with variables numbered as in `version`. Lemma i
    is not needed after lemma `last_uses[i]`, counting from 0.
    """

    version: int
    regions: tuple[np.ndarray, ...]
    lemmas: list[list[int]]
    last_uses: list[int] | None = None

    def __repr__(self) -> str:
        return f"<Certificate of {self}>"

    def __str__(self) -> str:
        return f"{plural(len(self.regions), 'region')} and {plural(len(self.lemmas), 'lemma')}"

    def fields(self) -> dict[str, Any]:
        """As an answer's JSON has it, but with cells for squares."""
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Reason:
    """A "no": its kind, a sentence or two, and the proof. The kind `search` has at most a certificate.

    `hint` is a next step to try, or empty. `clash` has the rules that the text names, and is not saved.
    """

    kind: str
    text: str
    proof: Proof | None = None
    hint: str = ""
    clash: tuple[Rule, ...] = field(default=(), compare=False, repr=False)
    certificate: Certificate | None = None
