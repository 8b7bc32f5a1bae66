"""The rule `uncrossed`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import read_flag
from tourmodel.errors import InputError
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Naming, Rule, Setting
from tourmodel.runtime.words import plural

Point = list[int]


class Uncrossed(Rule):
    """No two moves cross."""

    key, absent = "uncrossed", False
    is_numbered, is_reversible = False, True

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        return cls() if value is not None and read_flag(value) else None

    def check(self, setting: Setting) -> None:
        if not setting.geometry.is_flat:
            raise InputError(f"crossings are not defined on {setting.geometry.kind}")

    def value(self, square: Naming) -> Any:
        return True

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        if route.crossings:
            yield f"the tour crosses itself {plural(route.crossings, 'time')}"

    def words(self, board: Board) -> str:
        return "its moves uncrossed"

    def allows(self, path: Sequence[int], cell: int, geometry: Geometry) -> bool:
        *points, last = geometry.points(np.array([*path, cell])).tolist()
        return not any(cross(points[-1], last, c, d) for c, d in pairwise(points))

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return True


def cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Two moves cross when each has the other's ends on opposite sides of it."""

    def side(p: Point, q: Point, r: Point) -> int:
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
