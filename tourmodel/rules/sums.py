"""The rule `sums`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import read_choice, read_list, read_squares
from tourmodel.errors import InputError, shown
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming
from tourmodel.runtime.words import listed

LINES = ("rows", "columns", "diagonals")
MAX_TOTAL = 10**18
EXAMPLE = '{ squares = ["a1", "h8"], total = 65 }'


class Total(NamedTuple):
    cells: tuple[int, ...]
    total: int


class Sums(ListedRule):
    """Each item is a Total of steps, or one of LINES. A square that is not visited counts 0.

    Each row, column or long diagonal has its share of the sum of all steps.
    """

    key = "sums"

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        entries = [] if value is None else read_list(value, f'["rows", {EXAMPLE}]')
        return cls.of(dict.fromkeys(_item(entry, geometry.board) for entry in entries))

    def value(self, square: Naming) -> Any:
        return tuple(
            item
            if isinstance(item, str)
            else {"squares": tuple(map(square, item.cells)), "total": item.total}
            for item in self.items
        )

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        steps, board = route.grid.ravel(), route.board
        counted = " (counting steps from 1)" * (first_step != 1)
        for item in self.items:
            if isinstance(item, Total):
                if (found := int(steps[list(item.cells)].sum())) != item.total:
                    yield f"the total on {board.names(item.cells)} is {found:,}, not {item.total:,}{counted}"
                continue
            lines, whole = lines_of(item, board), len(route) * (len(route) + 1) // 2
            totals, shares = [int(steps[cells].sum()) for cells, _ in lines], lines[0][1]
            if any(total * shares != whole for total in totals):
                found_totals = listed([f"{total:,}" for total in totals[:12]], len(totals))
                yield f"the {item} add up to {found_totals}, not to {whole / shares:,.15g} each{counted}"

    def words(self, board: Board) -> str:
        lines = [item for item in self.items if isinstance(item, str)]
        totals = [f"a total of {item.total:,} on {board.names(item.cells)}" for item in self._totals]
        return listed(
            [f"equal sums on its {listed(lines)}"] * bool(lines) + totals[:4], bool(lines) + len(totals)
        )

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        def sets(moved: np.ndarray) -> set[tuple[frozenset[int], int, int]]:
            """Each sum as its squares, and its total or its share."""
            found = {(frozenset(moved[list(cells)].tolist()), total, 0) for cells, total in self._totals}
            for kind in set(self.items) & set(LINES):
                for cells, shares in lines_of(kind, board):
                    found.add((frozenset(moved[cells].tolist()), 0, shares))
            return found

        return sets(to) == sets(np.arange(len(to)))

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return [
            Marks(f"add up to {total:,}", "ring", dict.fromkeys(cells, "")) for cells, total in self._totals
        ]

    @property
    def _totals(self) -> list[Total]:
        return [item for item in self.items if isinstance(item, Total)]


def lines_of(kind: str, board: Board) -> list[tuple[np.ndarray, int]]:
    """The squares of each row, column or diagonal, and how many such shares make the sum of all steps."""
    cells = np.arange(board.mask.size).reshape(board.shape)
    diagonals = np.stack([np.diag(cells), np.diag(cells[::-1])])
    lines = {"rows": cells, "columns": cells.T, "diagonals": diagonals}[kind]
    return [(line[board.holds(line)], board.shape[kind == "columns"]) for line in lines]


def _item(entry: Any, board: Board) -> str | Total:
    """From a word, a table, or a flag's "a1+h8=65"."""
    if isinstance(entry, str) and (item := re.fullmatch(r"(.+)=(-?[0-9]{1,20})", entry)):
        entry = {"squares": item[1].split("+"), "total": int(item[2])}
    if isinstance(entry, str):
        kind = read_choice(entry, LINES)
        if len(board.shape) != 2:
            raise InputError(f"{kind} need a board of rows and columns")
        if kind == "diagonals" and board.shape[0] != board.shape[1]:
            raise InputError(f"diagonals need a square board, not {board.dimensions}")
        return kind
    if not (isinstance(entry, Mapping) and set(entry) == {"squares", "total"}):
        raise InputError(f"{shown(entry)} is not rows, columns, diagonals or a table such as {EXAMPLE}")
    cells, total = read_squares(board, entry["squares"]), entry["total"]
    if not cells:
        raise InputError(f"the total {shown(total)} has no squares")
    if not (is_integer(total) and 0 <= total <= MAX_TOTAL):
        raise InputError(f"the total of {board.names(cells)} is {shown(total)}, not a whole number from 0")
    return Total(tuple(cells), int(total))
