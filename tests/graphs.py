"""Graphs that are hard for their size."""

import random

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


def directed_as_undirected(size, seed):
    """A random directed graph around a cycle, with each node as a path of three: in, through and out."""
    rng, graph = random.Random(seed), nx.Graph()
    for node in range(size):
        nx.add_path(graph, range(3 * node, 3 * node + 3))
        for head in {(node + 1) % size, *rng.sample(range(size), 2)} - {node}:
            graph.add_edge(3 * node + 2, 3 * head)
    return graph


def substituted(graph, cubic, every):
    """Some nodes of three edges give way to `cubic` less a node. A tour needs a path through each copy."""
    graph = graph.copy()
    for node in [node for node, degree in graph.degree if degree == 3][::every]:
        copy = nx.relabel_nodes(cubic, lambda inner, node=node: (node, inner))
        graph.add_edges_from([*copy.edges, *zip(graph[node], copy[node, 0], strict=True)])
        graph.remove_nodes_from([node, (node, 0)])
    return nx.convert_node_labels_to_integers(graph)


def weights(reading):
    """A row of two cells and a weight for each edge that has one."""
    ends, values = reading.weights.ends.tolist(), reading.weights.values.tolist()
    return [[a, b, value] for (a, b), value in zip(ends, values, strict=True)]
