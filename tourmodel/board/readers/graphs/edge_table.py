"""A table of edges whose columns have the usual names, in any order, as pandas and Gephi write one."""

import re
from itertools import takewhile
from typing import NamedTuple

from tourmodel.board.readers.graphs.arcs import COMMENT, fields_of
from tourmodel.errors import InputError, shown
from tourmodel.runtime.words import listed

ROLES = {
    "source": "source|src|from|start|tail|origin|(?:node|vertex|id)[ _]?[1a]",
    "target": "target|dst|dest|destination|to|end|head|(?:node|vertex|id)[ _]?[2b]",
    "weight": "weight|cost|dist|distance|length",
    "type": "type",
}
HEAD = 9  # lines among which the names may stand


class Entry(NamedTuple):
    """Two nodes and perhaps a weight."""

    line: int
    fields: list[str]
    has_arrow: bool = False


def named_columns(text: str) -> tuple[list[Entry], list[int], list[str]] | None:
    """The edges, the lines that were skipped, and remarks. None if no line names the columns."""
    lines = text.split("\n")
    heads = [fields_of(line.lstrip("#% "), keep_blanks=True) for line in takewhile(_has_words, lines[:HEAD])]
    top = next((at for at, names in enumerate(heads) if {"source", "target"} <= _columns(names).keys()), None)
    if top is None:
        return None
    names, columns = heads[top], _columns(heads[top])
    wanted = [columns[role] for role in ("source", "target", "weight") if role in columns]
    skipped = [number for number, line in enumerate(lines[:top], 1) if line.strip()]
    entries = []
    for number, whole in enumerate(lines[top + 1 :], top + 2):
        if (line := COMMENT.sub("", whole)) != whole:
            skipped.append(number)
        if not re.search(r"\w", line):
            continue
        fields = dict(enumerate(fields_of(line, keep_blanks=True)))
        for column in wanted:
            if not fields.get(column):
                raise InputError(f"line {number}: {shown(line.strip())} has no {shown(names[column])}")
        if any(field for column, field in fields.items() if column >= len(names)):
            raise InputError(f"line {number} has more columns than line {top + 1} names")
        is_directed = fields.get(columns.get("type", -1), "").lower() == "directed"
        entries.append(Entry(number, [fields[column] for column in wanted], is_directed))
    others = [shown(name) for column, name in enumerate(names) if name and column not in columns.values()]
    remarks = [f"took line {top + 1} for the names of the columns"]
    return entries, skipped, remarks + [f"skipped {listed(others[:5], len(others))}"] * bool(others)


def _has_words(line: str) -> bool:
    return not re.fullmatch(r"[-0-9\s,;.]*[0-9][\s,;]*", line)


def _columns(names: list[str]) -> dict[str, int]:
    """The first column of each role. Beside two ends, a lone column of any name holds weights."""
    columns = {
        role: at
        for role, usual in ROLES.items()
        for at, name in reversed(list(enumerate(names)))
        if re.fullmatch(usual, name, re.IGNORECASE)
    }
    is_lone = len([*filter(None, names)]) == 3 and sorted(columns.values()) == [0, 1]
    return columns | ({"weight": 2} if is_lone and names[2].lower() not in ("label", "name", "id") else {})
