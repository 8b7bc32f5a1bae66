"""Count tours up to symmetry: by a canonical form of each, or by Burnside's lemma."""

import hashlib

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.quotients import Quotient, powers
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job


def canonical_form(tour: Tour, motions: list[np.ndarray], directed: bool) -> bytes:
    """The same for two tours exactly if they have the same moves, or one of `motions` makes them so."""
    line = tour.line if len(tour) > 1 else tour.cells.repeat(2)

    def digest(cells: np.ndarray) -> bytes:
        moves = np.column_stack([cells[:-1], cells[1:]])
        return hashlib.sha256(np.sort((moves if directed else np.sort(moves)) @ [1 << 32, 1]).data).digest()

    return min(map(digest, [line, *(to[line] for to in motions)]))


def fixed_cycles(sweep: Sweep, to: np.ndarray, job: Job, keep: int | None = None) -> tuple[int, int, bool]:
    """How many cycles the symmetry `to` of the nodes leaves as they are: in their direction, and reversed.

    The third value says whether those are exact, which they may not be if the sweep is thinned to `keep`.
    """
    if sweep.optional.any() or not (quotient := Quotient.of(sweep, to)).is_sweepable:
        from tourmodel.counting.fixed_cycles import enumerate_fixed

        return *enumerate_fixed(sweep, to, job), True
    (kept, is_kept_exact), (reversed_, is_reversed_exact) = (
        count_cycles(part, job, keep) if part else (0, True)
        for part in (quotient.rotated(), quotient.reflected())
    )
    return kept, reversed_, is_kept_exact and is_reversed_exact


def fixed_by_both(sweep: Sweep, symmetry: np.ndarray, to: np.ndarray, job: Job) -> tuple[int, int]:
    """The same for `to`, among the cycles that another symmetry leaves as they are."""
    if np.array_equal(symmetry[symmetry], to):  # twice a quarter-turn, which can only shift a cycle
        return fixed_cycles(sweep, symmetry, job)[:2]
    kept, reversed_, _ = fixed_cycles(sweep, to, job)
    if not kept + reversed_ or any(np.array_equal(symmetry, power) for power in powers(to)):
        return kept, reversed_
    from tourmodel.counting.fixed_cycles import enumerate_fixed

    return enumerate_fixed(sweep, to, job, symmetry)
