"""An adjacency matrix as text: a square or a triangle, perhaps with its size, and names on its axes."""

import math
import re
from functools import lru_cache

import numpy as np

from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.graphs.adjacency import from_matrix, great_number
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
from tourmodel.runtime.memory import reserve

DASHES = ("-", "–", "—", ".", "x")
MARKS = {
    "": math.nan,
    "true": 1.0,
    "false": 0.0,
    **dict.fromkeys([*DASHES, "inf", "infinity", "∞"], math.inf),
    **dict.fromkeys(["nan", "na", "n/a", "#n/a", "none", "null"], math.inf),
}
INNERMOST = re.compile(r"\[[^\[\]]*+\](?=\s*[\],\[])")  # a row of a nested list
PROGRAM = re.compile(r"^[\w .\[\]]*=(?=\s*(?:[\w.]+\()?[\[{])|(?<![^\s=])[\w.]+\((?=\[)|, *dtype=[\w.]+")
WHOLE = re.compile("0|[1-9][0-9]{0,17}")


def read_adjacency(text: str) -> Reading:
    reserve(80 * len(text), "reading the matrix")
    lines, skipped = _rows(text)
    heading, names, rows = _named_both_ways(lines) or _unnamed_or_named_once(lines)
    remarks = []
    if heading:
        remarks.append(f"took line {heading.line} for the names")
    top = (heading or rows[0]).line
    size = next((row for row in reversed(lines) if row.line < top and _is_size(row)), None)
    if size:
        remarks.append(f"took line {size.line} for the size")
    used = {row.line for row in (heading, size, *rows) if row}
    for row in lines:
        if row.line not in used and _may_be_lost_row(row, is_below=row.line > top):
            raise InputError(f"line {row.line}: {shown(' '.join(row.filled))} is no row of the matrix")
    matrix = _matrix(rows, bool(names))
    if size and int(size.filled[0]) != len(matrix):
        raise InputError(
            f"line {size.line} promises {size.filled[0]} nodes, but the matrix has {len(matrix)}"
        )
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"line {top}: two nodes are named {shown(twice)}")
    refuse_two_spellings(dict.fromkeys(names, top))
    labels = [int(name) for name in names] if all(map(WHOLE.fullmatch, names)) else names
    remarks += skipped_lines([*skipped, *({row.line for row in lines} - used)])
    return from_matrix(matrix, labels, remarks, is_typed=True)


def _rows(text: str) -> tuple[list[Row], list[int]]:
    """The fields of each line that has any, less a blank margin, and the lines that have a comment."""
    lines, skipped = without_comments(INNERMOST.sub(_on_one_line, text))
    parts = list(enumerate(lines, 1))
    if re.search(r"[\[{][\s\[{]*[-0-9.]|\[\[", text):  # as a program has it
        between = r"[\]}] *,? *[\[{]|;"
        parts = [
            (n, part.strip("[](){} \t,"))
            for n, line in parts
            for part in re.split(between, PROGRAM.sub("", line))
        ]
    separator = separator_of(part for _, part in parts)
    rows = [row for number, part in parts if (row := Row(number, fields_of(part, separator))).filled]
    if not rows:
        raise InputError("there is no matrix of numbers here")
    bits = [row for row in rows if len(row.fields) == 1 and re.fullmatch("[01]{2,}", row.fields[0])]
    packed = {row.line for row in bits if len(bits) > 1 and len(row.fields[0]) == len(bits[-1].fields[0])}
    return [Row(row.line, list(row.fields[0])) if row.line in packed else row for row in rows], skipped


def _on_one_line(row: re.Match[str]) -> str:
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _named_both_ways(lines: list[Row]) -> tuple[Row, list[str], list[Row]] | None:
    """The heading, the names, and the rows without them, if the rows are named as the columns are."""
    for at, heading in enumerate(lines[:20]):
        first = heading.fields.index(heading.filled[0])
        if heading.fields[first : first + len(heading.filled)] != heading.filled:
            continue  # a row, with blanks for no edge
        for corner, names in (("", heading.filled), (heading.filled[0], heading.filled[1:])):
            rows = lines[at + 1 : at + 1 + len(names)]
            if len(names) < 2 or [row.filled[0].rstrip(":") for row in rows] != names:
                continue
            rows = [_without_name(row) for row in rows]
            if is_number(corner) and any(map(is_number, names)):
                continue
            if not all(map(_is_entry, names)) or _are_names(heading, corner, names, rows):
                return heading, names, rows
    return None


def _are_names(heading: Row, corner: str, numbers: list[str], rows: list[Row]) -> bool:
    """A symmetric matrix has the same numbers along its first row and its first column."""
    if len(set(numbers)) < len(numbers):
        return False
    if any(row.fields[at : at + 1] not in ([corner], []) for at, row in enumerate(rows)):
        return True
    if corner or not all(map(WHOLE.fullmatch, numbers)) or numbers != sorted(numbers, key=int):
        return False
    if _count_up(numbers):
        return True
    raise InputError(
        f"line {heading.line}: are these numbers names, or a row? If names, write a word in the corner"
    )


