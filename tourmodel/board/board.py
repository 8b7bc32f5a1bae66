"""A board, and the three ways to refer to a place on it.

A *cell* is an integer: the flat, row-major index of a place, holes included. All inner code uses cells.
A *square* is what Python users see: a tuple of coordinates, or the label of a graph's node.
A *name* is what people read: "c3".
"""

import itertools
import math
import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Integral
from typing import Any
from unicodedata import normalize

import numpy as np

from tourmodel.board.json_rows import json_list
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import listed, plural

MAX_CELLS = 1_000_000_000  # twice this still fits the 32-bit integers that cells and steps are kept in
MAX_AXES = 8
CHESS_COLUMNS = 52  # on a wider board "row,column" is easier to find than "alm1000"

Square = Hashable


class Board:
    """A box of any number of axes, in which `mask` is true on the squares and false on the holes."""

    def __init__(self, mask: np.ndarray) -> None:
        check_shape(mask.shape)
        self.mask = mask
        self.shape: tuple[int, ...] = mask.shape
        solid = not any(mask.strides)
        self.size = mask.size * bool(mask.flat[0]) if solid else int(np.count_nonzero(mask))
        if not self.size:
            raise InputError("the board is empty: it has no squares")

    @staticmethod
    def solid(shape: Sequence[int]) -> "Board":
        """A board without holes. It takes no memory, whatever its size."""
        check_shape(shape)
        return Board(np.broadcast_to(True, tuple(shape)))

    def __reduce__(self) -> tuple[Any, ...]:
        return (Board.solid, (self.shape,)) if self.is_solid else (Board, (self.mask,))

    def __str__(self) -> str:
        holes = self.mask.size - self.size
        return self.dimensions + (f" with {plural(holes, 'hole')}" if holes else "")

    @property
    def dimensions(self) -> str:
        return "x".join(map(str, self.shape))

    @property
    def is_solid(self) -> bool:
        return self.size == self.mask.size

    @cached_property
    def cells(self) -> np.ndarray:
        """The cells of the squares, ascending."""
        if self.is_solid:
            return np.arange(self.size, dtype=np.int32)
        return np.flatnonzero(self.mask).astype(np.int32)

    def holds(self, cells: np.ndarray) -> np.ndarray:
        """Which of these cells are squares, not holes."""
        return np.ones(cells.shape, bool) if self.is_solid else self.mask.ravel()[cells]

    def points(self, cells: np.ndarray | Sequence[int]) -> np.ndarray:
        """The coordinates of cells, a row each: the form that squares have in files."""
        rest = np.asarray(cells, np.intp)
        points = np.empty((*rest.shape, len(self.shape)), np.intp)
        for axis in range(len(self.shape) - 1, 0, -1):  # three times as fast as np.unravel_index
            cells, rest = rest, rest // self.shape[axis]
            points[..., axis] = cells - rest * self.shape[axis]
        points[..., 0] = rest
        return points

    def squares(self, cells: np.ndarray | Sequence[int]) -> list[Square]:
        return list(map(tuple, self.points(cells).tolist()))

    def square(self, cell: int) -> Square:
        return self.squares([cell])[0]

    def name(self, cell: int | np.integer) -> str:
        point = self.points([int(cell)])[0].tolist()
        if len(point) == 2 and self.shape[1] <= CHESS_COLUMNS:
            return f"{column_name(point[1])}{self.shape[0] - point[0]}"
        return f"({','.join(map(str, point))})"

    def names(self, cells: np.ndarray | Sequence[int], most: int = 6) -> str:
        """Such as "a1, b3 and c2", cut short after `most`."""
        return listed([*map(self.name, cells[:most])], len(cells))

    def locate(self, square: Any) -> int:
        """The cell of a square or a hole, given by its coordinates, "row,column" or its chess name."""
        point = self._point(square)
        if len(point) != len(self.shape):
            raise InputError(f"{shown(square)} is not a square: {self} needs {len(self.shape)} coordinates")
        cell = 0
        for coordinate, side in zip(point, self.shape, strict=True):
            if not 0 <= coordinate < side:
                raise InputError(f"{shown(square)} is off the {self.dimensions} board")
            cell = cell * side + coordinate
        return cell

    def cell(self, square: Any) -> int:
        """As `locate`, but a hole is an error."""
        cell = self.locate(square)
        if not self.mask.flat[cell]:
            raise InputError(f"{self.name(cell)} is a hole")
        return cell

    def without(self, holes: Iterable[int]) -> "Board":
        reserve(self.mask.size, f"a {self.dimensions} board with holes")
        mask = self.mask.copy()
        mask.flat[list(holes)] = False
        return Board(mask)

    def _point(self, square: Any) -> list[int]:
        if isinstance(square, str):
            text = square.strip().lower()
            if len(self.shape) == 2 and (chess := re.fullmatch(r"([a-z]{1,7}) ?([0-9]{1,10})", text)):
                return [self.shape[0] - int(chess[2]), column_number(chess[1])]
            if re.fullmatch(r"[(\[]?\s*-?[0-9]{1,10}(\s*,\s*-?[0-9]{1,10})*\s*[)\]]?", text):
                return [int(number) for number in re.findall(r"-?[0-9]+", text)]
        elif isinstance(square, list | tuple | np.ndarray) and all(map(is_integer, square)):
            return [int(number) for number in square]
        origin = ",".join("0" * len(self.shape))
        chess_too = " or as a chess name such as a1" if len(self.shape) == 2 else ""
        raise InputError(f"{shown(square)} is not a square: write it like {origin}{chess_too}")


