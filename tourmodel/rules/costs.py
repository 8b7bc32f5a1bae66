"""The key `costs`, which the objective `cheapest` adds up."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.board.geometry import Geometry
from tourmodel.board.json_rows import json_list
from tourmodel.board.piece import Leap, Piece
from tourmodel.board.reading import Reading, Weights
from tourmodel.board.values import check_moves, read_list, read_move_array
from tourmodel.errors import InputError, shown
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Marks, Naming, Rule

MAX_COST = 10**9
KINDS = ("leap", "move", "arc")
EXAMPLE = '{ leap = [1, 1], cost = 3 } or { move = ["a1", "b2"], cost = 7 }'


class PriceTable:
    """Prices of ordered pairs of cells. Each of `rows` is two cells and a price, and no pair comes twice."""

    def __init__(self, rows: Any = ()) -> None:
        self.rows = np.asarray(rows, np.int64).reshape(-1, 3)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PriceTable) and np.array_equal(self.rows, other.rows)

    def __hash__(self) -> int:
        return hash(self.rows.tobytes())

    @cached_property
    def _by_key(self) -> tuple[np.ndarray, np.ndarray]:
        keys = _keys(self.rows[:, 0], self.rows[:, 1])
        order = np.argsort(keys, kind="stable")
        return keys[order], self.rows[order, 2]

    def get(self, a: np.ndarray, b: np.ndarray, default: np.ndarray | int = -1) -> np.ndarray:
        """The price from each cell of `a` to the cell of `b` at the same place."""
        if not len(self):
            return np.full(np.shape(a), default, np.int64)
        (keys, prices), wanted = self._by_key, _keys(a, b)
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[at] == wanted, prices[at], default)

    def over(self, rows: np.ndarray) -> "PriceTable":
        """With those of `rows` whose pairs have no price here."""
        return PriceTable(np.vstack([rows[self.get(rows[:, 0], rows[:, 1]) < 0], self.rows]))


NO_PRICES = PriceTable()


@dataclass(frozen=True)
class Costs(Rule):
    """Prices of `leaps`, of `moves` and of `arcs`, which are moves in one direction. Each overrides the last.

    Any other move costs 1. A move has its lower cell first. The rule rules out no tour.
    """

    key = "costs"
    is_basic, is_numbered = True, False
    leaps: tuple[tuple[Leap, int], ...] = ()
    moves: PriceTable = NO_PRICES
    arcs: PriceTable = NO_PRICES

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        entries = read_list([] if value is None else value, f"[{EXAMPLE}]")
        if not entries:
            return None
        given: dict[str, list[Any]] = {kind: [] for kind in KINDS}
        costs: dict[str, list[int]] = {kind: [] for kind in KINDS}
        for kind, priced, cost in map(_fields, entries):
            given[kind].append(priced)
            costs[kind].append(cost)
        moves, arcs = (_read_table(kind, given[kind], costs[kind], geometry) for kind in ("move", "arc"))
        return cls(_read_leaps(given["leap"], costs["leap"], geometry), moves, arcs)

    def over(self, reading: Reading, board: Board) -> "Costs":
        """With a graph's weights for the moves that have no cost of their own."""
        if (weights := reading.weights) is None:
            return self
        if weights.fault and self == Costs():
            raise InputError(weights.fault)
        rows = _whole_weights(weights, board)
        a, b, price = rows.T
        if not reading.is_directed:
            return Costs(self.leaps, self.moves.over(rows), self.arcs)
        is_alike = PriceTable(rows).get(b, a) == price
        is_priced = self.moves.get(np.minimum(a, b), np.maximum(a, b)) >= 0
        moves, arcs = rows[is_alike & (a < b)], rows[~is_alike & ~is_priced]
        return Costs(self.leaps, self.moves.over(moves), self.arcs.over(arcs))

    def prices(self, geometry: Geometry, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The cost of the move from each cell of `a` to the cell of `b` at the same place."""
        prices = self.moves.get(np.minimum(a, b), np.maximum(a, b), self._leap_prices(geometry, a, b))
        return self.arcs.get(a, b, prices)

    def _leap_prices(self, geometry: Geometry, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Round a wrap, several leaps may make one move. The cheapest of them comes last, and counts."""
        prices = np.ones(len(a), np.int64)
        if self.leaps:
            costs = dict.fromkeys(geometry.piece.leaps, 1) | dict(self.leaps)
            for leap in sorted(costs, key=costs.__getitem__, reverse=True):
                leaper = Geometry(geometry.board, Piece((leap,)), geometry.wrap, geometry.tiling)
                prices[leaper.joins(a, b)] = costs[leap]
        return prices

    def least(self, geometry: Geometry) -> int:
        """No move costs less."""
        usual = dict.fromkeys(geometry.piece.leaps, 1) | dict(self.leaps)
        listed = np.append(self.moves.rows[:, 2], self.arcs.rows[:, 2])
        return int(listed.min(initial=min(usual.values())))

    @property
    def is_reversible(self) -> bool:  # type: ignore[override]
        return not self.arcs

    def value(self, square: Naming) -> Any:
        entries: list[dict[str, Any]] = [{"leap": leap, "cost": cost} for leap, cost in self.leaps]
        for kind, table in (("move", self.moves), ("arc", self.arcs)):
            squares = {cell: square(cell) for cell in np.unique(table.rows[:, :2]).tolist()}
            entries += [{kind: (squares[a], squares[b]), "cost": cost} for a, b, cost in table.rows.tolist()]
        return tuple(entries)

    def json_parts(self, board: Board) -> Iterator[str]:
        """`value` as JSON text, with coordinates for squares."""

        def numbers(count: int) -> str:
            return f"[{', '.join(['%d'] * count)}]"

        tables = [
            (f'{{"leap": {numbers(len(leap))}, "cost": %d}}', np.array([[*leap, cost]]))
            for leap, cost in self.leaps
        ]
        point = numbers(len(board.shape))
        for kind, table in (("move", self.moves), ("arc", self.arcs)):
            a, b, cost = table.rows.T
            rows = np.column_stack([board.points(a), board.points(b), cost])
            tables.append((f'{{"{kind}": [{point}, {point}], "cost": %d}}', rows))
        yield from json_list(tables)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        return iter(())

    def words(self, board: Board) -> str:
        leaps = [f"{cost:,} for a ({','.join(map(str, leap))}) leap" for leap, cost in self.leaps]
        return f"costs of {', '.join(leaps)}" if leaps else "the costs given"

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        moves, arcs = np.sort(to[self.moves.rows[:, :2]], axis=1), to[self.arcs.rows[:, :2]]
        return all(
            np.array_equal(table.get(*moved.T), table.rows[:, 2])
            for table, moved in ((self.moves, moves), (self.arcs, arcs))
        )

    @property
    def parts(self) -> Sequence[Any]:
        return ()

    def only(self, parts: Sequence[Any]) -> Self:
        return self

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        labels: dict[tuple[int, int], str] = {}
        for a, b, cost in itertools.chain(self.moves.rows.tolist(), self.arcs.rows.tolist()):
            move = (min(a, b), max(a, b))
            labels[move] = f"{labels[move]}/{cost:,}" if move in labels else f"{cost:,}"
        notes = [
            Marks(f"a ({','.join(map(str, leap))}) leap costs {cost:,}", "label") for leap, cost in self.leaps
        ]
        return [Marks("cost", "label", moves=labels), *notes] if labels else notes


def _keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(a, np.int64) << 32 | b


def _fields(entry: Any) -> tuple[str, Any, int]:
    """From a table, or from a flag's "1,1=3", "a1-b2=7" or "a1>b2=7"."""
    if isinstance(entry, str) and (item := re.fullmatch(r"(.+)=(-?[0-9]{1,20})", entry)):
        kind = "arc" if ">" in item[1] else "move" if "-" in item[1][1:] else "leap"
        entry = {kind: item[1], "cost": int(item[2])}
    if isinstance(entry, dict | Mapping) and len(entry) == 2 and "cost" in entry:
        cost = entry["cost"]
        for kind in KINDS:
            if kind not in entry:
                continue
            if is_integer(cost) and 0 <= cost <= MAX_COST:
                return kind, entry[kind], int(cost)
            raise InputError(
                f"{shown(entry[kind])} costs {shown(cost)}, not a whole number from 0 to {MAX_COST:,}"
            )
    raise InputError(f"{shown(entry)} is not like {EXAMPLE}, or as a flag '1,1=3 a1-b2=7'")


def _read_leaps(given: list[Any], costs: list[int], geometry: Geometry) -> tuple[tuple[Leap, int], ...]:
    prices: dict[Leap, int] = {}
    for piece, cost in zip(given, costs, strict=True):
        leaps = Piece.read(piece).leaps
        if not geometry.leaps or not set(leaps) <= set(geometry.piece.leaps):
            raise InputError(f"the leap {shown(piece)} is not {geometry.a_move}")
        if prices.keys() & leaps:
            raise InputError(f"the leap {shown(piece)} is given twice")
        prices |= dict.fromkeys(leaps, cost)
    return tuple(prices.items())


def _read_table(kind: str, given: list[Any], costs: list[int], geometry: Geometry) -> PriceTable:
    ends = read_move_array(geometry.board, given)
    if kind == "move":
        ends.sort(axis=1)
    firsts = np.unique(_keys(*ends.T), return_index=True)[1]
    if len(firsts) < len(ends):
        repeated = np.setdiff1d(np.arange(len(ends)), firsts)[0]
        raise InputError(f"the {kind} {shown(given[repeated])} is given twice")
    check_moves(geometry, ends)
    return PriceTable(np.column_stack([ends, costs]))


def _whole_weights(weights: Weights, board: Board) -> np.ndarray:
    """A row of two cells and a cost for each edge that the holes leave."""
    kept = board.holds(weights.ends).all(axis=1)
    values = weights.values
    is_outside = kept & ~((values >= 0) & (values <= MAX_COST))
    is_wrong = is_outside if is_outside.any() else kept & (values != np.rint(values))
    if not is_wrong.any():
        return np.column_stack([weights.ends[kept], values[kept].astype(np.int64)])
    wrong = np.flatnonzero(is_wrong)
    at = wrong[0] if weights.lines is None else wrong[weights.lines[wrong].argmin()]
    place = "" if weights.lines is None else f"line {weights.lines[at]}: "
    cure = "scale the weights and round them"
    if not is_outside.any():
        decimals = max(-int(Decimal(str(value)).as_tuple().exponent) for value in np.unique(values[wrong]))
        if decimals < 10 and values[kept].max() * 10**decimals <= MAX_COST:
            cure = f"multiply every weight by {10**decimals:,}"
    raise InputError(
        f"{place}the edge {'-'.join(map(board.name, weights.ends[at]))} weighs {values[at]:.15g}, "
        f"but a cost is a whole number from 0 to {MAX_COST:,}: {cure}"
    )
