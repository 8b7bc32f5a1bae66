"""A model as a graph that has a Hamiltonian cycle exactly when the model has a tour."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.io.exports.legend import node_labels
from tourmodel.model.model import Model
from tourmodel.runtime.memory import reserve

LINES_AT_A_TIME = 1 << 16
BYTES_PER_ARC, BYTES_PER_XML_ARC = 100, 1000


class Question(NamedTuple):
    """Nodes count from 0 here, and from 1 in a file. The squares come first."""

    size: int
    arcs: np.ndarray  # a row each; if the graph is not directed, each edge once
    comments: list[str]


def hcp(model: Model) -> Iterator[str]:
    size, edges, comments = _undirected(model)
    yield "NAME : tour\n"
    yield from (f"COMMENT : {line}\n" for line in comments)
    yield f"TYPE : HCP\nDIMENSION : {size}\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n"
    yield from _lines("%d %d\n", edges)
    yield "-1\nEOF\n"


def col(model: Model) -> Iterator[str]:
    size, edges, comments = _undirected(model)
    yield from (f"c {line}\n" for line in comments)
    yield f"p edge {size} {len(edges)}\n"
    yield from _lines("e %d %d\n", edges)


def graphml(model: Model) -> Iterator[bytes]:
    """It is directed if the model has one-way moves."""
    import networkx as nx

    reserve(BYTES_PER_XML_ARC * len(model.moves.to), f"GraphML of {model.board}")
    size, arcs, comments = _question(model)
    graph = (nx.DiGraph if model.one_way else nx.Graph)(comment="\n".join(comments))
    graph.add_nodes_from(range(1, size + 1))
    graph.add_edges_from((arcs + 1).tolist())
    if not model.is_graph:
        nx.set_node_attributes(graph, dict(enumerate(map(model.board.name, model.board.cells), 1)), "square")
    nx.write_graphml(graph, file := io.BytesIO())
    yield file.getvalue()


def _lines(line: str, edges: np.ndarray) -> Iterator[str]:
    for at in range(0, len(edges), LINES_AT_A_TIME):
        part = edges[at : at + LINES_AT_A_TIME] + 1
        yield line * len(part) % tuple(part.ravel().tolist())


def _undirected(model: Model) -> Question:
    """Karp's reduction makes three nodes of each in a directed graph: a middle, an exit and an entry."""
    size, arcs, comments = question = _question(model)
    if not model.one_way:
        return question
    nodes = np.arange(size)
    edges = [np.column_stack([nodes, nodes + side * size]) for side in (1, 2)]
    way = f"Go round the cycle so that node {size + 1} comes just after node 1."
    return Question(3 * size, np.vstack([*edges, arcs + np.array([size, 2 * size])]), [*comments, way])


def _question(model: Model) -> Question:
    """Further nodes join an open tour's ends, and stand in the middle of each required move."""
    squares, cells = model.board.size, model.board.cells
    reserve(BYTES_PER_ARC * len(model.moves.to), f"the graph of {model.board}")
    tails, heads = model.moves.origins().astype(np.int64), model.moves.to.astype(np.int64)
    start, end = (
        None if cell is None else np.searchsorted(cells, [cell])
        for cell in (model.start_cell, model.end_cell)
    )
    against = np.searchsorted(cells, model.rules["one_way"].parts if model.one_way else np.empty((0, 2)))
    if model.closed and model.one_way and start is not None and end is not None:
        against = np.vstack([against, [*end, *start]])
    kept = ~np.isin(heads * squares + tails, against @ [squares, 1])
    if model.closed and squares < 3:  # there and back is no tour
        kept[:] = False
    tails, heads = tails[kept], heads[kept]
    fixed = np.searchsorted(cells, sorted(model.fixed_moves)).reshape(-1, 2) @ [squares, 1]
    is_fixed = np.isin(keys := np.minimum(tails, heads) * squares + np.maximum(tails, heads), fixed)
    middles, size = squares + np.searchsorted(fixed, keys[is_fixed]), squares + len(fixed)
    ways = [(tails[~is_fixed], heads[~is_fixed]), (tails[is_fixed], middles), (middles, heads[is_fixed])]
    if not model.closed:
        needs_two_nodes = len(model.given_ends) == 1 or squares == 1
        before, after = size, size + 1 if needs_two_nodes else size
        start, end = (np.arange(squares) if nodes is None else nodes for nodes in (start, end))
        ways += [(np.array([before]), start), (end, np.array([after]))]
        if needs_two_nodes:
            ways.append((np.array([after]), np.array([before])))
        size = after + 1
    arcs = np.vstack([np.column_stack(np.broadcast_arrays(*way)) for way in ways])
    if not model.one_way:
        arcs = np.column_stack(np.divmod(np.unique(np.sort(arcs, axis=1) @ [size, 1]), size))
    return Question(size, arcs, _comments(model, size))


def _comments(model: Model, size: int) -> list[str]:
    squares = model.board.size
    what = (
        "the model's own, in their order"
        if model.is_graph
        else "the squares in reading order, less any holes"
    )
    lines = [
        "This graph has a Hamiltonian cycle exactly when the model has a tour.",
        f"Nodes 1 to {squares} are {what}.",
    ]
    lines.append("To read the tour, go round the cycle" + ("." if model.closed else f" from node {size}."))
    if size > squares or model.one_way:
        lines.append(f"Leave out the nodes above {squares}.")
    for word, cell in (("starts", model.start_cell), ("ends", model.end_cell)):
        if cell is not None:
            lines.append(f"The tour {word} on node {np.searchsorted(model.board.cells, cell) + 1}.")
    return [*lines, *node_labels(model, np.arange(1, squares + 1))]
