"""Hexagons as people type them: each row stands half a cell to one side of the row above."""

import itertools
import re

WORD = re.compile(r"\S+")
SAMPLE = 12  # rows that are tried first
Places = list[list[int]]  # for each word of each row, its place in half cells


def staggered_cells(lines: list[str], is_hex: bool, numbers: bool) -> list[list[str]] | None:
    """The cells of staggered rows, with the odd ones half a cell to the right; or else None.

    `is_hex` says that hexagons are expected, so that less will do to show it.
    """
    if len(lines) < (2 if is_hex else 3):
        return None
    if len(lines) > SAMPLE and not staggered_cells(lines[:SAMPLE], is_hex, numbers):
        return None
    if any(separator in line for line in lines for separator in ",;|\t"):
        return None
    found = [list(WORD.finditer(line)) for line in lines]
    if not all(found) or len({row[0].start() for row in found}) == 1:
        return None
    words = [[word[0] for word in row] for row in found]
    starts = [[word.start() for word in row] for row in found]
    ends = [[word.end() for word in row] for row in found]
    places = None
    if max(map(len, words)) == 1:  # packed, so that a character is a cell
        words = [list(row[0]) for row in words]
        places = _by_indents(starts, words) if is_hex and not numbers else None
    elif not (_pitch(starts, (0,)) or _pitch(ends, (0,))) and (is_hex or numbers or _are_cells(words)):
        places = _by_columns(ends) or _by_columns(starts)
        if places is None and _are_run_on(starts, ends, is_hex):
            places = _by_indents(starts, words)
    return None if places is None else _in_columns(words, places)


def _are_run_on(starts: list[list[int]], ends: list[list[int]], is_hex: bool) -> bool:
    """Whether cells follow one another evenly, in rows that are shifted by more than a number's padding."""
    gaps = set()
    for row_starts, row_ends in zip(starts, ends, strict=True):
        gaps |= {start - end for end, start in zip(row_ends, row_starts[1:], strict=False)}
    shifts = [above[0] != below[0] for above, below in itertools.pairwise(ends)]
    return max(gaps) - min(gaps) < 2 and (any(shifts) if is_hex else all(shifts))


def _are_cells(words: list[list[str]]) -> bool:
    """Such as 12 and __, and not stretches of a drawing."""
    marks = {word for row in words for word in row if not word.lstrip("-").isdigit()} - {*"SsEe"}
    return all(len({*mark}) == 1 for mark in marks) and len({*map(len, marks)}) < 2


def _pitch(edges: list[list[int]], shifts: tuple[int, ...] | None = None) -> int:
    """A cell's width, if even rows are in line, and odd ones shifted by half of it or by `shifts`."""
    pitch = min(b - a for row in edges for a, b in itertools.pairwise(row))
    allowed = [(0,), shifts or (pitch // 2, (pitch + 1) // 2)]
    fits = all(
        (edge - edges[0][0]) % pitch in allowed[at % 2] for at, row in enumerate(edges) for edge in row
    )
    return pitch if fits else 0


def _by_columns(edges: list[list[int]]) -> Places | None:
    if not (pitch := _pitch(edges)):
        return None
    return [[2 * ((edge - edges[0][0]) // pitch) + at % 2 for edge in row] for at, row in enumerate(edges)]


def _by_indents(starts: list[list[int]], words: list[list[str]]) -> Places | None:
    """Cells that are not in line follow one another, and each change of the indent is half a cell."""
    indents = [row[0] for row in starts]
    changes = {abs(b - a) for a, b in itertools.pairwise(indents)}
    if len(changes) > 1 or not (half := changes.pop()):
        return None
    firsts = [(indent - indents[0]) // half for indent in indents]
    return [list(range(first, first + 2 * len(row), 2)) for first, row in zip(firsts, words, strict=True)]


def _in_columns(words: list[list[str]], places: Places) -> list[list[str]]:
    first, last = min(row[0] for row in places) // 2, max(row[-1] for row in places) // 2
    rows = [
        dict(zip((place // 2 for place in own), row, strict=True))
        for own, row in zip(places, words, strict=True)
    ]
    return [[row.get(column, "") for column in range(first, last + 1)] for row in rows]
