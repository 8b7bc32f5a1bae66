"""Check a tour against its model, from the board and the leaps alone."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from tourmodel.answer.check_grid import is_numbered_by_leaps
from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board
from tourmodel.rules.route import BATCH
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import listed

MOST = 10  # faults of one kind that are worth reading


def tour_faults(tour: Tour, first_step: int = 1) -> list[str]:
    """What is wrong with `tour`; nothing if it keeps every rule. Messages count steps from `first_step`."""
    if tour.is_listed or not is_numbered_by_leaps(tour):
        if not tour.is_listed and (faults := list(_numbering(tour, first_step))):
            return faults
        if not len(tour) or not 0 <= tour.cells.min() <= tour.cells.max() < tour.model.board.mask.size:
            return ["the tour leaves the board" if len(tour) else "the tour is empty"]
        if faults := [*islice(_visits(tour, first_step), MOST), *islice(_leaps(tour, first_step), MOST)]:
            return faults
    faults = list(_return(tour, first_step))
    for rule in tour.model.rules.values():
        faults += islice(rule.faults(tour, first_step), MOST)
    return faults


def _numbering(tour: Tour, first_step: int) -> Iterator[str]:
    """A grid of n numbers must hold each of 1 to n once."""
    board, steps, shift = tour.model.board, tour.grid.ravel(), first_step - 1
    if tour.grid.shape != board.shape:
        yield f"the grid is {'x'.join(map(str, tour.grid.shape))}, but the board is {board.dimensions}"
        return
    reserve(24 * len(steps), "finding the faults of the tour")
    wild = (steps < 0) | (steps > len(tour))
    uses = np.bincount(steps[~wild], minlength=len(tour) + 1)[1:]
    if not len(missing := np.flatnonzero(uses == 0) + first_step):
        return
    wrong = []
    for step in np.flatnonzero(uses > 1)[:MOST] + 1:
        times = "twice" if uses[step - 1] == 2 else f"{uses[step - 1]:,} times"
        wrong.append(f"{step + shift} appears {times} {_places(board, np.flatnonzero(steps == step))}")
    if len(cells := np.flatnonzero(wild)):
        numbers = [f"{steps[cell] + shift} {_places(board, [cell])}" for cell in cells[:MOST]]
        verb = "is not a step" if len(cells) == 1 else "are not steps"
        wrong.append(f"{listed(numbers, len(cells))} {verb} from {first_step} to {len(tour) + shift}")
    absent = listed(list(map(str, missing[:MOST])), len(missing))
    wrong.append(f"{absent} {'is' if len(missing) == 1 else 'are'} missing")
    yield (" and " if len(wrong) == 2 else "; ").join(wrong)


def _places(board: Board, cells: np.ndarray | list[int]) -> str:
    names = ", ".join(map(board.name, cells[:MOST]))
    return f"at {names}" if names.startswith("(") else f"({names})"


def _visits(tour: Tour, first_step: int) -> Iterator[str]:
    board, cells = tour.model.board, tour.cells
    seen = np.zeros(board.shape, bool)
    seen.ravel()[cells] = True
    if tour.model.covers_all and len(missed := np.flatnonzero(board.mask & ~seen)):
        yield f"{board.names(missed)} {'is' if len(missed) == 1 else 'are'} never visited"
    if (seen & ~board.mask).any():
        for at in np.flatnonzero(~board.holds(cells)):
            yield f"step {at + first_step} is on {board.name(cells[at])}, which is a hole"
    if np.count_nonzero(seen) < len(cells):
        for cell in np.flatnonzero(np.bincount(cells) > 1):
            steps = np.flatnonzero(cells == cell)[:MOST] + first_step
            yield f"{board.name(cell)} is visited more than once, at steps {listed(list(map(str, steps)))}"


def _leaps(tour: Tour, first_step: int) -> Iterator[str]:
    model, name = tour.model, tour.model.board.name
    batch = len(tour) if model.is_graph else BATCH
    for start in range(0, len(tour) - 1, batch):
        checkpoint()
        cells = tour.cells[start : start + batch + 1]
        for at in np.flatnonzero(~model.geometry.joins(cells[:-1], cells[1:])):
            step = start + at + first_step
            yield f"{step} to {step + 1}, {name(cells[at])} to {name(cells[at + 1])}, is not {model.a_move}"


def _return(tour: Tour, first_step: int) -> Iterator[str]:
    model, name = tour.model, tour.model.board.name
    first, last = tour.end_cells
    if model.closed and len(tour) < 3:
        yield f"a closed tour has at least 3 squares, and this has {len(tour)}"
    elif model.closed and not model.geometry.is_move(last, first):
        steps = f"{len(tour) + first_step - 1} to {first_step}"
        yield f"the tour is not closed: {steps}, {name(last)} to {name(first)}, is not {model.a_move}"
