"""Ranges of sizes: from one size to another, as in 10x10..50x50:10, or side by side, as in 3..12x3..12."""

import math
import re
from itertools import product
from pathlib import Path

from tourmodel.errors import InputError, located, shown

MAX_RANGE = 10_000
NUMBER, BY = "[0-9]{1,10}", r"\s*[xX×]\s*"
SIZE = rf"{NUMBER}(?:{BY}{NUMBER})+"
SIDE = rf"({NUMBER})(?:\s*\.\.\s*({NUMBER})\s*(?::\s*({NUMBER}))?)?"
SIZE_TO_SIZE = rf"\s*({SIZE})\s*\.\.\s*({SIZE})\s*(?::\s*({NUMBER}))?\s*"


def sizes_in(source: str) -> list[str]:
    """The sizes of a range. Anything else stands for itself."""
    if not _is_range(source):
        return [source]
    with located(shown(source)):
        if sides := _sides(source):
            _check_length(math.prod(map(len, sides)))
            return ["x".join(map(str, size)) for size in product(*sides)]
        if not (found := re.fullmatch(SIZE_TO_SIZE, source)):
            raise InputError(
                "write a range as FIRST..LAST:STEP, such as 10x10..100x100:10, "
                "or for each side, as in 3..12x3..12"
            )
        first, last = ([int(side) for side in re.findall("[0-9]+", size)] for size in found.group(1, 2))
        return _size_to_size(first, last, int(found[3] or 1))


def sides_in(source: str) -> list[range]:
    """The lengths that each side takes, if `source` is a range that gives them side by side."""
    return _sides(source) if _is_range(source) else []


def _is_range(source: str) -> bool:
    return bool(re.match(rf"\s*(?:{SIZE}|[0-9]+)\s*\.\.", source)) and not Path(source[:200]).is_file()


def _sides(source: str) -> list[range]:
    found = [re.fullmatch(SIDE, side.strip()) for side in re.split("[xX×]", source)]
    if len(found) < 2 or not all(found) or re.fullmatch(SIZE_TO_SIZE, source):
        return []
    ends = [(int(side[1]), int(side[2] or side[1]), int(side[3] or 1)) for side in found if side]
    for first, last, step in ends:
        _check_growth(last - first, step)
    return [range(first, last + 1, step) for first, last, step in ends]


def _size_to_size(first: list[int], last: list[int], step: int) -> list[str]:
    if len(first) != len(last):
        raise InputError("its two sizes must have the same number of sides")
    growth = [b - a for a, b in zip(first, last, strict=True)]
    _check_growth(min(growth), step)
    if len(set(growth) - {0}) > 1:
        raise InputError("the sides that grow must grow by the same amount, as in 3x10..3x50 or 5x6..9x10")
    _check_length(len(steps := range(0, max(growth) + 1, step)))
    ends = list(zip(first, last, strict=True))
    return ["x".join(str(a if a == b else a + by) for a, b in ends) for by in steps]


def _check_growth(growth: int, step: int) -> None:
    if growth < 0 or not step:
        raise InputError("a range goes from the smaller size to the larger, by a step of 1 or more")


def _check_length(sizes: int) -> None:
    if sizes > MAX_RANGE:
        raise InputError(f"it has {sizes:,} sizes, and the limit is {MAX_RANGE:,}")
