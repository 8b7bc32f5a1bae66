"""A list, nested or flat, as any language prints one, as the rows of a grid."""

import re
from typing import NamedTuple

from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.grid.lines import TextLine
from tourmodel.errors import InputError, shown

INNERMOST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
LIST_OR_BRACKET = re.compile(rf"{INNERMOST.pattern}|[\[\](){{}}]")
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
    uncommented = COMMENT.sub(_blanked, text)
    code = DIMENSIONS.sub(_blanked, uncommented)
    if _has_rows_outside(code) or not (lists := _grid_lists(code)):
        return None
    comments = {n: found[0] for n, line in _numbered(text.split("\n")) if (found := COMMENT.search(line))}
    outside = comments | _outside(uncommented, lists)
    if len(lists) == 1:
        return _one_list(code, lists[0], outside)
    are_cells = not any("," in _cells(found[1]) for found in lists) and not re.search(r"\[\s*\[", code)
    if are_cells:
        return Listed(_numbered(re.sub(r"[\])] *[\[(]|[\[\]()]", "|", text).split("\n")), {})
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
    loose, nests = _innermost_lists(text)
    loose = _without_words(loose)
    grids = [nest for nest in nests if _is_grid(_without_words(nest))]
    if len(loose) < 4:  # more are rows that run over several lines each
        grids += [[found] for found in loose if "\n" in found[1].strip()]
    if len(grids) > 1 and (nests or "=" in text or len({found[1].count("\n") for found in loose}) > 1):
        second = sorted(grid[0].start() for grid in grids)[1]
        raise InputError(f"{line_of(text, second)}: a second grid begins. Give one grid at a time")
    if len(grids) == 1:
        if odd := next((found for found in grids[0] if is_prose(found[1])), None):
            raise InputError(f"{line_of(text, odd.start())}: {shown(odd[0])} has words, in a list of rows")
        return grids[0]
    rows = sorted(loose + [found for nest in nests for found in _without_words(nest)], key=re.Match.start)
    for found in rows:
        if _cells(found[1]).count(",") != _cells(rows[0][1]).count(","):
            raise InputError(
                f"{line_of(text, found.start())}: {shown(found[0])} is not as long as {shown(rows[0][0])}. "
                "Keep only the rows, or put them in brackets together"
            )
    return rows


def _innermost_lists(text: str) -> tuple[list[re.Match[str]], list[list[re.Match[str]]]]:
    """Those that are in no other bracket, and those within each outermost bracket."""
    loose: list[re.Match[str]] = []
    nests: list[list[re.Match[str]]] = []
    depth = opened = 0
    for found in LIST_OR_BRACKET.finditer(text):
        if found[1] is not None:
            (nests[-1] if depth else loose).append(found)
        elif found[0] in "])}":
            depth = max(0, depth - 1)
        else:
            if not depth:
                opened = found.start()
                nests.append([])
            depth += 1
    if depth and _without_words(nests[-1]):
        raise InputError(f"{line_of(text, opened)}: a bracket opens and is never closed. Is it cut short?")
    return loose, nests


def _without_words(lists: list[re.Match[str]]) -> list[re.Match[str]]:
    return [found for found in lists if not is_prose(found[1])]


def _is_grid(lists: list[re.Match[str]]) -> bool:
    return len(lists) > 1 or any(re.search(r"[\n;|]", found[1]) for found in lists)


def _outside(text: str, lists: list[re.Match[str]]) -> dict[int, str]:
    """What stands beside the lists, by line, other than the bare name that a program gives them."""
    parts, done = [], 0
    for found in lists:
        parts += [text[done : found.start()], "\0" + "\n\0" * found[0].count("\n")]  # \0 marks its lines
        done = found.end()
    outside = {}
    for number, line in _numbered("".join([*parts, text[done:]]).split("\n")):
        has_list = "\0" in line or re.search(r"[\[({]\s*$", line)
        if re.search(r"\b[0-9]|[#%/]" if has_list else r"\w", line):
            outside[number] = line.replace("\0", " ")
    return outside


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
    if is_nested:
        return Listed([TextLine(first, _cells(found[1]))], outside)
    return Listed(rows, outside, is_flat=any("," in row.text for row in rows))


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
    return [TextLine(-1, "layer 0"), *rows] if layer else rows


def _cells(items: str) -> str:
    return ",".join(items.replace("'", '"').replace(",", " ").split())


def _numbered(lines: list[str]) -> list[TextLine]:
    return [TextLine(number, line) for number, line in enumerate(lines, 1)]
