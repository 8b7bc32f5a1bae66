"""TSPLIB and DIMACS files."""

import re

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.graphs.arcs import check_order, graph_reading
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown

FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
TSPLIB = re.compile(r"^[ \t]*(?:DIMENSION[ \t]*:|(?:EDGE_DATA|NODE_COORD|EDGE_WEIGHT)_SECTION)", FLAGS)
DIMACS = re.compile(r"^[ \t]*(?:p[ \t]+[a-z]{2,}[ \t]+\d+[ \t]+\d+|e[ \t]+\d+[ \t]+\d+[ \t]*\ne[ \t])", FLAGS)
NOT_DIMACS = re.compile(
    r"^(?![ \t]*+(?:[c%#].*|[pn][ \t].*|e(?:[ \t]+\d{1,10}){2}(?:[ \t]+\S+)?)?[ \t]*$).+", FLAGS
)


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
    check_order(size)
    if len(wild := ends[(ends < 1) | (ends > size)]):
        found = re.compile(rf"(?<!\S)0*{wild[0]}(?!\S)").search(text, start)
        place = f"{line_of(text, found.start())}: " if found else ""
        raise InputError(f"{place}there is no node {wild[0]}: they run from 1 to {size}")
    return graph_reading(range(1, size + 1), ends - 1)
