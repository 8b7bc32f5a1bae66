"""TSPLIB's TSP, ATSP and HCP: `KEY : value` lines, then sections of numbers."""

import re
from typing import NamedTuple

import numpy as np

from tourmodel.board.readers.files import line_of, skipped_lines
from tourmodel.board.readers.graphs.arcs import (
    FLAGS,
    WEIGHT,
    check_order,
    graph_reading,
    node_cells,
    on_the_page,
)
from tourmodel.board.readers.graphs.tsplib_distances import DISTANCES
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural

TSPLIB = re.compile(r"^[ \t]*(?:DIMENSION[ \t]*:|(?:EDGE_DATA|NODE_COORD|EDGE_WEIGHT)_SECTION)", FLAGS)
HEADING = re.compile(r"^[ \t]*(\w+_SECTION|FIXED_EDGES)\b[ \t:]*|(?<!\S)EOF[ \t]*$", FLAGS)
SETTING = re.compile(r"[ \t]*(\w+)[ \t]*:[ \t]*(\S*).*")
SECTIONS = {
    "EDGE_DATA_SECTION": "edges",
    "EDGE_WEIGHT_SECTION": "weights",
    "FIXED_EDGES_SECTION": "fixed edges",
    "FIXED_EDGES": "fixed edges",
    "DISPLAY_DATA_SECTION": "display data",
    "NODE_COORD_SECTION": "coordinates",
}
READ_KEYS = ("TYPE", "DIMENSION", "EDGE_DATA_FORMAT", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT")
# Where a triangle's numbers go, and its offset from the diagonal. By columns, it is the other one by rows.
TRIANGLES = {
    **dict.fromkeys(["UPPER_ROW", "LOWER_COL"], (np.triu_indices, 1)),
    **dict.fromkeys(["LOWER_ROW", "UPPER_COL"], (np.tril_indices, -1)),
    **dict.fromkeys(["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], (np.triu_indices, 0)),
    **dict.fromkeys(["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], (np.tril_indices, 0)),
}
MAX_PRICED_NODES = 5_000  # of a TSP or an ATSP, whose every pair of nodes is an edge with a price
NUMBERS = re.compile(rf"(?:\s*+{WEIGHT}(?!\S))*+\s*+", FLAGS)
NO_NODE = re.compile(r"(?<!\S)(?!(?:-1|\d{1,10})(?!\S))\S+", FLAGS)
NO_PAIRS = re.compile(r"^(?![ \t]*+(?:\d++[ \t]++\d++[ \t]*+)*+(?:-1[ \t]*+)*+$).+", FLAGS)


class Section(NamedTuple):
    """The numbers `text[start:end]`. It `is_followed` by EOF or a heading, and so is known to be whole."""

    text: str
    start: int
    end: int
    is_followed: bool

    @property
    def data(self) -> str:
        return self.text[self.start : self.end]

    def refusal(self, place: int, cause: str) -> InputError:
        return InputError(f"{line_of(self.text, self.start + place)}: {cause}")

    def numbers(self) -> np.ndarray:
        if stray := NO_NODE.search(data := self.data):
            raise self.refusal(stray.start(), f"{shown(stray[0])} is not a node")
        return np.fromstring(data.strip(), np.int64, sep=" ")


def read_tsplib(text: str) -> Reading:
    headings = list(HEADING.finditer(text))
    settings, remarks = _settings(text[: headings[0].start()] if headings else text)
    kind = settings.get("TYPE", "TSP" if "EDGE_WEIGHT_TYPE" in settings else "HCP")
    if kind not in ("TSP", "ATSP", "HCP"):
        raise InputError(f"its TYPE is {shown(kind)}, and only TSP, ATSP and HCP are read")
    sections = _sections(text, headings)
    if kind == "HCP" and "edges" not in sections:
        raise InputError("a TSPLIB graph needs an EDGE_DATA_SECTION")
    if kind == "HCP" and "weights" in sections:
        raise sections["weights"].refusal(0, "an HCP has no EDGE_WEIGHT_SECTION. Write TYPE : TSP")
    if kind == "ATSP" and "fixed edges" in sections:
        raise sections["fixed edges"].refusal(
            0, "an ATSP's fixed edges are not read. Use require and one_way"
        )
    if not re.fullmatch("[0-9]{1,10}", settings.get("DIMENSION", "")):
        raise InputError("a TSPLIB graph needs a DIMENSION")
    check_order(size := int(settings["DIMENSION"]))
    if kind != "HCP":
        check_order(size, MAX_PRICED_NODES)
        reserve((200 if kind == "ATSP" else 100) * size**2, "the complete graph")
    points = {
        name: _points(sections[name], size) for name in ("display data", "coordinates") if name in sections
    }
    ends = _edges(settings, sections, size)
    weights = None if kind == "HCP" else _weights(settings, sections, points.get("coordinates"), ends)
    pos = on_the_page(next(iter(points.values()))) if points else None
    if pos is not None and settings.get("EDGE_WEIGHT_TYPE") == "GEO" and "display data" not in points:
        pos = pos[:, ::-1]  # the latitude comes first
    return graph_reading(
        range(1, size + 1),
        ends,
        weights=weights,
        is_directed=kind == "ATSP",
        pos=pos,
        require=_fixed(sections["fixed edges"], ends, size) if "fixed edges" in sections else None,
        remarks=remarks,
    )


def _edges(settings: dict[str, str], sections: dict[str, Section], size: int) -> np.ndarray:
    """Those that are listed, or else all."""
    if "edges" not in sections:
        is_edge = ~np.eye(size, dtype=bool)
        return np.argwhere(is_edge if settings.get("TYPE") == "ATSP" else np.triu(is_edge))
    if (form := settings.get("EDGE_DATA_FORMAT", "EDGE_LIST")) not in ("EDGE_LIST", "ADJ_LIST"):
        raise InputError(f"EDGE_DATA_FORMAT is {shown(form)}, not EDGE_LIST or ADJ_LIST")
    return (_adjacent if form == "ADJ_LIST" else _pairs)(sections["edges"], size)


def _weights(
    settings: dict[str, str], sections: dict[str, Section], points: np.ndarray | None, ends: np.ndarray
) -> np.ndarray:
    name = settings.get("EDGE_WEIGHT_TYPE", "EXPLICIT" if "weights" in sections else None)
    if name is None:
        raise InputError("a TSP needs an EDGE_WEIGHT_TYPE, such as EUC_2D")
    if name == "EXPLICIT":
        if "weights" not in sections:
            raise InputError("EXPLICIT weights need an EDGE_WEIGHT_SECTION")
        return _matrix(settings, sections["weights"])[ends[:, 0], ends[:, 1]]
    if name not in DISTANCES:
        raise InputError(f"EDGE_WEIGHT_TYPE is {shown(name)}, not EXPLICIT or one of {', '.join(DISTANCES)}")
    if "weights" in sections:
        raise sections["weights"].refusal(
            0, f"weights are listed, but EDGE_WEIGHT_TYPE is {name}, not EXPLICIT"
        )
    axes, distance = DISTANCES[name]
    if points is None or points.shape[1] != axes:
        raise InputError(f"{name} needs a NODE_COORD_SECTION with {axes} coordinates for each node")
    with np.errstate(over="ignore", invalid="ignore"):  # such a weight is refused as a cost
        return np.nan_to_num(distance(points[ends[:, 0]], points[ends[:, 1]]), nan=np.inf, posinf=np.inf)


def _matrix(settings: dict[str, str], section: Section) -> np.ndarray:
    size, form = int(settings["DIMENSION"]), settings.get("EDGE_WEIGHT_FORMAT", "FULL_MATRIX")
    if form not in ("FULL_MATRIX", *TRIANGLES):
        raise InputError(
            f"EDGE_WEIGHT_FORMAT is {shown(form)}, not FULL_MATRIX or one of {', '.join(TRIANGLES)}"
        )
    data = section.data
    if (found := NUMBERS.match(data)) and found.end() < len(data):
        raise section.refusal(found.end(), f"{shown(data[found.end() :].split(None, 1)[0])} is not a number")
    numbers = np.fromstring(data.strip(), sep=" ")
    indices, offset = TRIANGLES.get(form, (None, 0))
    needed = size * size if indices is None else size * (size + 1) // 2 - size * abs(offset)
    if len(numbers) != needed:
        raise section.refusal(
            0, f"{form} of {size:,} nodes has {needed:,} weights, but there are {len(numbers):,}"
        )
    if indices is not None:
        matrix, (rows, columns) = np.zeros((size, size)), indices(size, offset)
        matrix[rows, columns] = matrix[columns, rows] = numbers
        return matrix
    matrix = numbers.reshape(size, size)
    if settings.get("TYPE") != "ATSP" and (matrix != matrix.T).any():
        a, b = np.argwhere(matrix != matrix.T)[0] + 1
        raise section.refusal(
            0, f"the weights from {a} to {b} and back differ. If they should, write TYPE : ATSP"
        )
    return matrix


def _settings(head: str) -> tuple[dict[str, str], list[str]]:
    """The value of each key, and a remark on the lines that have none."""
    settings: dict[str, str] = {}
    skipped = []
    for number, line in enumerate(head.upper().split("\n"), 1):
        if setting := SETTING.fullmatch(line):
            key, value = setting.groups()
            if settings.setdefault(key, value) != value and key in READ_KEYS:
                raise InputError(f"line {number}: {key} is given twice")
        elif re.fullmatch(r"[-.\d \t]*\d[ \t]*", line):
            raise InputError(f"line {number}: {shown(line)} comes before the EDGE_DATA_SECTION, or any other")
        elif line.strip():
            skipped.append(number)
    return settings, skipped_lines(skipped)


def _sections(text: str, headings: list[re.Match[str]]) -> dict[str, Section]:
    sections = {}
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        section = Section(text, heading.end(), following.start() if following else len(text), bool(following))
        if not heading[1]:
            if rest := re.compile(r"\S.*").search(text, heading.end()):
                raise section.refusal(rest.start() - section.start, f"{shown(rest[0])} comes after EOF")
        elif (name := SECTIONS.get(heading[1].upper())) is None:
            raise section.refusal(0, f"{heading[1][:60]} is not read")
        elif name in sections:
            raise section.refusal(0, f"there is a second {heading[1]}. Give one graph at a time")
        else:
            sections[name] = section
    return sections


def _pairs(section: Section, size: int) -> np.ndarray:
    numbers = section.numbers()
    if not section.is_followed and -1 not in numbers[-1:]:
        raise _cut_short(section, "the edges end with neither -1 nor EOF")
    if odd := NO_PAIRS.search(section.data):
        raise section.refusal(odd.start(), f"an edge needs two nodes, not {shown(odd[0].strip())}")
    if early := re.search(r"-1\s+(?=\d)", section.data):
        raise section.refusal(early.end(), "there are more edges after the -1 that ends them")
    return node_cells(numbers[numbers != -1], size, section.text, section.start).reshape(-1, 2)


def _adjacent(section: Section, size: int) -> np.ndarray:
    """From runs of a node, its neighbours and -1. One more -1 ends them."""
    numbers = section.numbers()
    is_node = numbers != -1
    is_head = is_node & ~np.append(False, is_node[:-1])[: len(numbers)]
    is_neighbour = is_node & ~is_head
    heads = numbers[is_head]
    is_whole = numbers[-2:].tolist() == [-1, -1] or (len(np.unique(heads)) == size and not is_node[-1])
    if not (is_whole or section.is_followed):
        raise _cut_short(section, "the lists of neighbours end with neither a second -1 nor EOF")
    if len(heads) == 1 and len(np.unique(numbers[is_node])) < np.count_nonzero(is_node):
        raise section.refusal(0, "each node's list of neighbours must end with -1")
    node_cells(numbers[is_node], size, section.text, section.start)
    return np.stack([heads[np.cumsum(is_head)[is_neighbour] - 1], numbers[is_neighbour]], axis=1) - 1


def _fixed(section: Section, edges: np.ndarray, size: int) -> np.ndarray | None:
    fixed = np.unique(np.sort(_pairs(section, size), axis=1), axis=0)
    known = np.isin(fixed @ [size, 1], np.sort(edges, axis=1) @ [size, 1]) & (fixed[:, 0] != fixed[:, 1])
    if not known.all():
        a, b = fixed[known.argmin()] + 1
        place = re.search(rf"\b0*(?:{a}\s+0*{b}|{b}\s+0*{a})\b", section.data)
        raise section.refusal(place.start() if place else 0, f"the fixed edge {a} {b} is not among the edges")
    return fixed if len(fixed) else None


def _points(section: Section, size: int) -> np.ndarray:
    points = {}
    for line in re.finditer(r"^[ \t]*(?!-1[ \t]*$)(\S+)(.*)", section.data, FLAGS):
        try:
            node, point = int(line[1]), [float(number) for number in line[2].split()]
        except ValueError:
            node, point = 0, []
        if not 1 <= node <= size or node in points or len(point) not in (2, 3):
            raise section.refusal(
                line.start(), f"{shown(line[0].strip())} is not a new node with its x and y"
            )
        points[node] = point
    if len(points) != size:
        raise section.refusal(0, f"the DIMENSION is {size:,}, but this places {plural(len(points), 'node')}")
    if on_the_page(rows := [points[node] for node in sorted(points)]) is None:
        raise section.refusal(0, "the nodes do not all have two, or all three, finite coordinates")
    return np.array(rows)


def _cut_short(section: Section, sign: str) -> InputError:
    return section.refusal(len(section.data.rstrip()), f"the file is cut short: {sign}")
