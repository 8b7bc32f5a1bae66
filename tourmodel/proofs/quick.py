"""The proofs that need only counting."""

import numpy as np

from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.proofs.colours import colours
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.wording import described


def quick_proof(loop: Loop) -> Reason | None:
    if loop.model.board.size == 1 and not loop.model.closed:
        return None
    return overloaded(loop) or dead_end(loop) or split(loop) or colours(loop)


def overloaded(loop: Loop) -> Reason | None:
    """A square with more required moves than a tour can make there."""
    nodes, counts = np.unique(loop.fixed, return_counts=True)
    if not (counts > 2).any():
        return None
    node, count = nodes[counts > 2][:1], counts[counts > 2][0]
    name = loop.model.board.names(loop.cells(node))
    if node[0] in loop.ends and not loop.model.closed:
        text = f"{name} is an end of the tour, so it has one move, but {count - 1} are required there."
    else:
        text = f"A tour enters {name} once and leaves it once, but {count} moves are required there."
    return Reason("crowding", text, Proof((Group(-1, loop.cells(node)),)))


def dead_end(loop: Loop) -> Reason | None:
    model, degrees, names = loop.model, loop.model.moves.degrees(), loop.model.board.names
    if len(cells := loop.cells(np.flatnonzero(degrees == 0)[:1])):
        return Reason("dead-end", f"No move leads to or from {names(cells)}.", Proof((Group(1, cells),)))
    if not len(tips := np.flatnonzero(degrees == 1)):
        return None
    if model.closed:
        cells, only = loop.cells(tips[:1]), names(loop.cells(model.moves.neighbours(tips[0])))
        text = f"{names(cells)} has only one move, to {only}, and a closed tour needs a way in and a way out."
        return Reason("dead-end", text, Proof((Group(1, cells),)))
    free, given = 2 - len(loop.ends), names(model.given_ends)
    if len(cells := loop.cells(np.setdiff1d(tips, loop.ends)[: free + 1])) <= free:
        return None
    subject = "has only one move, so it" if len(cells) == 1 else "have only one move each, so each"
    limit = (f"the ends are {given}", f"a tour has only two, and one is {given}", "a tour has only two")[free]
    text = f"{names(cells)} {subject} would have to be an end of the tour. But {limit}."
    return Reason("dead-end", text, Proof((Group(1, cells),), ends=-1))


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
