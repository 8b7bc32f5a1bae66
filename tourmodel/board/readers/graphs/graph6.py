"""graph6 and sparse6, which networkx reads. What it would drop or choke on is refused first."""

import re

import numpy as np

from tourmodel.board.readers.graphs.arcs import check_order, graph_reading
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve

SUFFIXES = (".g6", ".s6", ".graph6", ".sparse6")
GRAPH6 = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]+)")
# networkx works through every pair of nodes of graph6, and every node of sparse6, however short the line.
MAX_GRAPH6_NODES, MAX_SPARSE6_NODES = 5_000, 500_000


def is_graph6(text: str) -> bool:
    """By its header, or by a first line as long as it says. A row of one mark is a map's."""
    if not (line := GRAPH6.match(text := text.lstrip())) or text[line.end() : line.end() + 1].strip():
        return False
    size, rest = _order(line[2])
    if line[0].startswith(">>") or line[1]:
        return all(map(GRAPH6.fullmatch, text.split())) and (not rest or len(set(line[2])) > 1)
    is_alike = all(len(other) == len(line[0]) and other[0] == line[0][0] for other in text.split()[:1000])
    return is_alike and size > 1 and len(set(line[2].lower())) > 1 and len(rest) == _graph6_length(size)


def read_graph6(text: str) -> Reading:
    import networkx as nx

    lines = list(re.finditer(r"\S+", re.sub(r"(?<=6<<)\s+", "", text)))
    if len(lines) > 1:
        raise InputError(f"the file holds {len(lines):,} graphs, one a line. Give one at a time")
    if not (line := GRAPH6.fullmatch(lines[0][0])):
        raise InputError("this is neither graph6 nor sparse6")
    size, rest = _order(line[2])
    check_order(size, MAX_SPARSE6_NODES if line[1] else MAX_GRAPH6_NODES)
    if not line[1] and len(rest) != _graph6_length(size):
        fault = "cut short" if len(rest) < _graph6_length(size) else "too long"
        raise InputError(
            f"graph6 has {_graph6_length(size):,} characters for the edges of {size:,} nodes, and this has "
            f"{len(rest):,}: the file is {fault}"
        )
    reserve(300 * size + 400 * len(rest), "the graph")
    try:
        graph = (nx.from_sparse6_bytes if line[1] else nx.from_graph6_bytes)((line[1] + line[2]).encode())
    except (nx.NetworkXError, ValueError, IndexError):
        raise InputError("the graph is damaged or cut short") from None
    ends = np.array(list(graph.edges()), np.int64)
    return graph_reading(range(size), ends, remarks=["nodes are numbered from 0"])


def _order(line: str) -> tuple[int, str]:
    """The number of nodes, which takes 1, 3 or 6 digits of base 64, and the rest of the line."""
    start, end = (2, 8) if line.startswith("~~") else (1, 4) if line.startswith("~") else (0, 1)
    return sum((ord(digit) - 63) << 6 * at for at, digit in enumerate(line[start:end][::-1])), line[end:]


def _graph6_length(size: int) -> int:
    return (size * (size - 1) // 2 + 5) // 6
