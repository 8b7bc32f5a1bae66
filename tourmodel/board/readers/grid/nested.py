"""A nested list, as any language prints one, as the rows of a grid."""

import re

from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.grid.rows import Row
from tourmodel.errors import InputError

INNERMOST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
STRING = re.compile(r"""["']([^"'\n]{2,})["']""")
QUOTED = re.compile(r"""^ *(["'])([^"',;\t\n]{2,})\1[ ,;+]*$""", re.MULTILINE)
# As in `int board[8][8] =`, `String[] rows` and `new int[8, 8] {`.
DIMENSIONS = re.compile(r"(?<=[A-Za-z_])(?:\[[\w, +]{0,20}\]){1,3}(?= *[={]| [A-Za-z_]\w{0,40} *=)")


def unbracketed(text: str) -> list[Row]:
    """A row for each innermost list, with a heading for each layer. Nothing if the text is no such list."""
    if not any(bracket in text for bracket in "[({"):
        are_strings = QUOTED.match(text.lstrip()) and not QUOTED.sub("", text).strip()
        return _numbered(QUOTED.sub(r"\2", text).split("\n")) if are_strings else []
    if _has_rows_outside(text := DIMENSIONS.sub("", text)):
        return []
    lists = [found for found in INNERMOST.finditer(text) if not is_prose(found[1])]
    if len(lists) == 1 and (rows := STRING.findall(lists[0][1])):
        return _numbered(rows)
    if len(lists) == 1:
        return _numbered(list(map(_cells, lists[0][1].split(";"))))
    if lists and not any("," in _cells(found[1]) for found in lists) and not re.search(r"\[\s*\[", text):
        return _numbered(re.sub(r"[\])] *[\[(]|[\[\]()]", "|", text).split("\n"))  # brackets on each cell
    return _layered(text, lists)


def _has_rows_outside(text: str) -> bool:
    """Then the brackets belong to a caption. A name or a row's number before a list is no row."""
    lines = INNERMOST.sub(" ", text).split("\n")
    return any(
        len(re.sub(r"[\s\[\](){},;]|\w{0,9} *[=:]", "", line)) > 1 and not is_prose(line) for line in lines
    )


def _layered(text: str, lists: list[re.Match[str]]) -> list[Row]:
    """Headings are on no line of the text, so they get negative numbers."""
    rows, line, layer, done = [], 1, 0, 0
    for found in lists:
        gap = text[done : found.start()]
        line += gap.count("\n")
        if done and (closed := len(re.findall(r"[\]})]", gap))) and re.search(r"[\[({]", gap):
            if closed > 1:
                raise InputError(f"line {line}: lists are read to a depth of 3; save a deeper one as .npy")
            layer += 1
            rows.append(Row(-layer - 1, f"layer {layer}"))
        rows.append(Row(line, _cells(found[1])))
        line, done = line + found[1].count("\n"), found.end()
    return [Row(-1, "layer 0")] * bool(layer) + rows


def _cells(items: str) -> str:
    return ",".join(items.replace("'", '"').replace(",", " ").split())


def _numbered(lines: list[str]) -> list[Row]:
    return [Row(number, line) for number, line in enumerate(lines, 1)]
