"""The proofs that need only counting: dead ends, a split board, and colours."""

import numpy as np

from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.board.board import listed, plural
from tourmodel.model.model import Model
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.wording import described, noun, shade


def quick_proof(loop: Loop) -> Reason | None:
    if loop.size == 2 and not loop.model.closed:
        return None
    return overloaded(loop) or dead_end(loop) or split(loop) or _graph_colours(loop)


def overloaded(loop: Loop) -> Reason | None:
    """A square with more required moves than a tour can make there."""
    nodes, counts = np.unique(loop.fixed, return_counts=True)
    if not (counts > 2).any():
        return None
    node = nodes[counts > 2][:1]
    name, is_end = loop.model.board.name(loop.cells(node)[0]), node[0] in loop.ends
    if is_end and not loop.model.closed:
        text = f"{name} is an end of the tour, so it has one move, but more than one is required there."
    else:
        text = f"A tour enters {name} once and leaves it once, but {counts[counts > 2][0]} moves are required there."
    return Reason("crowding", text, Proof((Group(-1, loop.cells(node)),)))


def dead_end(loop: Loop) -> Reason | None:
    model, degrees = loop.model, loop.model.moves.degrees()
    name = model.board.name
    if len(cells := loop.cells(np.flatnonzero(degrees == 0)[:1])):
        text = f"No move leads to or from {name(cells[0])}."
        return Reason("dead-end", text, Proof((Group(1, cells),)))
    tips = np.flatnonzero(degrees == 1)
    if model.closed and len(tips):
        cells, only = loop.cells(tips[:1]), loop.cells(model.moves.neighbours(tips[0]))[0]
        text = f"{name(cells[0])} has only one move, to {name(only)}, and a closed tour needs a way in and a way out."
        return Reason("dead-end", text, Proof((Group(1, cells),)))
    free = 2 - len(loop.ends)
    if not model.closed and len(cells := loop.cells(np.setdiff1d(tips, loop.ends)[: free + 1])) > free:
        subject = "has only one move, so it" if len(cells) == 1 else "have only one move each, so each"
        taken = f"the ends are {model.board.names(model.given_ends)}" if not free else "a tour has only two"
        given = f", and one of them is {name(model.given_ends[0])}" if free == 1 else ""
        text = (
            f"{model.board.names(cells)} {subject} would have to be an end of the tour. But {taken}{given}."
        )
        return Reason("dead-end", text, Proof((Group(1, cells),), ends=-1))
    return None


def split(loop: Loop) -> Reason | None:
    model, parts = loop.model, loop.parts
    if len(parts.odd) == 1:
        return None
    smallest = np.argsort(parts.sizes, kind="stable")[: 1 if model.closed else 2]
    regions = tuple(Group(1, loop.cells(parts.members(part))) for part in smallest)
    text = (
        f"The board falls into {len(parts.odd):,} parts with no move between them: "
        f"nothing leads from {described(model, regions[0].cells)} to the rest."
    )
    return Reason("split", text, Proof(regions=regions, ends=0 if model.closed else -1))


def _graph_colours(loop: Loop) -> Reason | None:
    if loop.parts.odd.any():
        return None
    side = loop.parts.side
    ones = int(np.count_nonzero(side))
    commoner = _too_common(loop.model, (len(side) - ones, ones), side[loop.ends].tolist())
    if commoner is None:
        return None
    return _colours(loop.model, *(loop.cells(np.flatnonzero(side == s)) for s in (commoner, 1 - commoner)))


def solid_colours(model: Model) -> Reason | None:
    """The colour proof of a solid flat board, which needs no graph if every leap changes a chessboard's colour."""
    rows, columns = model.board.shape
    ones = model.board.size // 2
    ends = [sum(divmod(cell, columns)) % 2 for cell in model.given_ends]
    if (commoner := _too_common(model, (model.board.size - ones, ones), ends)) is None:
        return None
    side = ((np.arange(rows) % 2 == 1)[:, None] ^ (np.arange(columns) % 2 == 1)).ravel()
    return _colours(model, *(np.flatnonzero(side == s).astype(np.int32) for s in (commoner, 1 - commoner)))


def _too_common(model: Model, counts: tuple[int, int], end_sides: list[int]) -> int | None:
    """The colour that has more squares than a tour, alternating from end to end, could visit."""
    for side in (0, 1):
        spare = 0 if model.closed else 1 - end_sides.count(1 - side)
        if counts[side] - counts[1 - side] > spare:
            return side
    return None


def _colours(model: Model, more: np.ndarray, fewer: np.ndarray) -> Reason:
    shades = shade(model, more), shade(model, fewer)
    if set(shades) == {"dark", "light"}:
        opening = "Every move changes colour"
    else:
        shades = "dark", "light"
        opening = f"Colour {model.board.name(more[0])} dark, its neighbours light, theirs dark, and so on. Every move changes colour"
    counts = f"the board has {len(more):,} {shades[0]} and {plural(len(fewer), f'{shades[1]} {noun(model)}')}"
    wrong = [model.board.name(cell) for cell in model.given_ends if cell in fewer]
    excess, hint = len(more) - len(fewer), ""
    if model.closed:
        text = f"{opening}, so a closed tour has as many {noun(model)}s of one colour as of the other. But {counts}."
        hint = f"Removing {'one' if excess == 1 else f'{excess:,}'} {shades[0]} {noun(model)}{'s' * (excess > 1)} would balance the colours."
    elif excess > 1:
        text = f"{opening}, so a tour can have only one more {noun(model)} of one colour. But {counts}."
    elif excess == 1:
        text = (
            f"{opening}, and {counts}, so a tour must start and end on {shades[0]}. "
            f"But {listed(wrong)} {'is' if len(wrong) == 1 else 'are'} {shades[1]}."
        )
    else:
        text = f"{opening}, and {counts}, so a tour's ends differ in colour. But {listed(wrong)} are both {shades[1]}."
    proof = Proof((Group(1, more), Group(-1, fewer)), ends=0 if model.closed else -1)
    return Reason("colours", text, proof, hint)
