"""A networkx graph, a list of edges, and the JSON form of a graph, as boards."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import is_integer
from tourmodel.board.readers.graphs.arcs import graph_reading, on_the_page
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown


def from_networkx(graph: Any, remarks: Sequence[str] = ()) -> Reading:
    """Edges may have a `weight`. Nodes may have `pos`, or `x` and `y`."""
    place = {label: cell for cell, label in enumerate(graph)}
    edges = list(graph.edges(data="weight"))
    ends = np.fromiter((place[end] for edge in edges for end in edge[:2]), np.int64)
    weights = np.fromiter((_number(edge[2]) for edge in edges), float)
    if np.count_nonzero(np.isnan(weights)) > sum(edge[2] is None for edge in edges):
        remarks = [*remarks, "skipped the weights that are no numbers"]
    points = [_point(data) for _, data in graph.nodes(data=True)]
    pos = on_the_page(points) if all(point is not None for point in points) else None
    if pos is None and any(point is not None for point in points):
        remarks = [*remarks, "skipped the nodes' positions, as some are missing or are no coordinates"]
    return graph_reading(
        list(place),
        ends,
        weights=weights,
        is_directed=graph.is_directed(),
        pos=pos,
        title=str(graph.name) or None,
        remarks=remarks,
    )


def from_pairs(edges: Any) -> Reading:
    """Each edge is two labels, and perhaps a weight."""
    place: dict[Any, int] = {}
    ends, weights = [], []
    for edge in edges if isinstance(edges, list) else [edges]:
        try:
            a, b, *weight = [edge] if isinstance(edge, str) else edge
            ends += [place.setdefault(_label(node), len(place)) for node in (a, b)]
            weights.append(float(*weight) if weight else math.nan)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"board: {shown(edge)} is not an edge of two nodes and perhaps a weight"
            ) from None
    return graph_reading(list(place), np.array(ends, np.int64), weights=np.array(weights))


def _label(node: Any) -> Any:
    """An array with fractions among its weights has made floats of its nodes."""
    return int(node) if isinstance(node, float) and node.is_integer() else node


def from_fields(fields: Mapping[Any, Any]) -> Reading:
    """`nodes` lists the labels, `edges` has pairs of places in that list, and `pos` each node's point."""
    nodes, edges, points = fields.get("nodes"), fields.get("edges"), fields.get("pos")
    if set(fields) - {"pos"} != {"nodes", "edges"} or not (
        isinstance(nodes, list) and isinstance(edges, list)
    ):
        raise InputError('a graph has two lists: {"nodes": ["a", "b"], "edges": [[0, 1]]}')
    if not set(map(type, nodes)) <= {str, int}:
        for node in nodes:
            if not isinstance(node, str | int):
                raise InputError(f"nodes: {shown(node)} is neither text nor a whole number")
    pos = None if points is None else on_the_page(points)
    if points is not None and (pos is None or len(pos) != len(nodes)):
        raise InputError(f"pos: {shown(points)} is not a point such as [0, 1.5] for each node")
    return graph_reading(nodes, _ends(edges, len(nodes)), pos=pos)


def _ends(edges: list[Any], size: int) -> np.ndarray:
    if set(map(type, edges)) <= {list} and set(map(len, edges)) <= {2}:  # as JSON gives them: check in bulk
        ends = list(itertools.chain.from_iterable(edges))
        if set(map(type, ends)) <= {int} and min(ends, default=0) >= 0 and max(ends, default=-1) < size:
            return np.array(ends, np.int64)
    for edge in edges:
        is_pair = isinstance(edge, list | tuple) and len(edge) == 2
        if not (is_pair and all(is_integer(end) and 0 <= end < size for end in edge)):
            raise InputError(f"edges: {shown(edge)} is not a pair of places from 0 to {size - 1}")
    return np.array(edges, np.int64)


def _number(weight: Any) -> float:
    try:
        return math.nan if weight is None else float(weight)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _point(data: Mapping[str, Any]) -> Any:
    if (pos := data.get("pos")) is not None:
        return pos.strip("()[]! ").replace(",", " ").split() if isinstance(pos, str) else pos
    return [data[axis] for axis in "xyz" if axis in data] if "x" in data and "y" in data else None
