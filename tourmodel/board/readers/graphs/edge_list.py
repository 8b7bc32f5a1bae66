"""A list of edges: two nodes to a line, or to a pair of brackets, and perhaps a weight."""

import math
import re
from collections.abc import Sequence

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.graphs.arcs import COMMENT, WEIGHT, check_order, fields_of, graph_reading
from tourmodel.board.readers.graphs.edge_table import Entry, named_columns
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown

NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.0*(?:e\+00)?)?")
ARROW = re.compile(r"-+>|→")
DASH = re.compile(r"<-+>|↔|--|[–—]| - |^(?P<node>\s*\w+)-(?=\w+\s*[,;]?\s*$)")
ATTRIBUTES = re.compile(rf"\s\{{(?:\s*['\"]weight['\"]\s*:\s*({WEIGHT})\s*)?\}}")  # as networkx writes them
BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
NEIGHBOURS = re.compile(r"\s*([^\s:]+)\s*:(.*)")


def read_edges(text: str) -> Reading:
    if table := named_columns(text):
        size, (entries, skipped, remarks) = None, table
    else:
        entries, skipped = _without_words(*_entries(text))
        size, entries, remarks = _without_sizes(entries)
        remarks += ["took the third column for weights"] * any(
            len(entry.fields) == 3 for entry in entries[:1]
        )
    if not entries:
        raise InputError("there are no edges here. Write two nodes to a line")
    for line, fields, _ in entries:
        if len(fields) != (width := len(entries[0].fields)) or width not in (2, 3):
            like = "two nodes and a weight" if width == 3 else "two nodes"
            raise InputError(f"line {line}: {shown(' '.join(fields))} is not an edge of {like}")
        if width == 3 and not re.fullmatch(WEIGHT, fields[2]):
            raise InputError(f"line {line}: the weight {shown(fields[2])} is not a number")
    labels, ends = _nodes(entries, size)
    weights = np.array([float(fields[2]) if len(fields) == 3 else math.nan for _, fields, _ in entries])
    both_ways = np.array([not entry.has_arrow for entry in entries])
    if is_directed := not both_ways.all():
        ends, weights = np.vstack([ends, ends[both_ways, ::-1]]), np.append(weights, weights[both_ways])
    remarks += skipped_lines(skipped)
    return graph_reading(labels, ends, weights=weights, is_directed=is_directed, remarks=remarks)


def looks_like_edges(text: str) -> bool:
    """Whether the first lines read as edges, among which some node comes again."""
    entries = _without_words(*_entries(text[:4096].rpartition("\n")[0] or text[:4096]))[0]
    edges = [fields for _, fields, _ in entries if len(fields) > 1]
    nodes = [node for fields in edges for node in fields[:2]]
    is_even = {len(fields) for fields in edges[1:]} in ({2}, {3}) and all(a != b for a, b, *_ in edges[1:])
    are_names = all(map(str.isalnum, nodes)) and len({*nodes}) > (2 if "".join(nodes).isdigit() else 3)
    return is_even and are_names and len({*nodes}) < len(nodes)


def _entries(text: str) -> tuple[list[Entry], list[int]]:
    """The fields of each edge or other line, and the lines that have a comment or a list's name."""
    entries, skipped = [], []
    for number, whole in enumerate(text.split("\n"), 1):
        if (line := COMMENT.sub("", whole)) != whole:
            skipped.append(number)
        line = ATTRIBUTES.sub(lambda found: f" {found[1] or ''}", line) if "{" in line else line
        if (listing := NEIGHBOURS.fullmatch(line)) and not BRACKETED.search(line, 0, listing.end(1)):
            node, others = listing[1].strip("\"'{"), fields_of(listing[2])
            entries += [Entry(number, [node, other]) for other in others or [node]]
            continue
        parts = BRACKETED.findall(line)
        if not parts or re.search(r"\w", re.sub(r"^\s*\w+\s*=", "", BRACKETED.sub("", line))):
            parts = [line]
        for part in parts:
            undashed = (
                DASH.sub(lambda dash: f"{dash['node'] or ''} ", part) if "-" in part else DASH.sub(" ", part)
            )
            has_arrow = bool(ARROW.search(part)) and "<" not in part
            if fields := fields_of(ARROW.sub(" ", part) if has_arrow else undashed):
                entries.append(Entry(number, fields, has_arrow))
    return entries, skipped


