"""Step 4: hand CP-SAT a window around a cycle that will not join."""

from collections.abc import Collection

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.cycles import Cycles, boundary
from tourmodel.problem.mates import CycleCover, link
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.job import Job


def around(moves: Moves, seeds: np.ndarray, most: int) -> np.ndarray:
    """The `most` nodes nearest to `seeds`, ascending. Give it a graph without the dummy."""
    window = layer = np.unique(seeds[seeds < moves.size])[:most]
    while len(layer) and len(window) < most:
        layer = np.setdiff1d(moves.leaving(layer)[1], window)[: most - len(window)]
        window = np.concatenate([window, layer])
    return np.sort(window)


def join_in_window(
    graph: TourGraph, cover: CycleCover, cycles: Cycles, stray: int, most: int, job: Job
) -> bool:
    """Try to join the cycle `stray` to its largest neighbour, changing only moves among `most` nodes."""
    moves, mates = graph.square_moves, cover.mates
    if not len(seeds := boundary(cover, cycles, cycles.nodes(stray))):
        return False
    window = around(moves, seeds if len(seeds) < most // 2 else seeds[most % len(seeds) :][:1], most)
    labels, counts = np.unique(cycles.label[window], return_counts=True)
    host = labels[np.where(labels == stray, 0, counts).argmax()]
    joined = labels[(labels == stray) | (labels == host) | (counts == cycles.sizes[labels])]
    return reweave(graph, mates, cycles, window[np.isin(cycles.label[window], joined)], job, most / 2000)


def reweave(
    graph: TourGraph,
    mates: np.ndarray,
    cycles: Cycles,
    window: np.ndarray,
    job: Job,
    effort: float,
    optional: Collection[int] = (),
) -> bool:
    """Make one cycle of all those that `window` touches, with as many of the `optional` nodes as can be.

    Each stretch of cycle outside the window becomes one node, tied to its two ends.
    """
    import networkx as nx

    from tourmodel.search.exact.cpsat.circuit import Circuit
    from tourmodel.search.exact.cpsat.running import SOLVED, run_solver

    a, b = graph.moves.leaving(window)
    inner = np.isin(b, window)
    shrunk = nx.Graph()
    shrunk.add_nodes_from(window.tolist())
    shrunk.add_edges_from(zip(a[inner].tolist(), b[inner].tolist(), strict=True))
    for stretch in _stretches(cycles, window):
        if stretch[0] == stretch[1]:  # a cycle that touches the window at one node can join nothing
            return False
        shrunk.add_edges_from((stretch, end) for end in stretch[:2])
    circuit = Circuit(shrunk, optional=optional)
    required = {(a, b) for a, b in graph.fixed[np.isin(graph.fixed, window).all(axis=1)].tolist()}
    for move in sorted(required):
        circuit.require(*move)
    if optional:
        circuit.model.add(sum(circuit.skips.values()) < int((cycles.label[window] < 0).sum()))
        circuit.model.minimize(sum(circuit.skips.values()))
    level = 2 if optional else 0
    status, solver = run_solver(circuit.model, job, linearization_level=level, max_deterministic_time=effort)
    if status not in SOLVED:
        return False
    order = circuit.order(solver.boolean_value)
    left_out = [(node, node) for node, skip in circuit.skips.items() if solver.boolean_value(skip)]
    _rewire(mates, window, required, [*zip(order, order[1:] + order[:1], strict=True), *left_out])
    return True


def _stretches(cycles: Cycles, window: np.ndarray) -> list[tuple[int, int, int]]:
    """For each stretch outside the window: the window's nodes at its two ends, and a number of its own."""
    inside = np.zeros(len(cycles.label), bool)
    inside[window] = True
    places = np.flatnonzero(inside[cycles.order])
    stretches: list[tuple[int, int, int]] = []
    for cycle in np.unique(cycles.label[cycles.order[places]]):
        own = places[(cycles.starts[cycle] <= places) & (places < cycles.starts[cycle + 1])]
        following = np.roll(own, -1)
        apart = (following - own) % cycles.sizes[cycle] != 1
        ends = cycles.order[own[apart]].tolist(), cycles.order[following[apart]].tolist(), own[apart].tolist()
        stretches += zip(*ends, strict=True)
    return stretches


def _rewire(
    mates: np.ndarray, window: np.ndarray, required: set[tuple[int, int]], steps: list[tuple]
) -> None:
    """Replace the moves inside the window. Required ones stay in their slots."""
    rows = mates[window]
    rows[np.isin(rows, window)] = -1
    before = mates[window]
    for row, slot in np.argwhere(rows != before).tolist():
        if tuple(sorted((int(window[row]), int(before[row, slot])))) in required:
            rows[row, slot] = before[row, slot]
    mates[window] = rows
    for a, b in steps:
        if isinstance(a, int) and isinstance(b, int) and (min(a, b), max(a, b)) not in required:
            link(mates, a, b)
