"""Find the rows of a grid among the titles, rules, brackets and axes that people put around it."""

import itertools
import math
import re
from string import ascii_lowercase

from tourmodel.board.readers.grid.axes import drop_axes, drop_size_line
from tourmodel.board.readers.grid.captions import (
    COLUMN_NAMES,
    between_captions,
    find_captions,
    find_strays,
    is_prose,
)
from tourmodel.board.readers.grid.nested import unbracketed
from tourmodel.board.readers.grid.rows import EMPTY, Body, Row
from tourmodel.errors import InputError

LAYER = re.compile(r"\W*+layer +(\d{1,9}(?:[,; ]+\d{1,9})*)\W*", re.IGNORECASE)
RULE = re.compile(r"[-+=_|: \u2500-\u257f]+")


def find_body(text: str, numbered: bool, marks: str) -> Body:
    """`numbered` says that the grid is known to hold numbers, so its only numbers are no axis."""
    text = text if text.isascii() else re.sub("[│┃║¦]", "|", text)
    rows = [Row(number, line.rstrip(" ")) for number, line in enumerate(text.split("\n"), 1)]
    rows = _without_rules(unbracketed(text) or rows)
    headings = {row.line: found[1] for row in rows if (found := LAYER.fullmatch(row.text))}
    captions = find_captions([row for row in rows if row.line not in headings], marks)
    if numbered and not headings:
        captions |= find_strays(rows, captions)
    body = Body(between_captions(rows, captions))
    if captions:
        numbers = ", ".join(map(str, sorted(captions)[:5])) + ", ..." * (len(captions) > 5)
        body.remarks.append(f"skipped the words on line{'s' * (len(captions) > 1)} {numbers}")
    if headings:
        _take_layers(body, headings)
    else:
        drop_size_line(body)
        drop_axes(body, numbered, lettered=any(map(_names_columns, captions.values())))
    return body


def _names_columns(line: str) -> bool:
    return bool(COLUMN_NAMES.fullmatch(line)) or ascii_lowercase.startswith(line.strip().lower())


def _without_rules(rows: list[Row]) -> list[Row]:
    """A line of dashes is a rule, unless dashes are marks of this map."""
    drawn = {row for row in rows if RULE.fullmatch(row.text) and re.search(r"[-=_\u2500-\u257f]", row.text)}
    if not drawn:
        return rows
    others = "\n".join(row.text for row in rows if row not in drawn and not is_prose(row.text))
    packed = len({len(row.text) for row in rows if row.text}) == 1 and not set(others) & set(" |,;")

    def is_rule(line: str) -> bool:
        if re.search(r"[\u2500-\u257f]|\+[-=]|[-=]\+|\|[ :]*---", line):
            return not packed
        run = re.search(r"([-=_])\1\1", line)
        return bool(run and others.strip() and run[1] not in others and not packed)

    return [row for row in rows if row not in drawn or not is_rule(row.text)]


def _take_layers(body: Body, headings: dict[int, str]) -> None:
    places = [tuple(map(int, re.findall(r"\d+", heading))) for heading in headings.values()]
    filled = [row for row in body.rows if row.text.strip(EMPTY)]
    runs = itertools.groupby(filled, lambda row: row.line in headings)
    heights = [len(list(run)) for is_heading, run in runs if not is_heading]
    shape = tuple(last - first + 1 for first, last in zip(places[0], places[-1], strict=False))
    in_order = places == sorted(set(places)) and len({*map(len, places)}) == 1 and min(shape) > 0
    if not in_order or math.prod(shape) != len(places) or len(heights) != len(places):
        raise InputError("the layers are not all there, in order, each under its heading")
    if len(set(heights)) > 1:
        raise InputError(f"the layers differ: one has {min(heights)} rows, and another {max(heights)}")
    body.rows, body.layers = [row for row in filled if row.line not in headings], shape