def _without_words(entries: list[Entry], skipped: list[int]) -> tuple[list[Entry], list[int]]:
    """Titles and the names of columns, which can be told from edges only if the nodes are numbers."""
    numbered = [at for at, entry in enumerate(entries) if all(map(NUMBER.fullmatch, entry.fields[:2]))]
    first, last = 0, len(entries)
    if numbered and 2 * len(numbered) > len(entries):
        nodes = {node for at in numbered for node in entries[at].fields[:2]}

        def is_words(entry: Entry) -> bool:
            could_be_edge = len(entry.fields) == len(entries[numbered[-1]].fields)
            return not (could_be_edge and nodes & {*entry.fields[:2]})

        first = numbered[0] if all(map(is_words, entries[: numbered[0]])) else 0
        last = numbered[-1] + 1 if all(map(is_words, entries[numbered[-1] + 1 :])) else last
    return entries[first:last], [*skipped, *(entry.line for entry in [*entries[:first], *entries[last:]])]


def _without_sizes(entries: list[Entry]) -> tuple[int | None, list[Entry], list[str]]:
    """The number of nodes, and then of edges, may come first, on one line or two."""
    head = [entry for entry in entries[:2] if len(entry.fields) == 1] or entries[:1]
    fields, rest = [field for entry in head for field in entry.fields], entries[len(head) :]
    if not rest or head != entries[: len(head)] or not all(re.fullmatch("[0-9]{1,18}", f) for f in fields):
        return None, entries, []
    size, promised, line = int(fields[0]), int(fields[-1]), head[0].line
    if len(head) == 1 < len(fields) and len(fields) in (
        3,
        len(rest[0].fields),
        len(rest[-1].fields),
    ):  # it could be an edge
        nodes = {node for entry in rest for node in entry.fields[:2]}
        top = max(map(_whole, nodes)) if all(map(NUMBER.fullmatch, nodes)) else len(nodes)
        is_new = fields[1] not in nodes and promised > size + 1
        if len(fields) > 2 or top > size or not (promised == len(rest) or (is_new and top >= size - 1)):
            return None, entries, []
        if promised < size and {*fields} <= nodes:
            raise InputError(
                f"line {line}: is '{size} {promised}' an edge, or the number of nodes and of edges? "
                "Move an edge further down, or put each of the numbers on a line of its own"
            )
    if len(fields) == 2 and promised != len(rest):
        raise InputError(f"line {head[-1].line} promises {promised} edges, but there are {len(rest)}")
    check_order(size)
    return size, rest, [f"took line {line} for the size"]


def _nodes(entries: list[Entry], size: int | None) -> tuple[Sequence[Square], np.ndarray]:
    """Numbers in rising order, or names as they come. A stated size brings in nodes that have no edge."""
    names = [node for entry in entries for node in entry.fields[:2]]
    if not all(map(NUMBER.fullmatch, distinct := dict.fromkeys(names))):
        if size not in (None, len(distinct)):
            raise InputError(f"the file promises {size} nodes, but its edges name {len(distinct)}")
        cells = {name: cell for cell, name in enumerate(distinct)}
        return list(cells), np.array([cells[name] for name in names]).reshape(-1, 2)
    numbers = np.array([_whole(name) for name in names]).reshape(-1, 2)
    if size is None:
        labels, ends = np.unique(numbers, return_inverse=True)
        return labels.tolist(), ends.reshape(-1, 2)
    first = 0 if numbers.min() == 0 else 1
    if (wild := (numbers < first) | (numbers >= first + size)).any():
        line, node = entries[int(wild.argmax()) // 2].line, numbers[wild][0]
        raise InputError(f"line {line}: there is no node {node}: they run from {first} to {first + size - 1}")
    return range(first, first + size), numbers - first


def _whole(number: str) -> int:
    return int(number.partition(".")[0])
