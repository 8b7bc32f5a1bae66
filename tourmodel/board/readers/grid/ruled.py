"""A grid drawn with bars and rules: its rules go, and each row of cells becomes one line."""

import itertools
import re

from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.grid.lines import TextLine
from tourmodel.errors import InputError, shown

RULE = re.compile(r"[-+=_|: \u2500-\u257f]+")
HOLE = "#"


def without_rules(lines: list[TextLine], remarks: list[str]) -> list[TextLine]:
    rules = _find_rules(lines)
    barred = {line for line in lines if "|" in line.text and line not in rules and not is_prose(line.text)}
    bands = [list(band) for is_barred, band in itertools.groupby(lines, barred.__contains__) if is_barred]
    if outlined := _outlined(bands, {rule.line: rule.text for rule in rules}):
        bands = outlined
        remarks.append("took the places outside the ruled outline for holes")
    if rules and (merged := _tall_rows(bands)):
        remarks.append(f"took the lines between two rules for one row, and so found {len(bands)} rows")
        bands = [[row] for row in merged]
    others = [line for line in lines if line not in rules and line not in barred]
    order = {line.line: place for place, line in reversed(list(enumerate(lines)))}
    return sorted([*others, *itertools.chain(*bands)], key=lambda line: order[line.line]) if bands else others


def _find_rules(lines: list[TextLine]) -> set[TextLine]:
    """A line of dashes is a rule, unless dashes are marks of this map."""
    drawn = {
        line for line in lines if RULE.fullmatch(line.text) and re.search(r"[-=_\u2500-\u257f]", line.text)
    }
    if not drawn:
        return drawn
    others = "\n".join(line.text for line in lines if line not in drawn and not is_prose(line.text))
    packed = len({len(line.text) for line in lines if line.text}) == 1 and not set(others) & set(" |,;")

    def is_rule(text: str) -> bool:
        if re.search(r"[\u2500-\u257f]|\+[-=]|[-=]\+|\|[ :]*---", text):
            return not packed
        run = re.search(r"([-=_])\1\1", text)
        return bool(run and others.strip() and run[1] not in others and not packed)

    return {line for line in drawn if is_rule(line.text)}


def _tall_rows(bands: list[list[TextLine]]) -> list[TextLine] | None:
    """A line for each band between rules, if its cells are several lines tall, and not several rows."""
    heights = {len(band) for band in bands}
    if len(bands) < 2 or heights == {1} or (len(heights) > 1 and len(bands) < 3):
        return None
    cut = [
        list(itertools.zip_longest(*(line.text.split("|") for line in band), fillvalue="")) for band in bands
    ]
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


def _written_lines(cell: tuple[str, ...]) -> list[int]:
    """The lines of a cell that have a mark. A cell that is shaded all over, as with ###, has none."""
    is_shaded = (
        len({*cell}) == 1 < len(cell[0].strip())
        and len({*cell[0].strip()}) == 1
        and not cell[0].strip().isdigit()
    )
    return (
        []
        if is_shaded and cell[0].strip()[0] not in "._"
        else [at for at, text in enumerate(cell) if text.strip()]
    )


def _outlined(bands: list[list[TextLine]], rules: dict[int, str]) -> list[list[TextLine]] | None:
    """Rows of equal length, if the bars stand in columns and enclose something other than a rectangle."""
    bars = {line: [at.start() for at in re.finditer(r"\|", line.text)] for band in bands for line in band}
    if len(bars) < 2 or min(map(len, bars.values())) < 2:
        return None
    columns = sorted({*itertools.chain(*bars.values())})
    pitch = min(b - a for own in bars.values() for a, b in itertools.pairwise(own))
    if pitch < 2 or len(columns) < 3 or any((column - columns[0]) % pitch for column in columns):
        return None
    starts = range(columns[0], columns[-1], pitch)
    if not rules and len({len(own) for own in bars.values()}) == 1 == len({own[0] for own in bars.values()}):
        return None
    around = {line: _rules_around(band, bars[line], rules) for band in bands for line in band}
    inside = {
        line: [
            {at, at + pitch} <= own and all(rule[at + 1 : at + pitch].strip() for rule in around[line])
            for at in starts
        ]
        for line in bars
        for own in [set(bars[line])]
    }
    if all(map(all, inside.values())):
        return None
    is_bare = not any(re.search("[0-9]", line.text) for line in bars)
    return [[_filled(line, starts, inside[line], is_bare) for line in band] for band in bands]


def _rules_around(band: list[TextLine], bars: list[int], rules: dict[int, str]) -> list[str]:
    """Those above and below, if they were drawn with care: each bar meets a corner."""
    near = [rules.get(number, "") for number in (band[0].line - 1, band[-1].line + 1)]
    return [rule for rule in near if all(re.fullmatch(r"[+\u250c-\u257f]", rule[at : at + 1]) for at in bars)]


def _filled(line: TextLine, starts: range, inside: list[bool], is_bare: bool) -> TextLine:
    cells = [line.text[at + 1 : at + starts.step].ljust(starts.step - 1) for at in starts]
    walls = [line.text[at : at + 1] for at in (*starts, starts.stop)]
    strays = [cell for cell, is_inside in zip(cells, inside, strict=True) if not is_inside and cell.strip()]
    strays += [wall for wall in walls if wall.strip(" |")]
    strays += [
        wall
        for wall, *sides in zip(walls, [False, *inside], [*inside, False], strict=True)
        if wall == "|" and not any(sides)
    ]
    if strays:
        raise InputError(
            f"line {line.line}: {shown(strays[0].strip())} belongs to no cell that is ruled all round. "
            "Rule every cell; a wall between two squares is a move to --forbid"
        )
    blank = ("." if is_bare else " ").center(starts.step - 1)
    cells = [
        (cell if cell.strip() else blank) if is_inside else HOLE.center(starts.step - 1)
        for cell, is_inside in zip(cells, inside, strict=True)
    ]
    return TextLine(line.line, "|".join([line.text[: starts.start], *cells, line.text[starts.stop + 1 :]]))
