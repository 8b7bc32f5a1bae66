"""A list of edges: two nodes to a line, or to a pair of brackets, and perhaps a weight."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.graphs.arcs import WEIGHT, check_order, listed_reading, other_number
from tourmodel.board.readers.graphs.edge_table import Edge, Table, find_heading, names_ends, read_columns
from tourmodel.board.readers.graphs.fields import (
    Row,
    fields_of,
    is_number,
    read_numbers,
    refuse_two_spellings,
    separator_of,
    without_comments,
)
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown

WHOLE = re.compile(r"-?[0-9]{1,18}(?:\.0*)?")
SCIENTIFIC = re.compile(r"-?[0-9](?:\.[0-9]{1,20})?[eE]\+0?[0-9]")  # as numpy and spreadsheets write a number
MISSING = frozenset(["nan", "inf", "n/a", "#n/a", "na", "null", "none"])
LINK = re.compile(r"<-+>|↔|-+>|→|<-+|←|--|[–—]| - ")
BARE_LINK = re.compile(r"\s*\w+-\w+\s*[,;]?\s*")
ATTRIBUTES = re.compile(r"""\s\{\s*+(?:['"][^'"{}]*+['"]\s*+:[^{}]*+)?\}\s*+$""")  # as networkx writes them
NUMBER_ATTRIBUTE = re.compile(rf"""['"]([^'"]*+)['"]\s*+:\s*+(?:np\.\w++\()?({WEIGHT})""")
BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
NEIGHBOURS = re.compile(r"\s*([^\s:,;(\[]+)\s*:(.*)")


def read_edges(text: str, are_arcs: bool = False) -> Reading:
    """`are_arcs` says that an edge is one-way unless the file says otherwise."""
    rows, ways, skipped = _rows(text)
    if not rows:
        raise InputError("there are no edges here. Write two nodes to a line")
    if len(rows) == 1 and names_ends(rows[0].fields):
        raise InputError(f"line {rows[0].line} names the columns, and no edge follows")
    size, top = None, find_heading(rows)
    if top is not None and top + 1 < len(rows):
        body = _without_words(rows[top + 1 :], len(rows[top].filled), is_headed=True)
        table = read_columns(rows[top], body)
        skipped = [line for line in skipped if line != rows[top].line]
        used = [rows[top], *body]
    else:
        width = Counter(len(row.filled) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
        used = _without_words([Row(row.line, row.filled) for row in rows], width, is_headed=False)
        size, body = _without_sizes(used)
        table = _plain_table(body, ways)
        if size is not None:
            table.remarks.insert(0, f"took line {used[0].line} for the size")
    labels, ends = _nodes(table.edges, size)
    skipped += {row.line for row in rows} - {row.line for row in used}
    unsaid = True if are_arcs else None
    return listed_reading(
        labels,
        ends,
        _weights(table.edges),
        [unsaid if edge.is_one_way is None else edge.is_one_way for edge in table.edges],
        lines=np.array([edge.line for edge in table.edges]),
        weight_fault=table.weight_fault,
        remarks=table.remarks + skipped_lines(skipped),
    )


def looks_like_edges(text: str) -> bool:
    """Whether the first lines read as edges, among which some node comes again."""
    try:
        rows = _rows(text[:4096].rpartition("\n")[0] or text[:4096])[0]
    except InputError:
        return False
    edges = [row.filled for row in rows if len(row.filled) > 1]
    nodes = [node for fields in edges for node in fields[:2]]
    is_even = {len(fields) for fields in edges[1:]} in ({2}, {3}) and all(a != b for a, b, *_ in edges[1:])
    most_marks = 2 if "".join(nodes).isdigit() else 3  # that a map would have
    are_names = all(node[0].isalnum() for node in nodes) and len(set(nodes)) > most_marks
    return any(map(names_ends, edges[:3])) or (is_even and are_names and len({*nodes}) < len(nodes))


def _rows(text: str) -> tuple[list[Row], dict[int, bool], list[int]]:
    """The fields of each edge or other line; which lines' arrows go one way; and the lines with a comment."""
    lines, skipped = without_comments(text)
    lines = [_without_attributes(line, number) for number, line in enumerate(lines, 1)]
    separator = separator_of(lines)
    rows = _commented_heading(text, lines, skipped, separator)
    are_lists = 2 * sum(bool(NEIGHBOURS.fullmatch(line)) for line in lines) > sum(map(bool, lines))
    are_linked = 2 * sum(bool(LINK.search(line)) for line in lines) > sum(map(bool, lines))
    ways = {}
    for number, line in enumerate(lines, 1):
        if not re.search(r"\w", line):
            continue
        if are_lists and (listing := NEIGHBOURS.fullmatch(line)):
            node, others = listing[1].strip("\"'{"), _bare_fields(listing[2].strip(" []{},"))
            rows += [Row(number, [node, other]) for other in others or [node]]
        elif _is_bracketed(line):
            rows += [Row(number, _bare_fields(part)) for part in BRACKETED.findall(line)]
        elif (links := LINK.findall(line)) and (are_linked or separator == " "):
            rows.append(Row(number, _linked(line, links, number)))
            if links[0].strip(" -–—"):
                ways[number] = not re.fullmatch("<-+>|↔", links[0])
        elif separator == " " and BARE_LINK.fullmatch(line):
            rows.append(Row(number, re.findall(r"\w+", line)))
        else:
            rows.append(Row(number, fields_of(line, separator)))
    return sorted((row for row in rows if row.filled), key=lambda row: row.line), ways, skipped


def _without_attributes(line: str, number: int) -> str:
    """Of such as "{'weight': 3, 'colour': 'red'}", only the weight stays."""
    if not (found := ATTRIBUTES.search(line)):
        return line
    numbers = dict(NUMBER_ATTRIBUTE.findall(found[0]))
    if "weight" not in numbers and (fault := other_number(list(numbers))):
        raise InputError(f"line {number}: {fault}")
    return f"{line[: found.start()]} {numbers.get('weight', '')}"


def _commented_heading(text: str, lines: list[str], comments: list[int], separator: str) -> list[Row]:
    """A comment such as "# from to cost", if it has a name for each column of the next row."""
    wholes = text.split("\n", 50)[:50]
    for number in reversed([number for number in comments if number < 50 and not lines[number - 1]]):
        names = fields_of(wholes[number - 1].lstrip("#% "), separator)
        following = next(filter(str.strip, lines[number:]), "")
        if names_ends(names) and len(fields_of(following, separator)) == len(names):
            return [Row(number, names)]
    return []


def _is_bracketed(line: str) -> bool:
    """Whether it has nothing but edges in brackets, and perhaps their list's name."""
    rest = BRACKETED.sub("", line)
    return rest != line and not re.search(r"\w", re.sub(r"^\s*\w+\s*=", "", rest))


def _bare_fields(text: str) -> list[str]:
    return [field for field in fields_of(text, "," if "," in text else " ") if field]


def _linked(line: str, links: list[str], number: int) -> list[str]:
    """From such as "a -> b", "b <- a" or "New York -- Boston: 215"."""
    if len(links) > 1:
        raise InputError(f"line {number}: {shown(line.strip())} has several links. Write one edge to a line")
    a, b = (side.strip(" \t,;") for side in LINK.split(line))
    weight = []
    found = re.fullmatch(r"(.{0,200}?)[\s,;:=(]++([-0-9][0-9.,]*+)\)?", b)
    if found and not re.search(r"\s[0-9]+$", a):  # the number is no weight in "Gate 1 -> Gate 2"
        b, *weight = found.groups()
    ends = [a, b] if re.fullmatch("<-+|←", links[0]) is None else [b, a]
    return [*(end.strip("\"'") for end in ends), *weight]


def _without_words(rows: list[Row], width: int, is_headed: bool) -> list[Row]:
    """Titles, notes and totals at either end name no node, and have not the form of an edge."""
    rows = [row for row in rows if not (is_headed and names_ends(row.fields))]  # a heading on each page
    uses = Counter(field for row in rows for field in set(row.filled))
    are_numbers = 2 * sum(all(map(_is_whole, row.filled[:2])) for row in rows) > len(rows)

    def is_words(row: Row) -> bool:
        words = [field for field in row.filled if not is_number(field)]
        if not words or any(uses[word] > 1 for word in words):
            return False
        if len(row.filled) != width:
            return not is_headed or len(row.filled) == 1 or not all(row.fields[:2]) or len(words) > 3
        return are_numbers and not is_headed and all(uses[field] == 1 for field in row.filled[:2])

    kept = [at for at, row in enumerate(rows) if not is_words(row)] or [0, len(rows) - 1]
    return rows[kept[0] : kept[-1] + 1]


def _without_sizes(rows: list[Row]) -> tuple[int | None, list[Row]]:
    """The number of nodes, and then of edges, may come first, on one line or two."""
    head = [row for row in rows[:2] if len(row.fields) == 1] or rows[:1]
    fields, rest = [field for row in head for field in row.fields], rows[len(head) :]
    are_counts = len(fields) <= 2 and all(re.fullmatch("[0-9]{1,18}", field) for field in fields)
    if not rest or head != rows[: len(head)] or not are_counts:
        return None, rows
    size, promised = int(fields[0]), int(fields[-1])
    if len(head[0].fields) == 2 and 2 in (len(rest[0].fields), len(rest[-1].fields)):  # it could be an edge
        nodes = {node for row in rest for node in row.fields[:2]}
        top = max(map(_whole, nodes)) if all(map(_is_whole, nodes)) else len(nodes)
        is_new = fields[1] not in nodes and promised > size + 1
        if top > size or not (promised == len(rest) or (is_new and top >= size - 1)):
            return None, rows
        if promised < size and {*fields} <= nodes:
            raise InputError(
                f"line {head[0].line}: is '{size} {promised}' an edge, or the number of nodes and of edges? "
                "Move an edge further down, or put each of the numbers on a line of its own"
            )
    if len(fields) == 2 and promised != len(rest):
        raise InputError(f"line {head[-1].line} promises {promised} edges, but there are {len(rest)}")
    check_order(size)
    return size, rest


def _plain_table(rows: list[Row], ways: dict[int, bool]) -> Table:
    """Rows without a heading."""
    width = len(rows[0].fields)
    for line, fields in rows:
        if len(fields) != width or width not in (2, 3):
            like = "two nodes and a weight" if width == 3 else "two nodes"
            raise InputError(f"line {line}: {shown(' '.join(fields))} is not an edge of {like}")
    first, later = rows[0], {node for row in rows[1:] for node in row.fields[:2]}
    is_apart = len(rows) > 2 and first.line not in ways and later.isdisjoint(first.fields[:2])
    if is_apart and not all(map(_is_whole, later)):
        raise InputError(
            f"line {first.line}: is {shown(' '.join(first.fields))} a heading, or an edge that meets no "
            "other? Head the columns source and target"
        )
    edges = [Edge(line, fields[0], fields[1], "".join(fields[2:]), ways.get(line)) for line, fields in rows]
    return Table(edges, ["took the third column for weights"] if width == 3 else [])


def _weights(edges: list[Edge]) -> np.ndarray:
    lines: dict[str, int] = {}
    for edge in edges:
        if edge.weight and edge.weight not in lines:
            if not is_number(edge.weight):
                raise InputError(f"line {edge.line}: the weight {shown(edge.weight)} is not a number")
            lines[edge.weight] = edge.line
    values = read_numbers(lines)
    return np.array([values.get(edge.weight, math.nan) for edge in edges])


def _nodes(edges: list[Edge], size: int | None) -> tuple[Sequence[Square], np.ndarray]:
    """Numbers in rising order, or names as they come. A stated size brings in nodes that have no edge."""
    names = [node for edge in edges for node in (edge.a, edge.b)]
    lines: dict[str, int] = {}
    for at, name in enumerate(names):
        lines.setdefault(name, edges[at // 2].line)
    if not all(map(_is_whole, lines)):
        refuse_two_spellings(lines)
        _refuse_missing_numbers(lines)
        if size not in (None, len(lines)):
            raise InputError(f"the file promises {size} nodes, but its edges name {len(lines)}")
        cells = {name: cell for cell, name in enumerate(lines)}
        return list(cells), np.array([cells[name] for name in names]).reshape(-1, 2)
    values = {name: _whole(name) for name in lines}
    numbers = np.array([values[name] for name in names]).reshape(-1, 2)
    if size is None:
        labels, ends = np.unique(numbers, return_inverse=True)
        return labels.tolist(), ends.reshape(-1, 2)
    first = 0 if numbers.min() == 0 else 1
    if (wild := (numbers < first) | (numbers >= first + size)).any():
        line, node = edges[int(wild.argmax()) // 2].line, numbers[wild][0]
        raise InputError(f"line {line}: there is no node {node}: they run from {first} to {first + size - 1}")
    return range(first, first + size), numbers - first


def _refuse_missing_numbers(lines: dict[str, int]) -> None:
    words = [name for name in lines if not _is_whole(name)]
    if all(word.lower() in MISSING for word in words):
        raise InputError(f"line {lines[words[0]]}: {shown(words[0])} stands where a node's number is missing")


def _is_whole(field: str) -> bool:
    return bool(WHOLE.fullmatch(field) or (SCIENTIFIC.fullmatch(field) and float(field).is_integer()))


def _whole(number: str) -> int:
    return int(Decimal(number))
