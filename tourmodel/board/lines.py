"""Find the rows of a grid among the titles, rules, brackets and axes that people put around it."""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tourmodel.errors import InputError, shown

CELL_WORDS = re.compile(r"\b(?:true|false|nan|none|null|yes)\b", re.IGNORECASE)
MAP_LETTERS = frozenset("sexo")  # a run of these is a row of a map, not a word
WORD = re.compile(r"[^\W\d_]+")
SIZE_OR_DATE = re.compile(r"\W*(?:\d+ ?[x×] ?\d+|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})[\d\W]*", re.IGNORECASE)
COLUMN_NAMES = re.compile(r"[\s,;|\"']*(?:[a-z]{1,2}\d*(?:[\s,;|\"']++|$))++", re.IGNORECASE)
LAYER = re.compile(r"\W*layer +(\d{1,9}(?:[,; ]+\d{1,9})*)\W*", re.IGNORECASE)
RULE = re.compile(r"[-+=_|: \u2500-\u257f]+")
LABEL = re.compile(r'[ |]*"?([0-9]{1,9})"?(?: *[|:,;\t]|\.(?= )|(?= )|(?=[.#]{2}))')
RIGHT_LABEL = re.compile(r"(?<=[ |,;\t])[0-9]{1,9}[ |]*$")
INNERMOST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")


class Row(NamedTuple):
    line: int
    text: str


@dataclass
class Body:
    """The rows of a grid. `layers` is the shape of a box's leading axes. `remarks` say what was skipped."""

    rows: list[Row]
    layers: tuple[int, ...] = ()
    remarks: list[str] = field(default_factory=list)


def find_body(text: str, numbered: bool) -> Body:
    """`numbered` says that the grid is known to hold numbers, so its only numbers are no axis."""
    text = re.sub("[│┃║¦]", "|", text)
    rows = [Row(number, line.rstrip(" ")) for number, line in enumerate(text.split("\n"), 1)]
    rows = _without_rules(_unbracketed(text) or rows)
    headings = {row.line: found[1] for row in rows if "ayer" in row.text.lower() if (found := _layer(row))}
    captions = _captions([row for row in rows if row.line not in headings])
    body = Body(_between_captions(rows, captions))
    if captions:
        numbers = ", ".join(map(str, sorted(captions)[:5])) + ", ..." * (len(captions) > 5)
        body.remarks.append(f"skipped the words on line{'s' * (len(captions) > 1)} {numbers}")
    if headings:
        _take_layers(body, headings)
    else:
        _drop_size_line(body)
        _drop_axes(body, numbered, lettered=any(COLUMN_NAMES.fullmatch(line) for line in captions.values()))
    return body


def is_prose(line: str) -> bool:
    """Whether a line has a word in it, rather than only marks and numbers."""
    words = (set(word.lower()) for word in WORD.findall(CELL_WORDS.sub("", line)))
    return any(len(word) >= 2 + (max(word) < "\x80") and not word <= MAP_LETTERS for word in words)


def _layer(row: Row) -> re.Match[str] | None:
    return LAYER.fullmatch(row.text)


def _unbracketed(text: str) -> list[Row]:
    """The innermost lists of a nested list as rows, with a heading for each layer. Otherwise nothing."""
    if not any(bracket in text for bracket in "[({"):
        return []
    groups = [group for group in INNERMOST.finditer(text) if not is_prose(group[1])]
    inside = sum(len(group[0]) for group in groups)
    if not groups or (len(groups) < 2 and inside < len(text.strip()) - 12) or 8 * inside < len(text):
        return []
    if len(groups) > 1 and not any(re.search(r"\S[\s,;]+\S", group[1]) for group in groups):
        lines = re.sub(r"\] *\[|[\[\]]", "|", text).split("\n")  # each cell has brackets of its own
        return list(itertools.starmap(Row, enumerate(lines, 1))) if "[[" not in text else _singles(groups)
    rows, line, layer, done = [], 1, 0, 0
    for group in groups:
        gap = text[done : group.start()]
        line += gap.count("\n")
        if done and (closed := len(re.findall(r"[\]})]", gap))) and re.search(r"[\[({]", gap):
            if closed > 1:
                raise InputError(f"line {line}: lists are read to a depth of 3; save a deeper one as .npy")
            layer += 1
            rows.append(Row(-layer - 1, f"layer {layer}"))
        rows.append(Row(line, ",".join(group[1].replace("'", '"').replace(",", " ").split())))
        line, done = line + group[1].count("\n"), group.end()
    return [Row(-1, "layer 0")] * bool(layer) + rows


def _singles(groups: list[re.Match[str]]) -> list[Row]:
    return [Row(number, group[1].strip()) for number, group in enumerate(groups, 1)]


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


def _captions(rows: list[Row]) -> dict[int, str]:
    """The lines of words. Letters that the map itself uses make no word."""
    captions, letters = {}, set()
    for number, line in rows:
        if line.upper() == line.lower() and line.isascii():  # no letters, as in most rows
            if len(line) < 40 and ("-" in line or "/" in line) and SIZE_OR_DATE.fullmatch(line):
                captions[number] = line
            continue
        own = {mark for mark in set(line.lower()) if mark.isalpha()}
        named = not own <= MAP_LETTERS and COLUMN_NAMES.fullmatch(line) and _all_differ(line)
        if named or SIZE_OR_DATE.fullmatch(line[:80]) or (len(own) > 1 and is_prose(line)):
            captions[number] = line
        else:
            letters |= own
    letters -= MAP_LETTERS
    return {n: line for n, line in captions.items() if not letters or not _uses_only(line, letters)}


def _all_differ(line: str) -> bool:
    names = re.findall(r"\w+", line.lower())
    return len(set(names)) == len(names) and (len(names) > 1 or names == ["a"])


