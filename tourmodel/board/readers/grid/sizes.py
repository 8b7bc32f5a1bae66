"""The size that a file states for its grid, in a title, a setting or a declaration."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from tourmodel.errors import InputError

ROWS, COLUMNS = -2, -1  # axes
NUMBER = r"[0-9]{1,9}"
SIDES = re.compile(
    rf"(?<![\w.])({NUMBER}(?: ?(?:[x×]|by) ?{NUMBER}){{1,7}})(?![\w.]\w|\w)"
    r"(?!\W{0,3}(?:leap|move|jump|hole|block|box|corner|cent|pixel|px|[cm]m\b))"
    rf"|(?<=[a-z_])((?:\[{NUMBER}(?:, ?{NUMBER})*\]){{1,3}})(?= *[={{])"  # int board[4][5] =
    rf"|\b(?:(?:re)?shape|size|dimensions?)\b[ =:(\[]*({NUMBER}(?:[ ,]+{NUMBER}){{1,7}})"
    rf"|\b(?:array[23]d *\(|array *\[) *((?:1 *\.\. *{NUMBER}[ ,]*){{2,3}})",
    re.IGNORECASE,
)
SIDE = re.compile(
    r"\b(?:(?:n|num|n_|num_)?(?:(?P<rows>rows?|height)|(?P<columns>col(?:umn)?s?|width))|[nm]|size|side|dim)"
    rf"(?: *[=:] *|(?<=size) )(?P<number>{NUMBER})(?![\w.]\w|\w| ?[x×])"
    rf"|\b(?P<count>{NUMBER}) (?:(?P<of_rows>rows)|(?P<of_columns>col(?:umn)?s))\b(?! *[=:])",
    re.IGNORECASE,
)


class StatedSize(NamedTuple):
    """All the sides; or one, along `axis`; or a lone number, which may be a side or a count."""

    line: int
    sides: tuple[int, ...]
    axis: int | None = None

    def __str__(self) -> str:
        sides = "x".join(map(str, self.sides))
        if self.axis is None:
            return f"the size {sides}"
        return f"{sides} rows" if self.axis == ROWS else f"{sides} columns"


def stated_sizes(lines: Mapping[int, str]) -> list[StatedSize]:
    sizes = []
    for number, line in lines.items():
        for found in SIDES.finditer(line := line[:500]):
            sides = tuple(map(int, re.findall(NUMBER, re.sub(r"1 *\.\.", "", found[found.lastindex or 0]))))
            if sorted(sides) != [1, 2]:  # the knight's leap
                sizes.append(StatedSize(number, sides))
        for found in SIDE.finditer(SIDES.sub(" ", line)):
            name = re.split("[ =:]", found[0])[0].lower()
            if name in ("row", "col", "column"):  # one of them, as in "start at row=2"
                continue
            axis = None
            if found["rows"] or found["of_rows"]:
                axis = ROWS
            elif found["columns"] or found["of_columns"]:
                axis = COLUMNS
            sizes.append(StatedSize(number, (int(found["number"] or found["count"]),), axis))
    return sizes


def disagreeing(
    sizes: Sequence[StatedSize],
    shape: tuple[int, ...],
    counts: Collection[int] = (),
    spare_rows: int | None = None,
) -> StatedSize | None:
    """A statement that the shape does not bear out. Of several whole sizes, one may be about something else.

    `counts` are what else a lone number may mean. Where blanks are holes, blank columns cannot be seen,
    and `spare_rows` is the number of blank lines around the grid.
    """
    if spare_rows is not None and len(shape) == 2:
        sides = {*shape, *(side for size in sizes[:20] for side in size.sides)}
        heights = [side for side in sides if shape[0] <= side <= shape[0] + spare_rows]
        larger = [(height, width) for height in heights for width in sides if width >= shape[1]]
        if any(disagreeing(sizes, other, counts) is None for other in larger):
            return None
    named = [size for size in sizes if size.axis is not None]
    whole = [size for size in sizes if len(size.sides) > 1]
    lone = [size for size in sizes if size.axis is None and len(size.sides) == 1]
    for size in named:
        if size.sides[0] != (1, *shape)[size.axis or 0]:
            return size
    if whole:
        fits = any(sorted(size.sides) in (sorted(shape), sorted(shape[-2:])) for size in whole)
        return None if fits else whole[0]
    numbers = {size.sides[0] for size in lone}
    if named or not lone or numbers >= {*shape[-2:]} or numbers & {math.prod(shape), *counts}:
        return None
    return lone[0]


def size_refusal(size: StatedSize, shape: tuple[int, ...]) -> InputError:
    return InputError(
        f"line {size.line} gives {size}, but the grid is {'x'.join(map(str, shape))}. "
        "If nothing is missing or extra, correct that line or remove it"
    )


def folded_shape(sizes: Sequence[StatedSize], cells: int) -> tuple[int, ...] | None:
    """The stated shape that a flat list of this many cells fills."""
    shapes = [size.sides * 2 if len(size.sides) == 1 else size.sides for size in sizes if size.axis is None]
    for size in sizes:
        if size.axis is not None and (side := size.sides[0]):
            shapes.append((side, cells // side) if size.axis == ROWS else (cells // side, side))
    return next((shape for shape in shapes if math.prod(shape) == cells), None)
