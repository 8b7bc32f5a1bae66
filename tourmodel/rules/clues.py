"""The rule `clues`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming


class Clues(ListedRule):
    """Each item is a cell, and the steps at one of which the tour is there."""

    key = "clues"

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        board = geometry.board
        drawn = zip(board.squares(list(reading.clues)), reading.clues.values(), strict=True)
        return cls.of((_in_cells(board, list(drawn)) | _in_cells(board, _pairs(value))).items())

    def value(self, square: Naming) -> Any:
        return {square(cell): steps if len(steps) > 1 else steps[0] for cell, steps in self.items}

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        for cell, steps in self.items:
            if (step := int(route.grid.flat[cell])) not in steps:
                found = f"holds {step + first_step - 1}" if step else "is not visited"
                allowed = " or ".join(str(step + first_step - 1) for step in steps)
                yield f"{route.board.name(cell)} {found}, but its clue is {allowed}"

    def words(self, board: Board) -> str:
        clues = self.listing("clue", lambda clue: f"{board.name(clue[0])} = {' or '.join(map(str, clue[1]))}")
        return clues + " together" * (len(self.items) > 1)

    def allows(self, path: Sequence[int], cell: int, geometry: Geometry) -> bool:
        step = len(path) + 1
        return step in self.steps.get(cell, (step,)) and self._homes.get(step, cell) == cell

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return all(self.steps.get(to[cell]) == steps for cell, steps in self.items)

    @property
    def needs(self) -> Collection[int]:
        return self.steps.keys()

    @cached_property
    def steps(self) -> Mapping[int, Sequence[int]]:
        return dict(self.items)

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        words = {cell: ",".join(map(str, steps[:2])) + "…" * (len(steps) > 2) for cell, steps in self.items}
        return [Marks("clue", "clue", words)]

    @cached_property
    def _homes(self) -> dict[int, int]:
        return {steps[0]: cell for cell, steps in self.items if len(steps) == 1}


def _pairs(value: Any) -> list[tuple[Any, Any]]:
    """From a table, or from a flag's items such as "c3=10"."""
    if value is None or isinstance(value, Mapping):
        return list((value or {}).items())
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        raise InputError(f"{shown(value)} is not a table from square to step, such as {{ c3 = 10 }}")
    pairs = []
    for item in value:
        if not (clue := re.fullmatch(r"(.+)=\[?([0-9]{1,10}(?:,[0-9]{1,10})*)\]?", item)):
            raise InputError(f"{shown(item)} is not a square and its step, such as c3=10")
        pairs.append((clue[1], [int(step) for step in clue[2].split(",")]))
    return pairs


def _in_cells(board: Board, pairs: list[tuple[Any, Any]]) -> dict[int, tuple[int, ...]]:
    clues: dict[int, tuple[int, ...]] = {}
    for square, given in pairs:
        cell = board.cell(square)
        steps = list(given) if isinstance(given, list | tuple | set | range) else [given]
        if not steps or not all(map(is_integer, steps)):
            raise InputError(f"{board.name(cell)} needs a step or a list of steps, not {shown(given)}")
        for step in steps:
            if not 1 <= step <= board.size:
                raise InputError(f"{board.name(cell)} has step {step}, but steps run from 1 to {board.size}")
        if cell in clues:
            raise InputError(f"{board.name(cell)} is given twice")
        clues[cell] = tuple(sorted(set(map(int, steps))))
    return clues
