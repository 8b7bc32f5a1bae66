"""GraphML. networkx reads no graph that mixes arcs with edges, and drops a key's default."""

import re
from typing import Any
from xml.etree import ElementTree

from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.graphs.objects import from_attributes
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve

IS_DIRECTED = {"directed": True, "true": True, "1": True, "undirected": False, "false": False, "0": False}


def read_graphml(text: str) -> Reading:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text)
    if entity := re.search("<!ENTITY", text):
        raise InputError(f"{line_of(text, entity.start())}: XML entities are not read")
    if len(graphs := list(re.finditer(r"<graph[\s>]", text))) > 1:
        raise InputError(f"{line_of(text, graphs[1].start())}: a second graph begins. Give one at a time")
    if hyperedge := re.search(r"<hyperedge[\s>]", text):
        raise InputError(f"{line_of(text, hyperedge.start())}: hyperedges are not read")
    reserve(30 * len(text), "reading the GraphML")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"the GraphML is damaged or cut short: {str(error)[:200]}") from None
    if (graph := root.find("{*}graph")) is None:
        raise InputError("the GraphML has no graph")
    keys = {key.get("id"): key for key in root.iterfind("{*}key")}
    nodes: dict[str | None, dict[str, Any]] = {}
    defaults = _defaults(keys, "node")
    for node in graph.iterfind("{*}node"):
        if node.get("id") is None or node.get("id") in nodes:
            raise InputError(f"a node has no id of its own: {shown(node.get('id'))}")
        nodes[node.get("id")] = defaults | _data(node, keys) | _yed_place(node)
    edges, defaults = [], _defaults(keys, "edge")
    for edge in graph.iterfind("{*}edge"):
        way = edge.get("directed", graph.get("edgedefault", "undirected")).strip().lower()
        if way not in IS_DIRECTED:
            raise InputError(f"an edge is neither directed nor undirected, but {shown(way)}")
        edges.append((edge.get("source"), edge.get("target"), defaults | _data(edge, keys), IS_DIRECTED[way]))
    return from_attributes(nodes, edges)


def _defaults(keys: dict[Any, ElementTree.Element], kind: str) -> dict[str, Any]:
    found = [
        (key, key.findtext("{*}default")) for key in keys.values() if key.get("for", "all") in (kind, "all")
    ]
    return {_name(key): _value(key, text) for key, text in found if text is not None}


def _data(element: ElementTree.Element, keys: dict[Any, ElementTree.Element]) -> dict[str, Any]:
    """A key that was never declared is named by its id."""
    data = {}
    for item in element.iterfind("{*}data"):
        key = keys.get(item.get("key"), item)
        if item.text and item.text.strip():
            data[_name(key)] = _value(key, item.text)
    return data


def _name(key: ElementTree.Element) -> str:
    return (key.get("attr.name") or key.get("id") or key.get("key") or "").lower()


def _value(key: ElementTree.Element, text: str) -> str | bool:
    return text.strip().lower() in ("true", "1") if key.get("attr.type") == "boolean" else text.strip()


def _yed_place(node: ElementTree.Element) -> dict[str, Any]:
    """yEd counts y downward."""
    place = node.find(".//{*}Geometry")
    if place is None:
        return {}
    return {"x": place.get("x"), "y": ("-" + place.get("y", "")).removeprefix("--")}
