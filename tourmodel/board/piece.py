"""Pieces, as the leaps that they make."""

import itertools
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from tourmodel.board.board import MAX_CELLS, is_integer
from tourmodel.errors import InputError, did_you_mean, shown

Leap = tuple[int, ...]

PIECES: dict[str, tuple[Leap, ...]] = {
    "knight": ((1, 2),),
    "camel": ((1, 3),),
    "giraffe": ((1, 4),),
    "zebra": ((2, 3),),
    "antelope": ((3, 4),),
    "fiveleaper": ((0, 5), (3, 4)),
    "wazir": ((0, 1),),
    "king": ((0, 1), (1, 1)),
}
MAX_DIRECTIONS = 2000


@dataclass(frozen=True)
class Piece:
    """Each of `leaps` has its lengths ascending, and stands for itself in every order and sign."""

    leaps: tuple[Leap, ...]

    @staticmethod
    def read(value: Any) -> "Piece":
        """From one leap, a list of leaps or names, or text such as "knight", "2,2 0,3" or "knight+wazir"."""
        if isinstance(value, Piece):
            return value
        leaps = _listed(value)
        if not (isinstance(leaps, list | tuple) and leaps and all(map(_is_leap, leaps))):
            raise InputError(f"{shown(value)} is neither a piece's name nor leaps such as [[1, 2]]")
        if not all(map(any, leaps)):
            raise InputError("a leap of all zeros goes nowhere")
        lengths = ([abs(int(length)) for length in leap if length] for leap in leaps)
        return Piece(tuple(sorted({tuple(sorted(leap + [0] * (2 - len(leap)))) for leap in lengths})))

    @property
    def spec(self) -> str | list[list[int]]:
        """The form that a model file has."""
        names = [name for name, leaps in PIECES.items() if leaps == self.leaps]
        return names[0] if names else [list(leap) for leap in self.leaps]

    def __str__(self) -> str:
        if isinstance(self.spec, str):
            return self.spec
        return "+".join(f"({','.join(map(str, leap))})" for leap in self.leaps) + "-leaper"

    def directions(self, axes: int) -> tuple[Leap, ...]:
        """Every leap padded with zeros to `axes` lengths, in every order and sign."""
        return _directions(self.leaps, axes)


@cache
def _directions(leaps: tuple[Leap, ...], axes: int) -> tuple[Leap, ...]:
    found: set[Leap] = set()
    for leap in leaps:
        if len(leap) > axes:
            raise InputError(f"the leap {shown(list(leap))} has more lengths than the board has axes")
        for order in set(itertools.permutations(leap + (0,) * (axes - len(leap)))):
            found.update(itertools.product(*({length, -length} for length in order)))
            if len(found) > MAX_DIRECTIONS:
                raise InputError(f"the piece has more than {MAX_DIRECTIONS:,} moves, which is the limit")
    return tuple(sorted(found))


def _is_leap(value: Any) -> bool:
    lengths = value if isinstance(value, list | tuple) else ()
    return bool(lengths) and all(is_integer(n) and abs(n) <= MAX_CELLS for n in lengths)


def note_on_signs(value: Any, directions: int) -> str:
    """A warning for one who wrote some signed leaps, and may not expect the piece to have the others."""
    leaps = set() if isinstance(value, Piece) else set(map(tuple, _listed(value)))
    if not leaps or min(map(min, leaps)) >= 0 or len(leaps) == directions:
        return ""
    return (
        f"the piece's leaps in every order and sign, which makes {directions} moves from the {len(leaps)} "
        "given (one_way and forbid restrict moves)"
    )


def _listed(value: Any) -> Any:
    """The leaps as they were written, if `value` has any."""
    if isinstance(value, str):
        return _leaps_in(value.strip().lower())
    if _is_leap(value):
        return [value]
    if not isinstance(value, list | tuple):
        return value
    return [leap for item in value for leap in (_listed(item) if isinstance(item, str) else [item])]


def _leaps_in(text: str) -> list[Leap]:
    leap = re.compile(r"-?[0-9]{1,10}(?:\s*,\s*-?[0-9]{1,10})+")
    leaps = [tuple(map(int, found.split(","))) for found in leap.findall(text)]
    for name in re.findall(r"[^\s,;+()\[\]]+", leap.sub(" ", text)) or [text] * (not leaps):
        if name not in PIECES:
            raise InputError(f"unknown piece {shown(text)}. {did_you_mean(name, PIECES)}")
        leaps += PIECES[name]
    return leaps
