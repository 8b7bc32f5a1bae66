"""The colour proof: every move changes colour, and one colour has too many squares."""

import functools

import numpy as np

from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.board.geometry import TWISTED
from tourmodel.board.tiling import SQUARES
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.wording import noun, shade
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural


def colours(graph: TourGraph) -> Reason | None:
    """For a connected board, with the colours that its graph has."""
    if graph.parts.odd.any():
        return _one_of_three(graph.model)
    side = graph.parts.side
    ones = int(np.count_nonzero(side))
    if (commoner := _too_common(graph.model, (len(side) - ones, ones), side[graph.ends].tolist())) is None:
        return None
    return _reason(graph.model, *(graph.cells(np.flatnonzero(side == s)) for s in (commoner, 1 - commoner)))


def _one_of_three(model: Model) -> Reason | None:
    """Hexagons have three colours. If every leap changes colour, none can have over half the steps."""
    board, tiling = model.board, model.geometry.tiling
    if len(tiling.shades) != 3 or not all(across % 3 for _, across in model.geometry.leaps):
        return None
    painted = tiling.colours(board.points(board.cells), board.shape)
    commonest = int(np.bincount(painted).argmax())
    more, fewer = board.cells[painted == commonest], board.cells[painted != commonest]
    if len(more) - len(fewer) <= (not model.closed):
        return None
    shade = tiling.shades[commonest]
    text = (
        f"Every move changes colour, so a tour visits another colour between any two {shade} squares. "
        f"But the board has {len(more):,} {shade} squares and only {plural(len(fewer), 'other')}."
    )
    return Reason("colours", text, Proof((Group(1, more), Group(-1, fewer)), ends=-(not model.closed)))


def chequered_colours(model: Model, excess: int) -> Reason | None:
    """For a board of squares or cubes with `excess` more of an even sum of coordinates than of an odd one.

    If every move changes that sum's parity, the graph is chequered, so is not built.
    """
    board, geometry = model.board, model.geometry
    has_seam = model.wrap in TWISTED or any(board.shape[axis] % 2 for axis in geometry.wrapped)
    if has_seam or geometry.tiling is not SQUARES or not all(sum(leap) % 2 for leap in model.piece.leaps):
        return None
    ends = (board.points(model.given_ends).sum(axis=1) % 2).tolist()
    if (commoner := _too_common(model, (excess, 0), ends)) is None:
        return None
    reserve(14 * board.mask.size, f"the proof for {board}")
    side = functools.reduce(np.logical_xor.outer, (np.arange(length) % 2 == 1 for length in board.shape))
    more, fewer = (
        np.flatnonzero((side == bool(s)) & board.mask).astype(np.int32) for s in (commoner, 1 - commoner)
    )
    return _reason(model, more, fewer)


def _too_common(model: Model, counts: tuple[int, int], end_sides: list[int]) -> int | None:
    """The colour that has more squares than a tour, alternating from end to end, could visit."""
    for side in (0, 1):
        spare = 0 if model.closed else 1 - end_sides.count(1 - side)
        if counts[side] - counts[1 - side] > spare:
            return side
    return None


def _reason(model: Model, more: np.ndarray, fewer: np.ndarray) -> Reason:
    common, rare, square = shade(model, more), shade(model, fewer), noun(model)
    text = "Every move changes colour"
    if {common, rare} != {"dark", "light"}:
        common, rare = "dark", "light"
        text = (
            f"Colour {model.board.name(more[0])} dark, its neighbours light, theirs dark, and so on. {text}"
        )
    counts = f"the board has {len(more):,} {common} and {plural(len(fewer), f'{rare} {square}')}"
    wrong, excess, hint = [cell for cell in model.given_ends if cell in fewer], len(more) - len(fewer), ""
    culprits = f"{model.board.names(wrong)} {'is' if len(wrong) == 1 else 'are both'} {rare}"
    if model.closed:
        text += f", so a closed tour has as many {square}s of one colour as of the other. But {counts}."
        surplus = f"one {common} {square}" if excess == 1 else plural(excess, f"{common} {square}")
        hint = f"Removing {surplus} would balance the colours."
    elif excess > 1:
        text += f", so a tour can have only one more {square} of one colour. But {counts}."
    elif excess == 1:
        text += f", and {counts}, so a tour must start and end on {common}. But {culprits}."
    else:
        text += f", and {counts}, so a tour's ends differ in colour. But {culprits}."
    return Reason("colours", text, Proof((Group(1, more), Group(-1, fewer)), ends=-(not model.closed)), hint)
