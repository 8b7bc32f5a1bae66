"""The symmetries of a whole model: those that take every tour to a tour."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tourmodel.board.geometry import TWISTED
from tourmodel.board.tiling import SQUARES
from tourmodel.model.model import GROUND_AT_ONCE, Model
from tourmodel.model.terms import Op, Term, in_order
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
    if model.is_graph:
        return
    board = model.board
    for to in map(np.ravel, motions):
        checkpoint()
        is_kept = board.holds(to[board.cells]).all() and all(
            rule.is_kept_by(to, board) for key, rule in model.rules.items() if key != "constraints"
        )
        if is_kept and _keeps_terms(model, to):
            yield to


def _keeps_terms(model: Model, to: np.ndarray) -> bool:
    """Whether the model's own rules and objectives are the same terms, but for their order, once moved.

    A rule whose image says the same in other terms is not seen to be symmetric.
    """
    if not model.demands & {"constraints", "expression"}:
        return True
    if model.board.size > GROUND_AT_ONCE:
        return False
    rules = [
        part for term in model.terms.constraints for part in (term.args if term.op is Op.ALL else [term])
    ]
    goals = [term for term in model.terms.objectives if term]
    terms, forms = in_order([*rules, *goals]), dict[Any, int]()

    def numbered(cells: Sequence[int]) -> tuple[set[int], list[int]]:
        numbers: dict[Term, int] = {}
        for term in terms:
            form = _form(term, [numbers[arg] for arg in term.args], cells)
            numbers[term] = forms.setdefault((term.op, form), len(forms))
        return {numbers[term] for term in rules}, [numbers[term] for term in goals]

    return numbered(range(len(to))) == numbered(to.tolist())


def _form(term: Term, args: list[int], cells: Sequence[int]) -> Any:
    """What tells a term from others of its kind, given a number for each arg and where each cell goes."""
    if not term.args and term.op is not Op.SUM:
        moved = tuple(cells[cell] for cell in term.data)
        return frozenset(moved) if term.op is Op.USES else moved
    if term.op is Op.SUM:
        return term.data[0], tuple(sorted(zip(args, term.data[1:], strict=True)))
    return term.data, tuple(args if term.op is Op.CHOICE else sorted(args))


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
