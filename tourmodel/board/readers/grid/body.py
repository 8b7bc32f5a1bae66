"""Find the rows of a grid among the titles, rules, brackets and axes that people put around it."""

import itertools
import math
import re
from string import ascii_lowercase

from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.grid.axes import drop_axes, without_letters
from tourmodel.board.readers.grid.captions import (
    COLUMN_NAMES,
    between_captions,
    find_captions,
    find_strays,
)
from tourmodel.board.readers.grid.extras import drop_size_line, settle_extras
from tourmodel.board.readers.grid.lines import EMPTY, Body, TextLine
from tourmodel.board.readers.grid.nested import unbracketed
from tourmodel.board.readers.grid.ruled import without_rules
from tourmodel.board.readers.grid.sizes import stated_sizes
from tourmodel.errors import InputError

LAYER = re.compile(r"\W*+layer +(\d{1,9}(?:[,; ]+\d{1,9})*)\W*", re.IGNORECASE)


def find_body(text: str, numbered: bool, marks: str) -> Body:
    """`numbered` says that the grid is known to hold numbers, so its only numbers are no axis."""
    text = text if text.isascii() else re.sub("[│┃║¦]", "|", text)
    listed = unbracketed(text)
    remarks: list[str] = []
    if listed:
        rows, outside = listed.rows, listed.outside
    else:
        rows, outside = [TextLine(n, line.rstrip(" ")) for n, line in enumerate(text.split("\n"), 1)], {}
    rows = without_rules(rows, remarks)
    if unlettered := without_letters(rows, marks):
        rows = unlettered
        remarks.append("skipped the axes")
    headings = {row.line: found[1] for row in rows if (found := LAYER.fullmatch(row.text))}
    captions = find_captions([row for row in rows if row.line not in headings], marks)
    if numbered and not headings and not listed:
        captions |= find_strays(rows, captions)
    words = outside | captions
    body = Body(between_captions(rows, captions), (), skipped_lines(words) + remarks, stated_sizes(words))
    if body.sizes:
        blanks = [sum(not row.text.strip(EMPTY) for row in part) for part in (rows[:-1], body.rows)]
        body.spare_rows = max(0, blanks[0] - blanks[1])
    if headings:
        _take_layers(body, headings)
    elif listed and listed.is_flat:
        body.is_flat = True
    elif not unlettered:
        drop_size_line(body)
        drop_axes(body, numbered, lettered=any(map(_names_columns, captions.values())))
    if not (headings or listed):
        settle_extras(body, numbered)
    return body


def _names_columns(line: str) -> bool:
    return bool(COLUMN_NAMES.fullmatch(line)) or ascii_lowercase.startswith(line.strip().lower())


def _take_layers(body: Body, headings: dict[int, str]) -> None:
    places = [tuple(map(int, re.findall(r"\d+", heading))) for heading in headings.values()]
    filled = [row for row in body.rows if row.text.strip(EMPTY)]
    runs = itertools.groupby(filled, lambda row: row.line in headings)
    heights = [len(list(run)) for is_heading, run in runs if not is_heading]
    shape = tuple(last - first + 1 for first, last in zip(places[0], places[-1], strict=False))
    are_alike = len(set(map(len, places))) == 1
    in_order = are_alike and places == sorted(set(places)) and min(shape) > 0
    if not in_order or math.prod(shape) != len(places) or len(heights) != len(places):
        raise InputError("the layers are not all there, in order, each under its heading")
    if len(set(heights)) > 1:
        raise InputError(f"the layers differ: one has {min(heights)} rows, and another {max(heights)}")
    body.rows, body.layers = [row for row in filled if row.line not in headings], shape
