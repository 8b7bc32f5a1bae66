"""Find the nodes of a tour in a text: as people list them, or in TSPLIB's form."""

import re
from collections.abc import Callable

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.readers.files import line_of, skipped_lines
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.errors import InputError, shown
from tourmodel.io.moving import located_cells
from tourmodel.io.placing import MisfitError, ParsedAnswer, fit_cells
from tourmodel.io.tsplib_tour import BY_PLACE
from tourmodel.model.model import Model

SEPARATORS = ("->|→", r"[,;\t]", r"[\s,;]", r"[\s,;>-]")
TUPLE = re.compile(r"\([^()]*+\)")
LEAD = re.compile(r"[^\W\d][^:=]{0,80}[:=]")  # as in "Tour: " and "path = "
TOUR_SECTION = re.compile(r"TOUR_SECTION[ \t:]*", re.IGNORECASE)
TOUR_END = re.compile(r"(?<!\S)(?:-1|EOF)(?!\S)|\Z", re.IGNORECASE)
AFTER_TOUR = re.compile(r"(?<!\S)(?!(?:-1|EOF)(?!\S))\S+", re.IGNORECASE)
IsNode = Callable[[str], bool]


def find_labels(text: str, graph: GraphBoard) -> tuple[list[str], list[str]]:
    """The nodes, as text, and remarks on what was skipped."""
    places, size = set(graph.stand_ins().values()), graph.size

    def is_node(label: str) -> bool:
        return label in places or graph.find(label) is not None

    lines: dict[int, list[str]] = {}
    captions: dict[int, list[str]] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        parts = _parts(line, is_node)
        if _share(parts, is_node) < 1 and (lead := LEAD.match(line)):
            parts = _parts(line[lead.end() :].strip(), is_node)
            is_words = len(parts) <= 2 or _share(parts, is_node) < 0.5
        else:
            is_words = is_prose(line) and (_share(parts, is_node) < 0.5 or _is_title(parts, is_node))
        if is_words:
            captions[number] = parts
        elif line:
            lines[number] = parts
    if not lines:  # each step has its words, as in "Step 1: a"
        lines = {number: parts for number, parts in captions.items() if len(parts) == 1 and is_node(parts[0])}
    remarks = skipped_lines(captions.keys() - lines.keys())
    labels = [label for parts in lines.values() for label in parts]
    first = next(iter(lines), 0)
    if len(labels) > size and lines[first] == [str(size)] and labels[0] != labels[-1]:
        return labels[1:], [*remarks, f"took line {first} for the size"]
    return labels, remarks


def _parts(line: str, is_node: IsNode) -> list[str]:
    if is_node(line):
        return [line]
    ways = [_split(line, separator, is_node) for separator in SEPARATORS]
    ways.append([re.sub(", *", ", ", label) for label in TUPLE.findall(line)])
    return max(ways, key=lambda parts: _share(parts, is_node))


def _split(line: str, separator: str, is_node: IsNode) -> list[str]:
    parts = (part.strip() for part in re.split(separator, line))
    return list(filter(None, (part if is_node(part) else part.strip("[](){}\"' ") for part in parts)))


def _share(parts: list[str], is_node: IsNode) -> float:
    return sum(map(is_node, parts)) / max(1, len(parts))


def _is_title(parts: list[str], is_node: IsNode) -> bool:
    """Such as "Tour 1" or "length 5", among numbered nodes."""
    return len(parts) == 2 and all(part.isdigit() == is_node(part) for part in parts)


def read_tsplib_tour(text: str, model: Model | None) -> ParsedAnswer:
    if model is None:
        raise InputError("a TSPLIB tour has only the numbers of its nodes. Give its graph or board as MODEL")
    head, body = TOUR_SECTION.split(text, maxsplit=1)
    nodes, board = _section_nodes(text, len(text) - len(body)), model.board
    if isinstance(board, GraphBoard) and BY_PLACE not in head and not _are_places(nodes, board):
        return fit_cells(located_cells(nodes, board, "step"), model, "a list of nodes")
    for step, node in enumerate(nodes, 1):
        if not (re.fullmatch("[0-9]{1,10}", node) and 1 <= int(node) <= board.size):
            raise MisfitError(f"step {step}, {shown(node)}, is not a number from 1 to {board.size:,}")
    cells = board.cells[np.array(nodes, int) - 1]
    return fit_cells(cells, model, "a TSPLIB tour, numbered from 1 in the order of the board")


def _are_places(nodes: list[str], graph: GraphBoard) -> bool:
    """Whether they are all the numbers from 1, and cannot be labels."""
    are_all = set(nodes) == set(map(str, range(1, graph.size + 1)))
    return are_all and any(graph.find(node) is None for node in nodes)


def _section_nodes(text: str, start: int) -> list[str]:
    """Each tour of the section ends with -1, and one more may end the section."""
    end = TOUR_END.search(text, start)
    assert end
    if more := AFTER_TOUR.search(text, end.end()):
        what = "a second tour begins" if more[0].isdigit() else f"{shown(more[0])} comes after the tour"
        raise InputError(f"{line_of(text, more.start())}: {what}. Give one tour at a time")
    nodes = text[start : end.start()].split()
    size = re.search(r"DIMENSION\s*:\s*([0-9]{1,10})", text[:start], re.IGNORECASE)
    if size and not end[0] and len(nodes) < int(size[1]):
        raise InputError(
            f"the file is cut short: its DIMENSION is {size[1]}, and it lists {len(nodes)} nodes"
        )
    if not nodes:
        raise InputError(f"{line_of(text, start)}: the TOUR_SECTION is empty")
    return nodes
