"""A formula in conjunctive normal form, built many clauses at a time."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

TRUE, FALSE = 1, -1  # the first variable is a constant
MOST_DIRECT = 8  # literals up to which `exactly` needs no counter
BYTES_PER_LITERAL = 30  # while a block is tidied


class Clauses(NamedTuple):
    """Clause i is `literals[first[i] : first[i + 1]]`."""

    first: np.ndarray
    literals: np.ndarray

    @classmethod
    def sized(cls, sizes: np.ndarray, literals: np.ndarray) -> Self:
        return cls(np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]), literals.astype(np.int32))

    @classmethod
    def of(cls, clauses: Sequence[Sequence[int]]) -> Self:
        sizes = np.fromiter(map(len, clauses), np.int64)
        return cls.sized(sizes, np.fromiter(chain.from_iterable(clauses), np.int32))

    @classmethod
    def of_rows(cls, rows: np.ndarray) -> Self:
        return cls.sized(np.count_nonzero(rows, axis=1), rows[rows != 0])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        sizes = np.concatenate([part.sizes for part in parts])
        return cls.sized(sizes, np.concatenate([part.literals for part in parts]))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.first)

    def only(self, kept: np.ndarray) -> Self:
        return self.sized(self.sizes[kept], self.literals[np.repeat(kept, self.sizes)])

    def lists(self, begin: int = 0, end: int | None = None) -> list[list[int]]:
        first = self.first[begin : None if end is None else end + 1]
        literals = self.literals[first[0] : first[-1]].tolist()
        return [literals[a:b] for a, b in pairwise((first - first[0]).tolist())]


class Formula:
    """Variables count from 1. Each of `blocks` is a list of clauses, or rows of them padded with zeros."""

    def __init__(self) -> None:
        self.variables = 1
        self.blocks: list[np.ndarray | list[Sequence[int]]] = [np.array([[TRUE]], np.int32)]

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def new(self, *shape: int) -> np.ndarray:
        """An array of fresh variables."""
        reserve(4 * math.prod(shape), "the SAT model")
        first, self.variables = self.variables + 1, self.variables + math.prod(shape)
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def add(self, *literals: ArrayLike) -> None:
        """One clause for each place in these arrays, once they are broadcast together."""
        columns = np.broadcast_arrays(*literals)
        reserve(BYTES_PER_LITERAL * len(columns) * columns[0].size, "the SAT model")
        self.add_rows(np.stack(columns, axis=-1).reshape(-1, len(columns)))

    def add_rows(self, rows: np.ndarray) -> None:
        """One clause for each row. Constants and repeated literals are taken out."""
        checkpoint()
        rows = np.sort(rows[(rows != TRUE).all(axis=1)].astype(np.int32), axis=1)
        rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = 0
        rows[rows == FALSE] = 0
        if len(rows):
            self.blocks.append(rows)

    def equate(self, one: np.ndarray, other: ArrayLike, *unless: ArrayLike) -> None:
        self.add(-one, other, *unless)
        self.add(one, np.negative(other), *unless)

    def exactly(self, count: int, rows: np.ndarray) -> None:
        """Just `count` literals of each row are true, where `count` is at most 2."""
        width = rows.shape[1]
        if not 0 <= count <= width:
            self.add(FALSE)
        elif width <= MOST_DIRECT or count == 0:
            for sign, size in ((-1, count + 1), (1, width - count + 1)):
                if choices := list(combinations(range(width), size)):
                    reserve(BYTES_PER_LITERAL * len(rows) * len(choices) * size, "the SAT model")
                    self.add_rows(sign * rows[:, choices].reshape(-1, size))
        else:
            self._count(count, rows)

    def _count(self, count: int, rows: np.ndarray) -> None:
        """A sequential counter: `reach[j, row, i]` says that j of the row's first i literals are true."""
        reach = np.full((count + 2, len(rows), rows.shape[1] + 1), FALSE, np.int32)
        reach[0] = TRUE
        reach[1:-1, :, 1:-1] = self.new(count, len(rows), rows.shape[1] - 1)
        reach[1:-1, :, -1] = TRUE
        now, before, one_short = reach[1:, :, 1:], reach[1:, :, :-1], reach[:-1, :, :-1]
        self.add(-before, now)
        self.add(-one_short, -rows, now)
        self.add(-now, before, rows)
        self.add(-now, one_short)
        if count == 1:
            self.add_rows(rows)

    def both(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        gate = self.new(*one.shape)
        self.add(-gate, np.stack([one, other]))
        self.add(gate, -one, -other)
        return gate

    def differ(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        gate = self.new(*one.shape)
        self.equate(one, other, gate)
        self.equate(one, -other, -gate)
        return gate

    def sum(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Add binary numbers, whose bits run along the last axis from the lowest. The sum has one more."""
        carry, bits = np.full(one.shape[:-1], FALSE), []
        for a, b in zip(np.moveaxis(one, -1, 0), np.moveaxis(other, -1, 0), strict=True):
            odd = self.differ(a, b)
            bits.append(self.differ(odd, carry))
            carry = -self.both(-self.both(a, b), -self.both(odd, carry))
        return np.stack([*bits, carry], axis=-1)

    def flat(self, more: Sequence[Sequence[int]] = ()) -> Clauses:
        """All the clauses, and then `more`."""
        parts = [
            Clauses.of(block) if isinstance(block, list) else Clauses.of_rows(block) for block in self.blocks
        ]
        return Clauses.joined([*parts, Clauses.of(more)])


def grouped(
    literals: np.ndarray, owners: np.ndarray, wanted: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Those of the `wanted` owners that have equally many literals, and a row of literals for each."""
    order = np.argsort(owners, kind="stable")
    firsts, lasts = (np.searchsorted(owners[order], wanted, side) for side in ("left", "right"))
    for width in np.unique(lasts - firsts).tolist():
        alike = lasts - firsts == width
        yield wanted[alike], literals[order[firsts[alike, None] + np.arange(width)]]
