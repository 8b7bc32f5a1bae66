"""A list, nested or flat, as any language prints one, as the rows of a grid."""

import re
from collections import Counter
from typing import NamedTuple

from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.grid.lines import TextLine
from tourmodel.errors import InputError, shown

INNERMOST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
STRING = re.compile(r"""["']([^"'\n]{2,})["']""")
QUOTED = re.compile(r"""^ *(["'])([^"',;\t\n]{2,})\1[ ,;+]*$""", re.MULTILINE)
# As in `int board[8][8] =`, `String[] rows`, `new int[8, 8] {`, `array[1..8, 1..8] of` and `.reshape(8, 8)`.
DIMENSIONS = re.compile(
    r"(?<=[A-Za-z_])(?:\[[\w, +*]{0,20}\]){1,3}(?= *[={]| [A-Za-z_]\w{0,40} *=)"
    r"|(?<=array) *\[[\w, .]{1,40}\](?= *of\b)|(?<=shape)[ =]*\(\(?[-\w, ]{1,40}\)\)?"
)
COMMENT = re.compile(r"(?://|(?<![^\s,])[#%](?= *[\[({]| +[A-Za-z]{3}))[^\n]*")


class Listed(NamedTuple):
    """`outside` is the rest of each line that has more. A flat list has its rows only from its lines."""

    rows: list[TextLine]
    outside: dict[int, str]
    is_flat: bool = False


def unbracketed(text: str) -> Listed | None:
    """A row for each innermost list, with a heading for each layer. None if the text is no such list."""
    if not any(bracket in text for bracket in "[({"):
        are_strings = QUOTED.match(text.lstrip()) and not QUOTED.sub("", text).strip()
        return Listed(_numbered(QUOTED.sub(r"\2", text).split("\n")), {}) if are_strings else None
    code = DIMENSIONS.sub(_blanked, COMMENT.sub(_blanked, text))
    if _has_rows_outside(code):
        return None
    lists = _grid_lists(code)
    if not lists:
        return None
    outside = _outside(text, lists)
    if len(lists) == 1:
        return _one_list(code, lists[0], outside)
    if not any("," in _cells(found[1]) for found in lists) and not re.search(r"\[\s*\[", code):
        return Listed(
            _numbered(re.sub(r"[\])] *[\[(]|[\[\]()]", "|", text).split("\n")), {}
        )  # around each cell
    return Listed(_layered(code, lists), outside)


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _has_rows_outside(text: str) -> bool:
    """Then the brackets belong to a caption. A setting, or a name or number before a list, is no row."""
    lines = re.sub(r"\b[A-Za-z]\w* *= *[-0-9.]+", " ", INNERMOST.sub(" ", text)).split("\n")
    return any(
        len(re.sub(r"[\s\[\](){},;]|\w{0,9} *[=:]", "", line)) > 1 and not is_prose(line) for line in lines
    )


def _grid_lists(text: str) -> list[re.Match[str]]:
    """The innermost lists that make the grid, without such others as `start = [2, 1]`."""
    groups: list[list[re.Match[str]]] = [[]]  # the lists within each outermost bracket; first, those in none
    depth = done = opened = 0
    for found in [*INNERMOST.finditer(text), None]:
        for bracket in re.compile(r"[\[\](){}]").finditer(text, done, found.start() if found else len(text)):
            if bracket[0] in "[({" and not depth:
                opened = bracket.start()
                groups.append([])
            depth = max(0, depth + (1 if bracket[0] in "[({" else -1))
        if found:
            groups[-1 if depth else 0].append(found)
            done = found.end()
    if depth and any(not is_prose(found[1]) for found in groups[-1]):
        raise InputError(
            f"{line_of(text, opened)}: a bracket opens and is never closed. Is the file cut short?"
        )
    loose, *nests = ([found for found in group if not is_prose(found[1])] for group in groups)
    grids = [nest for nest in nests if len(nest) > 1 or (nest and re.search(r"[\n;|]", nest[0][1]))]
    grids += [[found] for found in loose if "\n" in found[1].strip() and len(loose) < 4]
    if len(grids) > 1 and (nests or len({found[1].count("\n") for found in loose}) > 1 or "=" in text):
        second = sorted(grid[0].start() for grid in grids)[1]
        raise InputError(f"{line_of(text, second)}: a second grid begins. Give one grid at a time")
    if len(grids) == 1:
        words = (
            found for group in groups[1:] if grids[0][0] in group for found in group if is_prose(found[1])
        )
        if word := next(words, None):
            raise InputError(f"{line_of(text, word.start())}: {shown(word[0])} has words, in a list of rows")
        return grids[0]
    return _without_settings(
        text, sorted([*loose, *(found for nest in nests for found in nest)], key=re.Match.start)
    )


