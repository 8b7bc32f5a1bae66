"""Which rows of a table are its edges, and which columns hold their ends, weights and directions."""

import re
from collections import Counter
from typing import NamedTuple

from tourmodel.board.readers.graphs.arcs import other_number
from tourmodel.board.readers.graphs.fields import Row, is_number
from tourmodel.errors import InputError, shown
from tourmodel.runtime.words import listed

NODE = "(?:node|vertex|id|city|town)"
ROLES = {
    "source": rf"(?:source|src|from|start|tail|origin)(?:[ _]?{NODE})?|{NODE}[ _]?[1a]",
    "target": rf"(?:target|dst|dest|destination|to|end|head)(?:[ _]?{NODE})?|{NODE}[ _]?[2b]",
    "direction": "type|direction|directed|one[ _-]?way",
}
WEIGHTS = ("weight", "cost|price", "dist|distance|length")  # the first of these that a table has counts
MEASURES = re.compile(
    r"(?i)weight|cost|price|fare|dist|length|time|duration|minutes|miles|km|met(?:er|re)s|^w$"
)
NO_WEIGHTS = ("label", "name", "id")
WAY_BACK = re.compile(r"(?i)reverse|return|backward|bi.?direction|undirected|two.?way|both.?ways")
COORDINATES = ({"x", "y"}, {"lat", "lon"}, {"lat", "lng"}, {"lat", "long"}, {"latitude", "longitude"})
IS_ONE_WAY = {
    **dict.fromkeys(["directed", "one-way", "one way", "oneway", "true", "yes", "1"], True),
    **dict.fromkeys(["undirected", "mutual", "two-way", "two way", "both", "false", "no", "0", ""], False),
}


class Edge(NamedTuple):
    line: int
    a: str
    b: str
    weight: str = ""
    is_one_way: bool | None = None  # None unless the file says


class Table(NamedTuple):
    edges: list[Edge]
    remarks: list[str]
    weight_fault: str = ""


def find_heading(rows: list[Row]) -> int | None:
    """The row that names the columns: by the usual names, or by words where the other rows have numbers."""
    for at, row in enumerate(rows[:20]):
        if names_ends(row.fields):
            return at
    body = rows[len(rows) // 2 :]
    width = Counter(len(row.fields) for row in body).most_common(1)[0][0]
    body = [row for row in body if len(row.fields) == width][:99]
    numeric = [at for at in range(width) if 2 * sum(is_number(row.fields[at]) for row in body) > len(body)]
    nodes, found = {field for row in rows[1:] for field in row.fields[:2]}, None
    for at, row in enumerate(rows[: len(rows) // 2 + 1]):
        if len(row.fields) != width or len(row.filled) < 2:
            continue
        is_pandas = row.fields == ["", *map(str, range(width - 1))] and body[0].fields[0]
        if is_pandas:
            return at
        if not numeric or any(is_number(row.fields[column]) for column in numeric):
            break
        if at == 0 and nodes & set(row.filled[:2]):  # an edge with a mistyped number
            break
        found = at
    return found


def read_columns(heading: Row, rows: list[Row]) -> Table:
    names = heading.fields
    columns = _columns(heading, rows)
    wanted = [columns[role] for role in ("source", "target", "weight") if role in columns]
    edges = []
    for line, fields in rows:
        if any(fields[len(names) :]):
            raise InputError(f"line {line} has more columns than line {heading.line} names")
        fields = fields + [""] * (len(names) - len(fields))
        for column in wanted:
            if not fields[column]:
                raise InputError(f"line {line}: {shown(','.join(fields))} has no {shown(names[column])}")
        a, b, weight = [*(fields[column] for column in wanted), ""][:3]
        way = IS_ONE_WAY[fields[columns["direction"]].lower()] if "direction" in columns else None
        edges.append(Edge(line, a, b, weight, way))
    remarks = [f"took line {heading.line} for the names of the columns"]
    if "weight" in columns:
        remarks.append(f"took {shown(names[columns['weight']])} for weights")
    others = [at for at, name in enumerate(names) if name and at not in columns.values()]
    if back := next((names[at] for at in others if WAY_BACK.search(names[at])), None):
        raise InputError(
            f"line {heading.line}: the column {shown(back)} is not read. "
            "Give each direction a row of its own, and use --read arcs"
        )
    if others:
        remarks.append(f"skipped {listed([shown(names[at]) for at in others[:5]], len(others))}")
    numbers = [names[at] for at in others if any(map(is_number, _column(rows, at)))]
    if "weight" not in columns and (fault := other_number(numbers)):
        return Table(edges, remarks, f"line {heading.line}: {fault}")
    return Table(edges, remarks)


def _columns(heading: Row, rows: list[Row]) -> dict[str, int]:
    """The place of each role's column."""
    names = heading.fields
    columns = _roles(names)
    if "direction" in columns and not _holds_directions(heading, rows, columns["direction"]):
        del columns["direction"]
    if not names_ends(names):
        return _columns_in_order(heading, columns)
    measures = [at for at, name in enumerate(names) if at not in columns.values() and MEASURES.search(name)]
    numeric = [at for at in range(len(names)) if any(map(is_number, _column(rows, at)))]
    if "weight" not in columns and len(measures) == 1 and set(numeric) - set(columns.values()) == {*measures}:
        columns["weight"] = measures[0]
    return columns


def _columns_in_order(heading: Row, known: dict[str, int]) -> dict[str, int]:
    """Under other names the two ends come first, and a third column holds the weights."""
    names = [name.lower() for name in heading.fields]
    if any(axes <= set(names) for axes in COORDINATES):
        raise InputError(
            f"line {heading.line}: are these points? Write them as TSPLIB's NODE_COORD_SECTION. "
            "If they are edges, name the columns source and target"
        )
    columns = {role: at for role, at in known.items() if role not in ("source", "target")}
    rest = [at for at, name in enumerate(names) if name and at not in columns.values()]
    most = 2 if "weight" in columns else 3
    if not 2 <= len(rest) <= most or names[rest[0]] == "id":
        raise InputError(f"line {heading.line}: which columns hold the ends? Name them source and target")
    if len(rest) == 3 and names[rest[2]] not in NO_WEIGHTS:
        columns["weight"] = rest[2]
    return columns | {"source": rest[0], "target": rest[1]}


def _holds_directions(heading: Row, rows: list[Row], column: int) -> bool:
    """A column named `type` may be about something else."""
    values = {value.lower() for value in _column(rows, column)}
    if heading.fields[column].lower() == "type" and not values & {"directed", "undirected", "one-way"}:
        return False
    for line, fields in rows:
        if column < len(fields) and fields[column].lower() not in IS_ONE_WAY:
            raise InputError(f"line {line}: {shown(fields[column])} is neither 'directed' nor 'undirected'")
    return True


def _roles(names: list[str]) -> dict[str, int]:
    """The first column of each role. A unit may follow a name, in brackets."""
    bare = [re.sub(r" ?[(\[].*", "", name.lower()) for name in names]
    columns: dict[str, int] = {}
    for role, usual in [*ROLES.items(), *(("weight", usual) for usual in WEIGHTS)]:
        for at, name in enumerate(bare):
            if re.fullmatch(usual, name):
                columns.setdefault(role, at)
    return columns


def _column(rows: list[Row], at: int) -> list[str]:
    return [row.fields[at] for row in rows if at < len(row.fields)]


def names_ends(fields: list[str]) -> bool:
    return {"source", "target"} <= _roles(fields).keys()
