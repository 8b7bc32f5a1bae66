"""Graphs as boards: from networkx, from an answer's JSON, and from TSPLIB and DIMACS files."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import GraphBoard, Square, is_integer
from tourmodel.board.readers.files import line_of
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.memory import reserve
from tourmodel.words import plural

MAX_NODES = 50_000_000  # that a file may declare
FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
TSPLIB = re.compile(r"^[ \t]*(?:DIMENSION[ \t]*:|(?:EDGE_DATA|NODE_COORD|EDGE_WEIGHT)_SECTION)", FLAGS)
DIMACS = re.compile(r"^[ \t]*(?:p[ \t]+[a-z]{2,}[ \t]+\d+[ \t]+\d+|e[ \t]+\d+[ \t]+\d+[ \t]*\ne[ \t])", FLAGS)
NOT_DIMACS = re.compile(
    r"^(?![ \t]*+(?:[c%#].*|[pn][ \t].*|e(?:[ \t]+\d{1,10}){2}(?:[ \t]+\S+)?)?[ \t]*$).+", FLAGS
)


def from_networkx(graph: Any) -> Reading:
    if graph.is_directed():
        raise InputError("the graph is directed, but a move works both ways: pass graph.to_undirected()")
    place = {label: cell for cell, label in enumerate(graph)}
    ends = np.fromiter((place[end] for edge in graph.edges() for end in edge), np.int64)
    return _reading(list(place), ends, str(graph.name) or None)


def from_fields(fields: Mapping[Any, Any]) -> Reading:
    """`nodes` lists the labels, and `edges` has pairs of places in that list."""
    nodes, edges = fields.get("nodes"), fields.get("edges")
    if set(fields) != {"nodes", "edges"} or not isinstance(nodes, list) or not isinstance(edges, list):
        raise InputError('a graph has two lists: {"nodes": ["a", "b"], "edges": [[0, 1]]}')
    for node in nodes:
        if not isinstance(node, str | int):
            raise InputError(f"nodes: {shown(node)} is neither text nor a whole number")
    for edge in edges:
        is_pair = isinstance(edge, list | tuple) and len(edge) == 2
        if not (
            is_pair and all((type(end) is int or is_integer(end)) and 0 <= end < len(nodes) for end in edge)
        ):
            raise InputError(f"edges: {shown(edge)} is not a pair of places from 0 to {len(nodes) - 1}")
    return _reading(nodes, np.array(edges, np.int64))


def read_tsplib(text: str) -> Reading:
    """A Hamiltonian cycle problem, as a list of edges or of each node's neighbours."""
    head = dict(re.findall(r"^[ \t]*(\w+)[ \t]*:[ \t]*(\S*)", text[:100_000].upper(), FLAGS))
    if (kind := head.get("TYPE", "HCP")) != "HCP":
        raise InputError(f"its TYPE is {shown(kind)}, and only HCP is read")
    section = re.search(r"^[ \t]*EDGE_DATA_SECTION[ \t:]*", text, FLAGS)
    if not section or not re.fullmatch("[0-9]{1,10}", head.get("DIMENSION", "")):
        raise InputError(f"a TSPLIB graph needs {'a DIMENSION' if section else 'an EDGE_DATA_SECTION'}")
    if fixed := re.search(r"^[ \t]*FIXED_EDGES\w*", text, FLAGS):
        raise InputError(f"{line_of(text, fixed.start())}: FIXED_EDGES is not read; give them with --require")
    data, ended = re.subn(r"\bEOF\s*\Z", "", text[section.end() :], flags=FLAGS)
    if stray := re.search(r"(?<!\S)(?!(?:-1|\d{1,10})(?!\S))\S+", data, FLAGS):
        raise InputError(f"{line_of(text, section.end() + stray.start())}: {shown(stray[0])} is not a node")
    numbers = np.array(data.split(), np.int64)
    if not ended and -1 not in numbers[-1:]:
        raise InputError("the file is cut short: the edges end with neither -1 nor EOF")
    form = head.get("EDGE_DATA_FORMAT", "EDGE_LIST")
    if form not in ("EDGE_LIST", "ADJ_LIST"):
        raise InputError(f"EDGE_DATA_FORMAT is {shown(form)}, not EDGE_LIST or ADJ_LIST")
    ends = _adjacent(numbers) if form == "ADJ_LIST" else numbers[:-1] if -1 in numbers[-1:] else numbers
    if form == "EDGE_LIST" and (odd := re.search(r"^[ \t]*\d+[ \t]*$", data, FLAGS)):
        raise InputError(f"{line_of(text, section.end() + odd.start())}: an edge needs two nodes")
    if len(ends) % 2:
        raise InputError("an edge needs two nodes, and the list has one over")
    return _numbered(int(head["DIMENSION"]), ends, text, section.end())


def read_dimacs(text: str) -> Reading:
    """A line `p edge NODES EDGES`, then `e A B` for each edge. Weights mean nothing to a tour."""
    problems = list(re.finditer(r"^[ \t]*p[ \t]+(\w+)[ \t]+(\d{1,10})[ \t]+(\d{1,10})[ \t]*$", text, FLAGS))
    if len(problems) != 1:
        raise InputError("a DIMACS graph needs one line such as 'p edge 20 30'")
    problem = problems[0]
    if problem[1].lower() not in ("edge", "edges", "col"):
        raise InputError(
            f"the problem is {shown(problem[1])}, and only undirected graphs ('p edge') are read"
        )
    if stray := NOT_DIMACS.search(text):
        raise InputError(f"{line_of(text, stray.start())}: {shown(stray[0])} is not an edge such as 'e 1 2'")
    ends = np.array(" ".join(re.findall(r"^[ \t]*e[ \t]+(\d+[ \t]+\d+)", text, FLAGS)).split(), np.int64)
    reading = _numbered(int(problem[2]), ends, text, problem.end())
    assert isinstance(reading.board, GraphBoard)
    if int(problem[3]) not in (len(ends) // 2, len(reading.board.edges)):  # some files list each edge twice
        raise InputError(
            f"{line_of(text, problem.start())} promises {problem[3]} edges, but there are {len(ends) // 2}"
        )
    return reading


def _adjacent(numbers: np.ndarray) -> np.ndarray:
    """From runs of a node, its neighbours and -1."""
    is_node = numbers != -1
    is_head = is_node & ~np.append(False, is_node[:-1])[: len(numbers)]
    is_neighbour = is_node & ~is_head
    heads = numbers[is_head][np.cumsum(is_head)[is_neighbour] - 1]
    return np.stack([heads, numbers[is_neighbour]], axis=1).ravel()


def _numbered(size: int, ends: np.ndarray, text: str, start: int) -> Reading:
    """Nodes keep the file's numbers, which count from 1."""
    if size > MAX_NODES:
        raise InputError(f"the graph has {size:,} nodes, and the limit is {MAX_NODES:,}")
    if len(wild := ends[(ends < 1) | (ends > size)]):
        found = re.compile(rf"(?<!\S)0*{wild[0]}(?!\S)").search(text, start)
        place = f"{line_of(text, found.start())}: " if found else ""
        raise InputError(f"{place}there is no node {wild[0]}: they run from 1 to {size}")
    return _reading(range(1, size + 1), ends - 1)


def _reading(labels: Sequence[Square], ends: np.ndarray, title: str | None = None) -> Reading:
    reserve(len(labels) + 30 * ends.size, "the graph")
    board = GraphBoard(labels, ends)
    return Reading(board, f"{board} and {plural(len(board.edges), 'edge')}", title)
