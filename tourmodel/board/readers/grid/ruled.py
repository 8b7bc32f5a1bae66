"""A grid drawn with bars and rules: its rules go, and each row of cells becomes one line."""

import itertools
import re

from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.grid.lines import TextLine
from tourmodel.errors import InputError

RULE = re.compile(r"[-+=_|: \u2500-\u257f]+")
CORNER = re.compile(r"[+\u250c-\u257f]")
GAP = re.compile(rf"{CORNER.pattern} {{2,}}{CORNER.pattern}")


def without_rules(lines: list[TextLine], remarks: list[str]) -> list[TextLine]:
    rules = _find_rules(lines)
    barred = {line for line in lines if "|" in line.text and line not in rules and not is_prose(line.text)}
    _refuse_outline(sorted(barred), sorted(rules))
    bands = [list(band) for is_barred, band in itertools.groupby(lines, barred.__contains__) if is_barred]
    if not rules or not (merged := _tall_rows(bands)):
        return [line for line in lines if line not in rules]
    remarks.append(f"took the lines between two rules for one row, and so found {len(bands)} rows")
    return sorted([*merged, *(line for line in lines if line not in rules and line not in barred)])


def _refuse_outline(rows: list[TextLine], rules: list[TextLine]) -> None:
    """A bar or a piece of a rule that is left out may mean a hole, a passage or a hexagon."""
    framed = [row for row in rows if row.text.lstrip().startswith("|") and row.text.count("|") > 1]
    cornered = [rule for rule in rules if len(CORNER.findall(rule.text)) > 2]
    odd = [rule for rule in cornered if GAP.search(rule.text) or _span(rule) != _span(cornered[0])]
    odd += [row for row in framed if _bars(row) != _bars(framed[0])]
    if rows and odd:
        raise InputError(
            f"line {min(odd).line}: the ruled cells do not fill a rectangle. Rule every cell, and write # in "
            "each hole. A wall is a move to --forbid, and hexagons are typed without their sides"
        )


def _span(rule: TextLine) -> tuple[int, int]:
    return len(rule.text) - len(rule.text.lstrip()), len(rule.text)


def _bars(row: TextLine) -> tuple[int, int]:
    return row.text.index("|"), row.text.count("|")


def _find_rules(lines: list[TextLine]) -> set[TextLine]:
    """A line of dashes is a rule, unless dashes are marks of this map."""
    drawn = {line for line in lines if RULE.fullmatch(line.text) and line.text.strip("+|: ")}
    if not drawn:
        return drawn
    others = "\n".join(line.text for line in lines if line not in drawn and not is_prose(line.text))
    are_equal = len({len(line.text) for line in lines if line.text}) == 1
    if are_equal and not set(others) & set(" |,;"):  # a packed map
        return set()

    def is_rule(text: str) -> bool:
        if re.search(r"[\u2500-\u257f]|\+[-=]|[-=]\+|\|[ :]*---", text):
            return True
        run = re.search(r"([-=_])\1\1", text)
        return bool(run and others.strip() and run[1] not in others)

    return {line for line in drawn if is_rule(line.text)}


def _tall_rows(bands: list[list[TextLine]]) -> list[TextLine] | None:
    """A line for each band between rules, if its cells are several lines tall, and not several rows."""
    heights = {len(band) for band in bands}
    if len(bands) < 2 or heights == {1} or (len(heights) > 1 and len(bands) < 3):
        return None
    cut = list(map(_tall_cells, bands))
    if any(len(text.split()) > 1 for band in cut for cell in band for text in cell):
        return None
    used = [[_written_lines(cell) for cell in band] for band in cut]
    offsets = {at for band in used for cell in band for at in cell}
    is_sparse = all(len(cell) < 2 for band in used for cell in band)
    if not is_sparse and len(offsets) == max(heights):
        return None  # the rules set off groups of rows
    if not is_sparse or len(offsets) > 1:
        tall = next(band for band in bands if len(band) > 1)
        raise InputError(
            f"line {tall[0].line}: are the {len(tall)} lines between two rules one row, or several? "
            "Give each row one line, with a rule after every row or after none"
        )
    rows = []
    for band, cells, places in zip(bands, cut, used, strict=True):
        texts = [cell[at[0]] if at else cell[0] for cell, at in zip(cells, places, strict=True)]
        rows.append(TextLine(band[max(itertools.chain(*places), default=0)].line, "|".join(texts)))
    return rows


def _tall_cells(band: list[TextLine]) -> list[tuple[str, ...]]:
    """The lines of each cell."""
    return list(itertools.zip_longest(*(line.text.split("|") for line in band), fillvalue=""))


def _written_lines(cell: tuple[str, ...]) -> list[int]:
    """The lines of a cell that have a mark. A cell that is shaded all over, as with ###, has none."""
    is_shaded = len(set(cell)) == 1 and re.fullmatch(r"([^0-9._])\1+", cell[0].strip())
    return [] if is_shaded else [at for at, text in enumerate(cell) if text.strip()]
