"""The primal heuristic: patch a solution's cycles into one, by swaps of two moves."""

import networkx as nx
import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.model.moves import partners
from tourmodel.problem.cycles import swap_all
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.exact.mip.program import Program


def patched(program: Program, made: nx.DiGraph, seed: int) -> Tour | None:
    """Swaps know no rules, so the checker says whether the result is a tour."""
    if program.is_directed or not program.model.covers_all:
        return None
    graph, place = TourGraph(program.model), {node: at for at, node in enumerate(program.graph)}
    pairs = [(place[a], place[b]) for a, b in made.edges if place[a] < place[b]]
    ends = [place[node] for node in made for _ in range(2 - made.out_degree(node))]
    if len(set(ends)) < len(ends):
        return None
    mates = partners(graph.size, np.array(pairs + [(end, graph.dummy) for end in ends]))
    unlocked, needed = np.zeros(graph.size, np.uint8), np.zeros(graph.size, bool)
    cycles = swap_all(CycleCover(graph.moves, mates, unlocked, needed, new_rng(seed), graph.free_dummy))
    tour = graph.tour(cycles.order) if cycles.number == 1 else None
    return None if tour is None or tour_faults(tour) else tour
