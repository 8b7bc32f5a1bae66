"""A networkx graph, a list of edges, lists of neighbours, and the JSON forms of a graph, as boards."""

import itertools
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import is_integer
from tourmodel.board.readers.graphs.arcs import graph_reading, listed_reading, on_the_page, other_number
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve

Data = Mapping[Any, Any]  # the attributes of a node or an edge


def from_attributes(
    nodes: Mapping[Any, Data], edges: Sequence[tuple[Any, Any, Data, bool | None]], title: str | None = None
) -> Reading:
    """A node may have `pos`, or `x` and `y`, and an edge a `weight`. Last comes whether it is one-way."""
    place = {label: cell for cell, label in enumerate(nodes)}
    try:
        ends = np.fromiter((place[end] for edge in edges for end in edge[:2]), np.int64)
    except KeyError as error:
        raise InputError(f"an edge names {shown(error.args[0])}, which is not among the nodes") from None
    given = [edge[2].get("weight") for edge in edges]
    weights = np.fromiter(map(_number, given), float)
    fault = ""
    if odd := [given[at] for at in np.flatnonzero(np.isnan(weights)) if given[at] is not None]:
        fault = f"the weight {shown(odd[0])} is not a number"
    elif np.isnan(weights).all():
        items = (item for edge in edges for item in edge[2].items() if not isinstance(item[1], bool))
        fault = other_number(list({str(name): 0 for name, value in items if not math.isnan(_number(value))}))
    points = [_point(data) for data in nodes.values()]
    pos = on_the_page(points) if all(point is not None for point in points) else None
    remarks = []
    if pos is None and any(point is not None for point in points):
        remarks.append("skipped the nodes' positions, as some are missing or are no coordinates")
    ways = [edge[3] for edge in edges]
    return listed_reading(
        list(place), ends, weights, ways, weight_fault=fault, pos=pos, title=title, remarks=remarks
    )


def from_networkx(graph: Any) -> Reading:
    is_directed = graph.is_directed()
    edges = [(a, b, data, is_directed) for a, b, data in graph.edges(data=True)]
    return from_attributes(graph.nodes, edges, str(graph.name) or None)


def from_pairs(pairs: Any, are_arcs: bool) -> Reading:
    """Each edge is two labels, and perhaps a weight."""
    nodes: dict[Any, Data] = {}
    edges = []
    for edge in pairs if isinstance(pairs, list) else [pairs]:
        try:
            a, b, *weight = [edge] if isinstance(edge, str) else map(_label, edge)
            nodes[a] = nodes[b] = {}
            edges.append((a, b, {"weight": float(*weight)} if weight else {}, are_arcs or None))
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"board: {shown(edge)} is not an edge of two nodes and perhaps a weight"
            ) from None
    return from_attributes(nodes, edges)


def read_json_graph(text: str, read: str | None) -> Reading:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            raise InputError(f"{shown(Counter(key for key, _ in pairs).most_common(1)[0][0])} is given twice")
        return fields

    reserve(30 * len(text), "reading the JSON")
    try:
        fields = json.loads(unicodedata.normalize("NFC", text), object_pairs_hook=once_each)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON: {str(error)[:200]}") from None
    return from_mapping(fields, read)


def from_mapping(fields: Data, read: str | None) -> Reading:
    """Our own form, the node-link form of networkx and D3, or each node's neighbours."""
    if read not in (None, "edges", "arcs"):
        raise InputError(f"read: {read!r} is not for a table of nodes")
    if not fields.keys() & {"nodes", "edges", "links"}:
        return _from_neighbours(fields, read)
    nodes = fields.get("nodes")
    if isinstance(nodes, list) and nodes and all(isinstance(node, Mapping) for node in nodes):
        return _from_links(fields, read)
    if read is not None:
        raise InputError(f"read: {read!r} is for a bare list, and this board can be read in only one way")
    return _from_fields(fields)


def _from_links(fields: Data, read: str | None) -> Reading:
    way = True if read == "arcs" else None
    if "directed" in fields:
        way = bool(fields["directed"])
    try:
        nodes = {_hashable(node["id"]): node for node in fields["nodes"]}
        edges = []
        for link in fields["links" if "links" in fields else "edges"]:
            data = {key: value for key, value in link.items() if key not in ("source", "target")}
            edges.append((_hashable(link["source"]), _hashable(link["target"]), data, way))
        return from_attributes(nodes, edges)
    except (KeyError, TypeError, AttributeError):
        raise InputError(
            'each of the "nodes" needs an "id", and each of the "edges" a "source" and a "target"'
        ) from None


def _hashable(label: Any) -> Any:
    return tuple(label) if isinstance(label, list) else label


def _from_neighbours(lists: Data, read: str | None) -> Reading:
    """Each node has a list of neighbours, or a table of them with their weights or attributes."""
    arcs = []
    for node, others in lists.items():
        is_list = isinstance(others, list | tuple | set) and all(isinstance(one, Hashable) for one in others)
        if not is_list and not isinstance(others, Mapping):
            raise InputError(
                f"there is no board: {shown(node)} has {shown(others)}, and not a list of neighbours "
                'such as ["b", "c"] or {"b": 7, "c": 2}'
            )
        for other, data in (dict.fromkeys(others) if is_list else others).items():
            arcs.append((node, other, data if isinstance(data, Mapping) else {"weight": data}))
    labels = dict.fromkeys([*lists, *(arc[1] for arc in arcs)])
    are_numbers = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", str(label)) for label in labels)
    are_text = all(isinstance(node, str) for node in lists)  # as JSON's keys are, even where they are numbers
    own: dict[Any, Any] = {label: label for label in labels}
    if are_numbers:
        own = {label: int(label) for label in labels}
    elif are_text:
        own = {label: unicodedata.normalize("NFC", str(label)) for label in labels}
    pairs = dict.fromkeys((own[a], own[b]) for a, b, _ in arcs)
    lone = next(((a, b) for a, b in pairs if (b, a) not in pairs), None)
    if lone and read is None:
        raise InputError(
            f"{shown(lone[0])} lists {shown(lone[1])}, which does not list it. "
            "Add --read arcs if such moves are one-way, or --read edges if they work both ways"
        )
    edges = [(own[a], own[b], data, None if read == "edges" else True) for a, b, data in arcs]
    return from_attributes({label: {} for label in own.values()}, edges)


def _label(node: Any) -> Any:
    """An array with fractions among its weights has made floats of its nodes."""
    return int(node) if isinstance(node, float) and node.is_integer() else node


def _from_fields(fields: Data) -> Reading:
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


def _point(data: Data) -> Any:
    if (pos := data.get("pos")) is not None:
        return pos.strip("()[]! ").replace(",", " ").split() if isinstance(pos, str) else pos
    return [data[axis] for axis in "xyz" if axis in data] if "x" in data and "y" in data else None
