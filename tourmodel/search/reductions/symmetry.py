"""Symmetric tours: find a path through one square of each orbit, and join it to its images."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.search.job import Job
from tourmodel.search.reductions.quotient import Quotient
from tourmodel.search.reductions.reduction import Reduced

SECTOR_TRIES, GRAPH_TRIES = 3, 24
CHOICES = 200  # of ends, among which to look for some of the right colours
ROUNDS, POLISH = 4, 7
ADDITIVE = ("longest", "fewest-turns", "fewest-crossings")  # objectives that each copy of a sector has alike


class Ends(NamedTuple):
    """Cells of the sector. The symmetry `shifts` the tour, or else reverses it about `last`."""

    first: int | None
    last: int
    shifts: bool


def in_sector(problem: Problem, job: Job) -> Iterator[Reduced]:
    """The quick way, which needs no move graph of the board: a path that never leaves the sector."""
    model, quotient = problem.model, _quotient(problem.model)
    if quotient is None or (sector := quotient.sector) is None:
        return
    if model.objective in ADDITIVE:
        sector = sector.replace(objective=model.objective)

    def lift(ends: Ends, path: Tour) -> np.ndarray:
        cells = path.cells + path.cells // quotient.shape[1] * (model.board.shape[1] - quotient.shape[1])
        return _unfolded(quotient, cells, ends.shifts).cells

    excess = _excess(sector) if sector.covers_all else None
    choices = islice(_ends(quotient, np.random.default_rng(job.seed)), CHOICES)
    for ends in islice((ends for ends in choices if _suit(model, ends, excess)), SECTOR_TRIES):
        first, last = (None if cell is None else model.board.square(cell) for cell in ends[:2])
        yield Reduced(
            Problem(sector.replace(start=first, end=last)), partial(lift, ends), None, False, ROUNDS, POLISH
        )


def in_quotient(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A path may cross the sector's edges as often as it likes, as odd shapes and given moves need."""
    model, quotient, generator = problem.model, _quotient(problem.model), np.random.default_rng(job.seed)
    if quotient is None:
        return

    def lift(ends: Ends, path: Tour) -> np.ndarray | None:
        cells = quotient.lifted(quotient.cells[path.cells], ends.shifts)
        return None if cells is None else _unfolded(quotient, cells, ends.shifts).cells

    objective = "longest" if model.objective == "longest" else None
    for ends in islice(_ends(quotient, generator), GRAPH_TRIES):
        first, last = (
            None if cell is None else [int(quotient.cells.searchsorted(cell))] for cell in ends[:2]
        )
        folded = quotient.graph(generator).replace(start=first, end=last, objective=objective)
        yield Reduced(Problem(folded), partial(lift, ends), rounds=ROUNDS, polish=POLISH)


def _quotient(model: Model) -> Quotient | None:
    """None unless the symmetry would allow a tour of every square."""
    try:
        ways = SymmetryCases(model if model.covers_all else model.replace(objective=None, visit=None))
    except InputError:  # the board lacks the symmetry
        return None
    return Quotient(ways) if ways.apply and not ways.objection() else None


def _ends(quotient: Quotient, generator: np.random.Generator) -> Iterator[Ends]:
    """Random choices, of each way in turn."""
    ways, model = quotient.ways, quotient.model
    crossings = np.empty((0, 2), int) if ways.against_shift else _crossings(quotient)
    fixed, pivots = ways.fixed_cells.tolist(), quotient.folded(ways.fixed_moves[:, 0])
    required = [a for a, b in ways.fixed_moves.tolist() if (a, b) in model.fixed_moves]
    given = (
        None if model.closed or not model.given_ends else int(quotient.folded(np.array(model.given_ends))[0])
    )
    for _ in range(CHOICES):
        if len(crossings):
            first, last = generator.choice(crossings).tolist()
            yield Ends(first, last, True)
        if not ways.against_reverse:
            last, *others = dict.fromkeys([*fixed, *required, *generator.permutation(pivots)[:2].tolist()])
            if (first := others[0] if model.closed else given) != last:
                yield Ends(first, last, False)


def _crossings(quotient: Quotient) -> np.ndarray:
    """Pairs of the sector's cells, the second a move from the first's image or from the one before it."""
    board, reach = quotient.board, max(map(max, quotient.model.piece.leaps)) + 1
    rim = np.array(board.mask[: quotient.shape[0], : quotient.shape[1]])
    rim[reach:-reach, reach:-reach] = False
    cells = np.ravel_multi_index(np.nonzero(rim), board.shape)
    a, b = np.hstack(
        [np.stack(batch) for batch in quotient.model.geometry.moves_from(cells[quotient.holds(cells)])]
    )
    is_image = quotient.holds(quotient.ways.image(b)) | quotient.holds(quotient.ways.image(b, -1))
    return np.column_stack([quotient.folded(b), a])[
        is_image & (quotient.folded(b) != a) & quotient.allows(a, b)
    ]


def _excess(sector: Model) -> int | None:
    """How many more squares have the colour of the top left corner, if every move changes colour."""
    if not all(sum(leap) % 2 for leap in sector.piece.leaps):
        return None
    mask = sector.board.mask
    return 2 * int(np.count_nonzero(mask[::2, ::2]) + np.count_nonzero(mask[1::2, 1::2])) - sector.board.size


def _suit(model: Model, ends: Ends, excess: int | None) -> bool:
    """Whether a path that alternates in colour could join the ends."""
    signs = [1 - sum(divmod(cell, model.board.shape[1])) % 2 * 2 for cell in ends[:2] if cell is not None]
    return excess is None or abs(2 * excess - sum(signs)) == 2 - len(signs)


def _unfolded(quotient: Quotient, path: np.ndarray, shifts: bool) -> Tour:
    model, ways = quotient.model, quotient.ways
    if shifts:
        turn = 1 if quotient.allows(path[-1:], ways.image(path[:1]))[0] else -1
        copies = [path]
        while len(copies) < ways.period:
            copies.append(ways.image(copies[-1], turn))
    else:
        back = ways.image(path[::-1])
        copies = [path, back[back != path[::-1]]]
    cells = np.concatenate(copies)
    if model.closed:
        return Tour.from_cycle(model, cells)
    return Tour(
        model, cells[::-1].copy() if cells[0] == model.end_cell or cells[-1] == model.start_cell else cells
    )