def _uses_only(line: str, letters: set[str]) -> bool:
    return {mark for mark in line.lower() if mark.isalpha()} <= letters | MAP_LETTERS


def _between_captions(rows: list[Row], captions: dict[int, str]) -> list[Row]:
    places = [at for at, row in enumerate(rows) if row.text.strip() and row.line not in captions]
    if not places:
        example = f", only words such as {shown(next(iter(captions.values())))}" if captions else ""
        raise InputError(f"there is no grid here{example}" if captions else "the grid is empty")
    body = rows[places[0] : places[-1] + 1]
    if inner := [row for row in body if row.line in captions]:
        raise InputError(f"line {inner[0].line}: {shown(inner[0].text)} is in the middle of the grid")
    for number, line in captions.items():
        beside = body[0] if number < body[0].line else body[-1]
        lead = WORD.split(line, maxsplit=1)[0]
        marks, wanted = (len(re.findall(r"[0-9]+|[^\s,;|\"]", text)) for text in (lead, beside.text))
        alike = set(lead) <= {*beside.text, *"0123456789 "} and not SIZE_OR_DATE.match(line)
        if abs(number - beside.line) == 1 and alike and marks >= max(3, wanted // 2):
            raise InputError(f"line {number}: {shown(line)} is part row and part words")
    return body


def _take_layers(body: Body, headings: dict[int, str]) -> None:
    places = [tuple(map(int, re.findall(r"\d+", heading))) for heading in headings.values()]
    filled = [row for row in body.rows if row.text.strip(" ,;\t")]
    runs = itertools.groupby(filled, lambda row: row.line in headings)
    heights = [len(list(run)) for is_heading, run in runs if not is_heading]
    shape = tuple(last - first + 1 for first, last in zip(places[0], places[-1], strict=False))
    in_order = places == sorted(set(places)) and len({*map(len, places)}) == 1 and min(shape) > 0
    if not in_order or math.prod(shape) != len(places) or len(heights) != len(places):
        raise InputError("the layers are not all there, in order, each under its heading")
    if len(set(heights)) > 1:
        raise InputError(f"the layers differ: one has {min(heights)} rows, and another {max(heights)}")
    body.rows, body.layers = [row for row in filled if row.line not in headings], shape


def _drop_size_line(body: Body) -> None:
    """Programs often print the number of rows and columns first."""
    first, *rest = body.rows
    rest = list(itertools.dropwhile(lambda row: not row.text, rest))
    size = re.fullmatch(r" *([1-9][0-9]{0,8})(?:[ ,;\t]+([1-9][0-9]{0,8}))?", first.text)
    if not size or len(rest) < 3:
        return
    row = rest[0].text.strip()
    width = len(re.findall(r"[^\s,;|]+", row)) if re.search(r"[\s,;|]", row) else len(row)
    if width > 2 and sorted([int(size[1]), int(size[2] or size[1])]) == sorted([len(rest), width]):
        body.rows = rest
        body.remarks.append(f"took line {first.line} for the size")


def _drop_axes(body: Body, numbered: bool, lettered: bool) -> None:
    """Take away numbers that count the columns or the rows."""
    rows, count = body.rows, len(body.remarks)
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        heading = re.findall(r"[^\s,;|\"]+", rows[end].text)
        if len(heading) == 1 and len(heading[0]) <= 10:
            heading = list(heading[0])
        if len(heading) > 2 and _is_axis(heading, rows[rest], numbered):
            rows, lettered = rows[rest], True
            body.remarks[count:] = ["skipped the axes"]
    filled = [row for row in rows if row.text]
    labels = list(itertools.takewhile(bool, (LABEL.match(row.text) for row in filled)))
    if len(labels) == len(filled) and (lettered or len(filled) > 2):
        names = [label[1] for label in labels if label]
        bare = [_unlabelled(row, label) for row, label in zip(filled, labels, strict=True) if label]
        if _is_axis(names, bare, numbered, lettered):
            rows = _without_right_labels(bare, names, numbered)
            body.remarks[count:] = ["skipped the axes"]
    body.rows = rows


def _unlabelled(row: Row, label: re.Match[str]) -> Row:
    """Columns stay in line, and a bar stays as the grid's frame."""
    rest = row.text[label.end() :]
    if label[0][-1] in ",;\t":
        return Row(row.line, rest)
    return Row(row.line, ("|" if label[0][-1] == "|" else "").rjust(label.end()) + rest)


def _without_right_labels(rows: list[Row], names: list[str], numbered: bool) -> list[Row]:
    found = [RIGHT_LABEL.search(row.text[-40:]) for row in rows]
    if len(rows) < 3 or [label and label[0].strip(" |") for label in found] != names:
        return rows
    bare = [Row(row.line, RIGHT_LABEL.sub("", row.text).rstrip(" ,;")) for row in rows]
    return bare if _is_axis(names, bare, numbered) else rows


def _is_axis(names: list[str], rest: list[Row], numbered: bool, lettered: bool = False) -> bool:
    """Whether these count up or down, and are no steps: a king's tour may run along an edge."""
    if not all(name.isascii() and name.isdigit() and len(name) < 10 for name in names):
        return False
    numbers = list(map(int, names))
    low = min(numbers, default=2)
    run = list(range(low, low + len(numbers)))
    if low > 1 or run not in (numbers, numbers[::-1]) or not any(row.text.strip(" |,;") for row in rest):
        return False
    if not (others := _numbers_in(rest)):
        return not numbered
    return not others.isdisjoint(run[1 - low :]) or (lettered and run[-1] + 1 not in others)


def _numbers_in(rows: Iterable[Row]) -> set[int]:
    return {int(number) for row in rows for number in re.findall(r"[0-9]{1,10}", row.text)}
