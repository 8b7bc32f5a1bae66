"""Find the nodes of a path through a graph in a text."""

import re
from collections.abc import Callable

from tourmodel.board.readers.files import line_of, skipped_lines
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.errors import InputError, shown

SEPARATORS = ("->|→", r"[,;\t]", r"[\s,;]", r"[\s,;>-]")
TUPLE = re.compile(r"\([^()]*+\)")
LEAD = re.compile(r"[^\W\d][^:=]{0,80}[:=]")  # as in "Tour: " and "path = "
IsNode = Callable[[str], bool]


def find_labels(text: str, is_node: IsNode, size: int) -> tuple[list[str], list[str]]:
    """The nodes of a graph of `size`, as text, and remarks on what was skipped."""
    if section := re.search(r"TOUR_SECTION[ \t:]*", text, re.IGNORECASE):
        return _tsplib_tour(text, section.end()), []
    lines: dict[int, list[str]] = {}
    captions: dict[int, list[str]] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        parts = _parts(line, is_node)
        if _share(parts, is_node) < 1 and (lead := LEAD.match(line)):
            parts = _parts(line[lead.end() :].strip(), is_node)
            (lines if len(parts) > 2 and _share(parts, is_node) >= 0.5 else captions)[number] = parts
        elif line:
            is_words = is_prose(line) and (_share(parts, is_node) < 0.5 or _is_title(parts, is_node))
            (captions if is_words else lines)[number] = parts
    if not lines:  # each step has its words, as in "Step 1: a"
        lines = {number: parts for number, parts in captions.items() if len(parts) == 1 and is_node(parts[0])}
    remarks = skipped_lines(captions.keys() - lines.keys())
    labels = [label for parts in lines.values() for label in parts]
    first = next(iter(lines), 0)
    if len(labels) > size and lines[first] == [str(size)] and labels[0] != labels[-1]:
        return labels[1:], [*remarks, f"took line {first} for the size"]
    return labels, remarks


def _tsplib_tour(text: str, start: int) -> list[str]:
    """Each tour of the section ends with -1, and one more may end the section."""
    end = re.compile(r"(?<!\S)(?:-1|EOF)(?!\S)|\Z", re.IGNORECASE).search(text, start)
    assert end
    if more := re.compile(r"(?<!\S)(?!(?:-1|EOF)(?!\S))\S+", re.IGNORECASE).search(text, end.end()):
        what = "a second tour begins" if more[0].isdigit() else f"{shown(more[0])} comes after the tour"
        raise InputError(f"{line_of(text, more.start())}: {what}. Give one tour at a time")
    labels = text[start : end.start()].split()
    size = re.search(r"DIMENSION\s*:\s*([0-9]{1,10})", text[:start], re.IGNORECASE)
    if size and not end[0] and len(labels) < int(size[1]):
        raise InputError(
            f"the file is cut short: its DIMENSION is {size[1]}, and it lists {len(labels)} nodes"
        )
    return labels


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
