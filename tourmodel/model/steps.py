"""The steps at which each square could be visited, given the clues. CP-SAT is slow to find this out."""

import numpy as np

from tourmodel.budget import checkpoint
from tourmodel.model.model import Model

# Squares up to which the table is worth making, and worth handing to CP-SAT. It grows with their square.
MOST_TO_CHECK, MOST_TO_NARROW = 4096, 1600


def can_narrow(model: Model, most: int = MOST_TO_NARROW) -> bool:
    return bool(model.clue_steps) and model.covers_all and model.board.size <= most


def clues_clash(model: Model) -> bool:
    """Whether distances and colours alone rule out the clues."""
    return can_narrow(model, MOST_TO_CHECK) and not possible_steps(model).any()


def possible_steps(model: Model, within: np.ndarray | None = None) -> np.ndarray:
    """`possible[k, v]` is false where no tour has node v at step k + 1. All is false if the clues clash.

    Only tours that lie `within` another such table count.
    """
    size = model.board.size
    possible = np.ones((size, size), bool) if within is None else within.copy()
    ends = [
        (cell, [step]) for cell, step in ((model.start_cell, 1), (model.end_cell, size)) if cell is not None
    ]
    for cell, steps in [*model.clue_steps.items(), *ends]:
        possible[:, np.searchsorted(model.board.cells, cell)] &= np.isin(np.arange(1, size + 1), steps)
    left = None
    while left != (left := np.count_nonzero(possible)):
        _keep_singles(possible)
        _keep_singles(possible.T)
        _keep_reachable(model, possible)
        _keep_reachable(model, possible[::-1])
    return possible & (possible.any(axis=0).all() and possible.any(axis=1).all())


def _keep_singles(possible: np.ndarray) -> None:
    """A row with one choice takes that column from all the other rows."""
    for row in np.flatnonzero(possible.sum(axis=1) == 1):
        possible[:row, possible[row]] = possible[row + 1 :, possible[row]] = False


def _keep_reachable(model: Model, possible: np.ndarray) -> None:
    """A step's square is a move from a square of the step before."""
    origins = model.moves.origins()
    for step in range(0 if model.closed else 1, len(possible)):
        checkpoint()
        reached = np.zeros(len(possible), bool)
        reached[model.moves.to[possible[step - 1, origins]]] = True
        possible[step] &= reached
