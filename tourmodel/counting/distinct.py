"""Count tours up to symmetry: by a canonical form of each, or by Burnside's lemma."""

import hashlib

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.quotients import Quotient
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job


def canonical_form(tour: Tour, motions: list[np.ndarray], directed: bool) -> bytes:
    """The same for two tours exactly if they have the same moves, or one of `motions` makes them so."""
    line = tour.line if len(tour) > 1 else tour.cells.repeat(2)

    def digest(cells: np.ndarray) -> bytes:
        moves = np.column_stack([cells[:-1], cells[1:]])
        return hashlib.sha256(np.sort((moves if directed else np.sort(moves)) @ [1 << 32, 1]).data).digest()

    return min(map(digest, [line, *(to[line] for to in motions)]))


def fixed_cycles(sweep: Sweep, to: np.ndarray, job: Job) -> tuple[int, int]:
    """How many cycles the symmetry `to` of the nodes leaves as they are: in their direction, and reversed."""
    if sweep.optional.any() or not (quotient := Quotient.of(sweep, to)).is_sweepable:
        from tourmodel.counting.fixed_cycles import enumerate_fixed

        return enumerate_fixed(sweep, to, job)
    kept, reversed_ = (
        count_cycles(part, job)[0] if part else 0 for part in (quotient.rotated(), quotient.reflected())
    )
    return kept, reversed_
