"""The symmetries of a whole model: those that take every tour to a tour."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np

from tourmodel.board.geometry import TWISTED, image
from tourmodel.budget import checkpoint
from tourmodel.model.model import Model


def orbits(model: Model) -> np.ndarray:
    """For each cell, the lowest cell that a symmetry of the model can take it to."""
    lowest = np.arange(model.board.mask.size, dtype=np.int32)
    maps = list(symmetries(model))
    while True:
        checkpoint()
        before = lowest
        for to in maps:
            lowest = np.minimum(lowest, lowest[to])
        lowest = lowest[lowest]
        if np.array_equal(lowest, before):
            return lowest


def symmetries(model: Model) -> Iterator[np.ndarray]:
    """Symmetries, though not always all, each as the cell that every cell goes to."""
    for places in () if model.is_graph else _motions(model):
        checkpoint()
        if _keeps(model, to := places.ravel()):
            yield to


def _motions(model: Model) -> Iterator[np.ndarray]:
    """Reflections, turns and shifts of the box, under which a leap stays a leap."""
    shape, wrapped = model.board.shape, model.geometry.wrapped
    cells, axes = np.arange(model.board.mask.size, dtype=np.int32).reshape(shape), range(len(shape))
    views = [cells]
    if model.wrap in ("none", "torus"):
        views += [cells.swapaxes(a, b) for a, b in itertools.combinations(axes, 2) if shape[a] == shape[b]]
    for view in views:
        yield from (np.flip(view, axis) for axis in [*axes, None])
    yield from views[1:]
    if model.wrap not in TWISTED:
        yield from (np.roll(cells, 1, axis) for axis in wrapped)


def _keeps(model: Model, to: np.ndarray) -> bool:
    """Whether the holes and the rules are the same after the motion `to`."""

    def keeps_moves(moves: Collection[tuple[int, int]]) -> bool:
        return all((min(to[a], to[b]), max(to[a], to[b])) in moves for a, b in moves)

    if model.symmetry:
        twin = image(np.arange(len(to)), model.board.shape, model.symmetry)
        if not (np.array_equal(twin[to], to[twin]) or np.array_equal(twin[to[twin]], to)):
            return False
    return (
        bool(model.board.holds(to[model.board.cells]).all())
        and all(to[cell] == cell for cell in model.given_ends)
        and all(model.clue_steps.get(to[cell]) == steps for cell, steps in model.clue_steps.items())
        and keeps_moves(model.required_moves)
        and keeps_moves(model.forbidden_moves)
    )
