"""The key `costs`, which the objective `cheapest` adds up."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.geometry import Geometry
from tourmodel.board.piece import Piece
from tourmodel.board.reading import Reading
from tourmodel.board.values import check_moves, read_list, read_move
from tourmodel.errors import InputError, shown
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Marks, Naming, Rule

MAX_COST = 10**9
EXAMPLE = '{ leap = [1, 1], cost = 3 } or { move = ["a1", "b2"], cost = 7 }'

Prices = tuple[tuple[tuple[int, ...], int], ...]


@dataclass(frozen=True)
class Costs(Rule):
    """Prices of `leaps`, of `moves` and of `arcs`, which are moves in one direction. Each overrides the last.

    Any other move costs 1. It rules out no tour.
    """

    key = "costs"
    is_basic, is_numbered = True, False
    leaps: Prices = ()
    moves: Prices = ()
    arcs: Prices = ()

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        tables: dict[str, dict[tuple[int, ...], int]] = {"leap": {}, "move": {}, "arc": {}}
        for kind, given, cost in map(_fields, read_list([] if value is None else value, f"[{EXAMPLE}]")):
            if kind == "leap":
                priced = _leaps(geometry, given)
            else:
                a, b = read_move(geometry.board, given)
                priced = ((a, b) if kind == "arc" else (min(a, b), max(a, b)),)
            if any(what in tables[kind] for what in priced):
                raise InputError(f"the {kind} {shown(given)} is given twice")
            tables[kind] |= dict.fromkeys(priced, cost)
        check_moves(geometry, [(a, b) for a, b in [*tables["move"], *tables["arc"]]])
        return cls(*(tuple(table.items()) for table in tables.values())) if any(tables.values()) else None

    def over(self, reading: Reading, board: Board) -> "Costs":
        """With a graph's weights for the moves that have no cost of their own."""
        if reading.weights is None:
            return self
        ends, weights = reading.weights[:, :2].astype(np.int64), reading.weights[:, 2]
        ends, weights = ends[kept := board.holds(ends).all(axis=1)], weights[kept]
        for at in np.flatnonzero(~((weights >= 0) & (weights <= MAX_COST) & (weights == np.rint(weights))))[
            :1
        ]:
            raise InputError(
                f"the edge {'-'.join(map(board.name, ends[at]))} weighs {weights[at]:g}, but a cost is a "
                f"whole number from 0 to {MAX_COST:,}: scale the weights and round them"
            )
        given = dict(zip(map(tuple, ends.tolist()), weights.astype(int).tolist(), strict=True))
        own, moves, arcs = dict(self.moves), {}, {}
        for (a, b), weight in given.items():
            if not reading.is_directed or given.get((b, a)) == weight:
                moves[min(a, b), max(a, b)] = weight
            elif (min(a, b), max(a, b)) not in own:
                arcs[a, b] = weight
        return Costs(self.leaps, tuple((moves | own).items()), tuple((arcs | dict(self.arcs)).items()))

    def prices(self, geometry: Geometry, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The cost of the move from each cell of `a` to the cell of `b` at the same place."""
        prices, size = np.ones(len(a), np.int64), geometry.board.mask.size
        for leap, cost in self.leaps:
            prices[Geometry(geometry.board, Piece((leap,)), geometry.wrap, geometry.tiling).joins(a, b)] = (
                cost
            )
        for table, keys in ((self.moves, geometry.key(a, b)), (self.arcs, a.astype(np.int64) * size + b)):
            if table:
                listed, costs = np.array(sorted((one * size + other, cost) for (one, other), cost in table)).T
                at = np.searchsorted(listed, keys).clip(max=len(listed) - 1)
                prices = np.where(listed[at] == keys, costs[at], prices)
        return prices

    def least(self, geometry: Geometry) -> int:
        """No move costs less."""
        priced = len(self.leaps) == len(geometry.piece.leaps)
        return min([1] * (not priced) + [cost for _, cost in self.leaps + self.moves + self.arcs])

    @property
    def is_reversible(self) -> bool:  # type: ignore[override]
        return not self.arcs

    def value(self, square: Naming) -> Any:
        entries: list[dict[str, Any]] = [{"leap": leap, "cost": cost} for leap, cost in self.leaps]
        for kind, table in (("move", self.moves), ("arc", self.arcs)):
            entries += [{kind: tuple(map(square, move)), "cost": cost} for move, cost in table]
        return tuple(entries)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        return iter(())

    def words(self, board: Board) -> str:
        leaps = [f"{cost:,} for a ({','.join(map(str, leap))}) leap" for leap, cost in self.leaps]
        return f"costs of {', '.join(leaps)}" if leaps else "the costs given"

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        moves = {(tuple(sorted(to[list(move)].tolist())), cost) for move, cost in self.moves}
        arcs = {(tuple(to[list(arc)].tolist()), cost) for arc, cost in self.arcs}
        return moves == set(self.moves) and arcs == set(self.arcs)

    @property
    def parts(self) -> Sequence[Any]:
        return ()

    def only(self, parts: Sequence[Any]) -> Self:
        return self

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        labels = {(a, b): f"{cost:,}" for (a, b), cost in self.moves}
        for (a, b), cost in self.arcs:
            move = (min(a, b), max(a, b))
            labels[move] = f"{labels[move]}/{cost:,}" if move in labels else f"{cost:,}"
        notes = [
            Marks(f"a ({','.join(map(str, leap))}) leap costs {cost:,}", "label") for leap, cost in self.leaps
        ]
        return [Marks("cost", "label", moves=labels)] * bool(labels) + notes


def _fields(entry: Any) -> tuple[str, Any, int]:
    """From a table, or from a flag's "1,1=3", "a1-b2=7" or "a1>b2=7"."""
    if isinstance(entry, str) and (item := re.fullmatch(r"(.+)=(-?[0-9]{1,20})", entry)):
        kind = "arc" if ">" in item[1] else "move" if "-" in item[1][1:] else "leap"
        entry = {kind: item[1], "cost": int(item[2])}
    kinds = set(entry) - {"cost"} if isinstance(entry, Mapping) and "cost" in entry else set()
    if len(kinds) != 1 or not kinds <= {"leap", "move", "arc"}:
        raise InputError(f"{shown(entry)} is not like {EXAMPLE}, or as a flag '1,1=3 a1-b2=7'")
    (kind,), cost = kinds, entry["cost"]
    if not (is_integer(cost) and 0 <= cost <= MAX_COST):
        raise InputError(
            f"{shown(entry[kind])} costs {shown(cost)}, not a whole number from 0 to {MAX_COST:,}"
        )
    return kind, entry[kind], int(cost)


def _leaps(geometry: Geometry, given: Any) -> tuple[tuple[int, ...], ...]:
    leaps = Piece.read(given).leaps
    if not geometry.leaps or not set(leaps) <= set(geometry.piece.leaps):
        raise InputError(f"the leap {shown(given)} is not {geometry.a_move}")
    return leaps
