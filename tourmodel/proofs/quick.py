"""The proofs that need only counting."""

import numpy as np

from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.colours import colours
from tourmodel.proofs.wording import described


def quick_proof(graph: TourGraph) -> Reason | None:
    if graph.model.board.size == 1 and not graph.model.closed:
        return None
    return overloaded(graph) or dead_end(graph) or split(graph) or colours(graph)


def overloaded(graph: TourGraph) -> Reason | None:
    """A square with more required moves than a tour can make there."""
    nodes, counts = np.unique(graph.fixed, return_counts=True)
    if not (counts > 2).any():
        return None
    node, count = nodes[counts > 2][:1], counts[counts > 2][0]
    name = graph.model.board.names(graph.cells(node))
    if node[0] in graph.ends and not graph.model.closed:
        text = f"{name} is an end of the tour, so it has one move, but {count - 1} are required there."
    else:
        text = f"A tour enters {name} once and leaves it once, but {count} moves are required there."
    return Reason("crowding", text, Proof((Group(-1, graph.cells(node)),)))


def dead_end(graph: TourGraph) -> Reason | None:
    model, degrees, names = graph.model, graph.square_moves.degrees(), graph.model.board.names
    if len(cells := graph.cells(np.flatnonzero(degrees == 0)[:1])):
        return Reason("dead-end", f"No move leads to or from {names(cells)}.", Proof((Group(1, cells),)))
    if not len(tips := np.flatnonzero(degrees == 1)):
        return None
    if model.closed:
        cells, only = graph.cells(tips[:1]), names(graph.cells(graph.square_moves.neighbours(tips[0])))
        text = f"{names(cells)} has only one move, to {only}, and a closed tour needs a way in and a way out."
        return Reason("dead-end", text, Proof((Group(1, cells),)))
    free, given = 2 - len(graph.ends), names(model.given_ends)
    if len(cells := graph.cells(np.setdiff1d(tips, graph.ends)[: free + 1])) <= free:
        return None
    subject = "has only one move, so it" if len(cells) == 1 else "have only one move each, so each"
    limit = (f"the ends are {given}", f"a tour has only two, and one is {given}", "a tour has only two")[free]
    text = f"{names(cells)} {subject} would have to be an end of the tour. But {limit}."
    return Reason("dead-end", text, Proof((Group(1, cells),), ends=-1))


def split(graph: TourGraph) -> Reason | None:
    model, parts = graph.model, graph.parts
    if len(parts.odd) == 1:
        return None
    smallest = np.argsort(parts.sizes, kind="stable")[: 1 if model.closed else 2]
    regions = tuple(Group(1, graph.cells(parts.members(part))) for part in smallest)
    text = (
        f"The board falls into {len(parts.odd):,} parts with no move between them: "
        f"nothing leads from {described(model, regions[0].cells)} to the rest."
    )
    return Reason("split", text, Proof(regions=regions, ends=0 if model.closed else -1))
