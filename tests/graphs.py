"""Graphs that are hard for their size."""

import networkx as nx


def petersen(spokes):
    """The generalised Petersen graph GP(n, 2), which has no tour exactly when n is 5 modulo 6."""
    graph = nx.empty_graph(2 * spokes)
    for at in range(spokes):
        inner = spokes + at
        graph.add_edges_from([(at, (at + 1) % spokes), (at, inner), (inner, spokes + (at + 2) % spokes)])
    return graph


def rooms(size=12):
    """Two rooms and three corridors, the nodes 30 to 32. A tour would end in the wrong room."""
    graph = nx.disjoint_union(nx.complete_graph(size), nx.complete_graph(size))
    for door in range(3):
        nx.add_path(graph, [door, 30 + door, size + door])
    return graph
