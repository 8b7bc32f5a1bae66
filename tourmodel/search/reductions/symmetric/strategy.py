"""Choose the ends of a path through the sector, have the weave find one, and join it to its images."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.proofs.symmetry import Ways
from tourmodel.search.job import Job, Outcome
from tourmodel.search.named import WEAVE
from tourmodel.search.plain import SMALL_SQUARES
from tourmodel.search.reductions.symmetric.quotient import Quotient

SECTOR_TRIES, GRAPH_TRIES = 3, 24
SQUARES_PER_ONE_WAY = 32  # with fewer, forbidding those moves and their images leaves too few
HUGE = 4_000_000  # squares
CHOICES = 200  # of ends, among which to look for some of the right colours


class Ends(NamedTuple):
    """Cells of the sector. The symmetry `shifts` the tour, or else reverses it about `last`."""

    first: int | None
    last: int
    shifts: bool


def in_sector(model: Model, job: Job) -> Outcome | None:
    """The quick way, which needs no move graph of the board: a path that never leaves the sector."""
    if "one_way" in model.rules:
        return _avoiding_one_way(model, job)
    if model.board.size <= SMALL_SQUARES or not (ways := Ways(model)).apply:
        return None
    if (
        reason := ways.objection()
    ):  # on a board of moderate size, a proof that can be checked gets its turn first
        return reason if model.board.size > HUGE else None
    quotient, generator = Quotient(ways), np.random.default_rng(job.seed)
    if (sector := quotient.sector) is None:
        return None
    excess = _excess(sector)
    choices = (ends for ends in islice(_ends(quotient, generator), CHOICES) if _suit(model, ends, excess))
    for ends in islice(choices, SECTOR_TRIES):
        first, last = (None if cell is None else model.board.square(cell) for cell in ends[:2])
        if path := _path(sector.replace(start=first, end=last), job):
            cells = path.cells + path.cells // quotient.shape[1] * (model.board.shape[1] - quotient.shape[1])
            return _unfolded(quotient, cells, ends.shifts)
    return None


def in_quotient(model: Model, job: Job) -> Outcome | None:
    """A path may cross the sector's edges as often as it likes, as odd shapes and given moves need."""
    if not (ways := Ways(model)).apply:
        return None
    if (reason := ways.objection()) or model.board.size <= SMALL_SQUARES:
        return reason
    quotient, generator = Quotient(ways), np.random.default_rng(job.seed)
    for ends in islice(_ends(quotient, generator), GRAPH_TRIES):
        first, last = (
            None if cell is None else [int(np.searchsorted(quotient.cells, cell))] for cell in ends[:2]
        )
        path = _path(quotient.graph(generator).replace(start=first, end=last), job)
        if path and (cells := quotient.lifted(quotient.cells[path.cells], ends.shifts)) is not None:
            tour = _unfolded(quotient, cells, ends.shifts)
            if not (
                model.fixed_moves and tour_faults(tour)
            ):  # of two moves between two orbits, one was required
                return tour
    return None


def _avoiding_one_way(model: Model, job: Job) -> Tour | None:
    """A tour that makes none of a few one-way moves keeps them all. That there is none proves nothing."""
    moves = {(min(move), max(move)) for move in model.rules["one_way"].parts}
    if len(moves) * SQUARES_PER_ONE_WAY > model.board.size or moves & model.fixed_moves:
        return None
    forbid = [model.board.points(move).tolist() for move in sorted(moves | model.forbidden_moves)]
    stricter = model.replace(one_way=None, forbid=forbid)
    outcome = in_sector(stricter, job) or in_quotient(stricter, job)
    return Tour(model, outcome.cells) if isinstance(outcome, Tour) else None


def _path(model: Model, job: Job) -> Tour | None:
    try:
        outcome = WEAVE.run(model, job)
    except UndecidedError:
        job.check()
        return None
    return outcome if isinstance(outcome, Tour) else None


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
