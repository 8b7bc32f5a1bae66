"""The nodes of a path through a graph, as text."""

import re
from collections.abc import Callable

from tourmodel.board.board import GraphBoard
from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.grid.captions import is_prose

SEPARATORS = ("->|→", r"[,;\t]", r"[\s,;]", r"[\s,;>-]")
TUPLE = re.compile(r"\([^()]*+\)")
LEAD = re.compile(r"[^\W\d][^:=]{0,80}[:=]")  # as in "Tour: " and "path = "
IsNode = Callable[[str], bool]


def stand_ins(graph: GraphBoard) -> dict[int, str]:
    """The place, such as "[3]", of each node that its label would not find again on a line of its own."""
    if isinstance(graph.labels, range):
        return {}
    return {
        cell: f"[{cell}]"
        for cell, name in enumerate(map(str, graph.labels))
        if not name or name != name.strip() or not name.isprintable() or graph.find(name) != cell
    }


def find_labels(text: str, graph: GraphBoard) -> tuple[list[str], list[str]]:
    """The nodes, as text, and remarks on what was skipped."""
    places, size = set(stand_ins(graph).values()), graph.size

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