def _without_settings(text: str, lists: list[re.Match[str]]) -> list[re.Match[str]]:
    """A named list that is shorter than the rows, or than the one long list, is a setting."""
    lengths = [len(_cells(found[1]).split(",")) for found in lists]
    tally = Counter(lengths)
    usual = max(tally, key=lambda length: (tally[length] * length, length), default=0)
    return [
        found
        for found, length in zip(lists, lengths, strict=True)
        if length >= usual
        or not re.search(r"[A-Za-z]{2}\W{0,4}$", text[max(0, found.start() - 9) : found.start()])
    ]


def _outside(text: str, lists: list[re.Match[str]]) -> dict[int, str]:
    """What stands beside the lists, other than the bare name that a program gives them."""
    parts, done = [], 0
    for found in lists:
        parts += [text[done : found.start()], *("\0" + gone for gone in _removed(text, found))]
        done = found.end()
    lines = enumerate("".join([*parts, text[done:]]).split("\n"), 1)
    return {
        number: line.replace("\0", " ")
        for number, line in lines
        if re.search(r"\b[0-9]|[#%/]" if "\0" in line or re.search(r"[\[({]\s*$", line) else r"\w", line)
    }


def _removed(text: str, found: re.Match[str]) -> list[str]:
    """For each line of a list, its comment and its line end."""
    lines = zip(text[found.start() : found.end()].splitlines(True), found[0].splitlines(True), strict=False)
    return [whole[len(kept.rstrip()) :] for whole, kept in lines]


def _one_list(text: str, found: re.Match[str], outside: dict[int, str]) -> Listed:
    first = text.count("\n", 0, found.start()) + 1
    lines = [TextLine(first + at, line) for at, line in enumerate(found[1].split("\n"))]
    if STRING.search(found[1]):
        return Listed([TextLine(n, row) for n, line in lines for row in STRING.findall(line)], outside)
    if re.search("[;|]", found[1]):
        rows = []
        for row in re.split("[;|]", found[1]):
            if cells := _cells(row):
                rows.append(TextLine(first + row[: -len(row.lstrip())].count("\n"), cells))
            first += row.count("\n")
        return Listed(rows, outside)
    rows = [TextLine(number, _cells(line)) for number, line in lines if _cells(line)]
    is_nested = bool(re.search(r"\[\s*$|\{\s*$", text[max(0, found.start() - 200) : found.start()]))
    if is_nested or not any("," in row.text for row in rows):
        return Listed([TextLine(first, _cells(found[1]))] if is_nested else rows, outside)
    return Listed(rows, outside, is_flat=True)


def _layered(text: str, lists: list[re.Match[str]]) -> list[TextLine]:
    """Headings are on no line of the text, so they get negative numbers."""
    rows, line, layer, done = [], 1, 0, 0
    for found in lists:
        gap = text[done : found.start()]
        line += gap.count("\n")
        if done and (closed := len(re.findall(r"[\]})]", gap))) and re.search(r"[\[({]", gap):
            if closed > 1:
                raise InputError(f"line {line}: lists are read to a depth of 3; save a deeper one as .npy")
            layer += 1
            rows.append(TextLine(-layer - 1, f"layer {layer}"))
        rows.append(TextLine(line, _cells(found[1])))
        line, done = line + found[1].count("\n"), found.end()
    return [TextLine(-1, "layer 0")] * bool(layer) + rows


def _cells(items: str) -> str:
    return ",".join(items.replace("'", '"').replace(",", " ").split())


def _numbered(lines: list[str]) -> list[TextLine]:
    return [TextLine(number, line) for number, line in enumerate(lines, 1)]