class GraphBoard(Board):
    """Any graph as a board. Cell i is the node `labels[i]`, and `edges` has each pair of cells once.

    `pos`, if the graph says where its nodes lie, has a row for each: x to the right, and y upward.
    The labels of a file's numbered nodes are a `range`, which is never listed to find one of them.
    """

    def __init__(
        self,
        labels: Sequence[Square],
        edges: np.ndarray,
        mask: np.ndarray | None = None,
        pos: np.ndarray | None = None,
    ) -> None:
        if not len(labels):
            raise InputError("the graph is empty: it has no nodes")
        super().__init__(np.ones(len(labels), bool) if mask is None else mask)
        self.labels, self.pos = labels, pos
        a, b = np.asarray(edges, np.int64).reshape(-1, 2).T
        kept = (a != b) & self.mask[a] & self.mask[b]
        keys = np.sort((np.minimum(a, b) * len(labels) + np.maximum(a, b))[kept])
        self.edge_keys = keys[np.diff(keys, prepend=-1) != 0]  # ascending
        self.edges = np.stack(np.divmod(self.edge_keys, len(labels)), axis=1)

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphBoard, (self.labels, self.edges, self.mask, self.pos)

    def __str__(self) -> str:
        return f"a graph of {plural(self.size, 'node')}"

    def spec(self, in_bulk: bool = False) -> dict[str, Any]:
        """The graph as JSON holds it: a label is a whole number or text, and an edge a pair of cells.

        `in_bulk`, the edges are an iterator of JSON text.
        """
        reserve(40 * len(self.labels) + (0 if in_bulk else 150 * len(self.edges)), f"listing {self}")
        edges = json_list([("[%d, %d]", self.edges)]) if in_bulk else self.edges.tolist()
        fields = {"nodes": self.stored_labels(), "edges": edges}
        return fields if self.pos is None else fields | {"pos": self.pos.tolist()}

    def stored_labels(self) -> list[int | str]:
        if isinstance(self.labels, range):
            return list(self.labels)
        return [int(label) if isinstance(label, Integral) else str(label) for label in self.labels]

    def squares(self, cells: np.ndarray | Sequence[int]) -> list[Square]:
        return [self.labels[cell] for cell in np.asarray(cells).tolist()]

    def name(self, cell: int | np.integer) -> str:
        return str(self.labels[int(cell)])

    def locate(self, square: Any) -> int:
        """The cell of a label, of a label as text, or of `[i]`, a node's place in the graph's order."""
        if isinstance(square, list | np.ndarray) and len(square) == 1 and is_integer(square[0]):
            cell: int | None = int(square[0])
        elif (cell := self.find(square)) is None:
            place = re.fullmatch(r"\[(0|[1-9][0-9]{0,9})\]", str(square).strip())
            cell = int(place[1]) if place else None
        if cell is None or not 0 <= cell < len(self.labels):
            raise InputError(f"{shown(square)} is not a node of the graph")
        return cell

    def find(self, label: Any) -> int | None:
        """The cell of the node with this label, or else of one whose label is written the same."""
        if isinstance(self.labels, range):
            if isinstance(label, str) and re.fullmatch("0|-?[1-9][0-9]{0,17}", label.strip()):
                label = int(label)
            is_whole = isinstance(label, Integral) or (isinstance(label, float) and label.is_integer())
            return self.labels.index(int(label)) if is_whole and int(label) in self.labels else None
        with suppress(TypeError, KeyError):  # a list cannot be a label
            return self._by_label[label]
        return self._by_text.get(str(label), self._by_text.get(normalize("NFC", str(label).strip())))

    def stand_ins(self) -> dict[int, str]:
        """The place, such as "[3]", of each node that its label would not find again on a line of its own."""
        if isinstance(self.labels, range):
            return {}
        return {
            cell: f"[{cell}]"
            for cell, name in enumerate(map(str, self.labels))
            if not name or name != name.strip() or not name.isprintable() or self.find(name) != cell
        }

    def without(self, holes: Iterable[int]) -> "GraphBoard":
        return GraphBoard(self.labels, self.edges, super().without(holes).mask, self.pos)

    @cached_property
    def _by_label(self) -> dict[Square, int]:
        return dict(zip(self.labels, itertools.count()))

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return dict(zip(map(str, self.labels), itertools.count()))


def check_shape(shape: Sequence[int]) -> None:
    if len(shape) > MAX_AXES:
        raise InputError(f"the board has {len(shape)} axes, and the limit is {MAX_AXES}")
    if min(shape, default=0) < 1:
        raise InputError("the board is empty: every side must be at least 1")
    if (cells := math.prod(shape)) > MAX_CELLS:
        raise InputError(f"the board has {cells:,} squares, and the limit is {MAX_CELLS:,}")


def is_integer(value: object) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def column_name(column: int) -> str:
    """a to z, then aa, ab and so on."""
    rest, last = divmod(column, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("a") + last)


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("a") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1