def _unnamed_or_named_once(lines: list[Row]) -> tuple[Row | None, list[str], list[Row]]:
    """As `_named_both_ways`. Numbers are names only if they count up, and the rest has an even diagonal."""
    places = [at for at, row in enumerate(lines) if _is_row(row)]
    are_named = 2 * sum(not _is_entry(lines[at].filled[0]) for at in places) > len(places)
    if not are_named:
        places = [at for at in places if _is_entry(lines[at].filled[0]) or len(lines[at].filled) > 3]
    if not places:
        raise InputError("there is no matrix of numbers here")
    if _begins_with_size([lines[at] for at in places]):
        del places[0]
    above, rows = lines[: places[0]], lines[places[0] : places[-1] + 1]
    heading = above[-1] if above and not _is_row(above[-1]) else None
    sides, bare = [row.filled[0].rstrip(":") for row in rows], [_without_name(row) for row in rows]
    if are_named:
        if heading and len(heading.filled) - len(sides) in (0, 1) and set(sides) & set(heading.filled):
            raise InputError(f"line {heading.line}: the columns are not named as the rows are, in that order")
        return None, sides, bare
    spare = max(len(row.fields) for row in rows) - len(rows)
    margin = max(0, min(spare, *(row.fields.index(row.filled[0]) for row in rows)))
    rows = [Row(row.line, row.fields[margin:]) for row in rows]
    if heading and len(heading.filled) == len(rows) > 1 and not any(map(is_number, heading.filled)):
        return heading, heading.filled, rows
    if len(rows[0].filled) == len(rows) - 1 and _count_up(rows[0].filled) and _has_even_diagonal(rows[1:]):
        return rows[0], rows[0].filled, rows[1:]
    if all(len(row.filled) == len(rows) for row in bare) and _count_up(sides) and _has_even_diagonal(bare):
        return None, sides, bare
    return None, [], rows


def _begins_with_size(rows: list[Row]) -> bool:
    """The first row of a lower triangle, or of a sparse matrix with blanks, may look like one."""
    if len(rows) < 3 or not _is_size(rows[0]):
        return False
    if [len(row.filled) for row in rows] == list(range(1, len(rows) + 1)):
        return False
    width = max(len(row.fields) for row in rows)
    is_padded = len(rows[0].fields) == width
    return not is_padded or (int(rows[0].filled[0]) == len(rows) - 1 and width != len(rows))


def _matrix(rows: list[Row], are_named: bool) -> np.ndarray:
    """A triangle that has no diagonal gets one."""
    values = _values(rows)
    size, lengths = len(rows), [len(row.filled) for row in rows]
    rising = [list(range(first, first + size)) for first in (0, 1) if size > 1]
    is_lower, is_upper = lengths in rising, lengths[::-1] in rising
    reserve(8 * size * size, "the matrix")
    matrix = np.full((size, size), np.nan)
    for at, row in enumerate(rows):
        fields = row.fields
        if len(fields) < size and (is_lower or is_upper):
            blanks = [""] * (size - lengths[at])
            fields = row.filled + blanks if is_lower else blanks + row.filled
        if len(fields) < size or any(fields[size:]):
            raise InputError(f"line {row.line} has {len(fields)} entries, but the matrix has {size} rows")
        matrix[at] = [values[field] for field in fields[:size]]
        if fields[at].lower() in DASHES and not (is_lower or is_upper):
            matrix[at, at] = np.nan  # it strikes the cell out, and says nothing of what 0 means
    is_lower = is_lower and bool(np.isnan(matrix[np.triu_indices(size, 1)]).all())
    is_upper = is_upper and bool(np.isnan(matrix[np.tril_indices(size, -1)]).all())
    diagonal = matrix.diagonal()
    has_diagonal = not ((diagonal > 0) & (diagonal < np.inf) & (diagonal != great_number(matrix))).any()
    if has_diagonal or not (is_lower or is_upper):
        return matrix
    if are_named:
        raise InputError(f"line {rows[0].line}: the triangle has no diagonal, so one node has no name")
    return np.pad(matrix, ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0)), constant_values=np.nan)


def _values(rows: list[Row]) -> dict[str, float]:
    lines: dict[str, int] = {"": 0}
    for line, fields in rows:
        for field in dict.fromkeys(fields):
            if lines.setdefault(field, line) == line and not _is_entry(field):
                raise InputError(f"line {line}: {shown(field)} is not a number")
    marks = {field: MARKS[field.lower()] for field in lines if field.lower() in MARKS}
    return marks | read_numbers({field: line for field, line in lines.items() if field not in marks})


def _without_name(row: Row) -> Row:
    return Row(row.line, row.fields[row.fields.index(row.filled[0]) + 1 :])


def _has_even_diagonal(rows: list[Row]) -> bool:
    return len({"".join(row.fields[at : at + 1]) for at, row in enumerate(rows)}) == 1


def _count_up(names: list[str]) -> bool:
    return any(names == list(map(str, range(first, first + len(names)))) for first in (0, 1))


def _is_size(row: Row) -> bool:
    """One number, or the same one twice."""
    return bool(re.fullmatch(r"([1-9][0-9]{0,8})(?: \1)?", " ".join(row.filled)))


def _may_be_lost_row(row: Row, is_below: bool) -> bool:
    """Entries alone, or below the matrix several after a name. A row of totals is none."""
    name, *entries = row.filled
    is_named = is_below and len(entries) > 1 and not re.match("(?i)(?:grand )?total|sum", name)
    return (_is_entry(name) or is_named) and all(map(_is_entry, entries))


def _is_row(row: Row) -> bool:
    """Entries, perhaps after a name or with a slip among them, and not a title with a number in it."""
    entries = list(map(_is_entry, row.filled))
    return any(entries) and (all(entries[1:]) or 2 * sum(entries) > len(entries))


@lru_cache(1 << 16)
def _is_entry(field: str) -> bool:
    return field.lower() in MARKS or is_number(field)
