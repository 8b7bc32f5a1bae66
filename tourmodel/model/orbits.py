"""The symmetries of a whole model: those that take every tour to a tour."""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.board.geometry import TWISTED
from tourmodel.board.tiling import SQUARES
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint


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
    motions = _generators(model) if model.geometry.tiling is SQUARES else _motions(model)
    return _kept(model, motions)


def symmetry_group(model: Model) -> list[np.ndarray]:
    """Each different rotation and reflection that keeps the model, the identity first. None is a shift.

    A motion that only swaps the start with the end does not keep the model.
    """
    group = {model.board.cells.tobytes(): np.arange(model.board.mask.size, dtype=np.int32)}
    for to in _kept(model, _motions(model)):
        group.setdefault(to[model.board.cells].tobytes(), to)
    return list(group.values())


def _kept(model: Model, motions: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    """An expression can name any square or direction, so a model with one is given no symmetry."""
    if model.is_graph or model.demands & {"constraints", "expression"}:
        return
    board = model.board
    for to in map(np.ravel, motions):
        checkpoint()
        if board.holds(to[board.cells]).all() and all(r.is_kept_by(to, board) for r in model.rules.values()):
            yield to


def _motions(model: Model) -> Iterator[np.ndarray]:
    """Every rotation and reflection under which a leap stays a leap."""
    geometry, cells = model.geometry, model.board.cells
    places = np.arange(model.board.mask.size, dtype=np.int32)
    points = geometry.points(cells if model.wrap == "none" else places)
    for turned in geometry.tiling.motions(points, keeps_axes=model.wrap not in ("none", "torus")):
        checkpoint()
        if (to := geometry.cells_at(turned + points.min(axis=0) - turned.min(axis=0))).min() >= 0:
            moved = places.copy()
            moved[cells if model.wrap == "none" else places] = to
            if np.array_equal(np.sort(moved), places):
                yield moved


def _generators(model: Model) -> Iterator[np.ndarray]:
    """A few reflections, turns and shifts of a box, which are quick to make however large it is."""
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
