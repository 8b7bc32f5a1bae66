"""A problem's graph in the form that the local search walks."""

from functools import cached_property

import numpy as np

from tourmodel.board.crossings import crossing_patterns
from tourmodel.problem.problem import Problem
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.local.cover import ARC, NONE, Arcs
from tourmodel.search.heuristic.local.program import Guide
from tourmodel.search.heuristic.local.walks import LOOKS

BYTES_PER_ARC = 130


class ArcTable:
    """`graph` has the moves that may be made one way or both, if their images under the symmetry may too."""

    def __init__(self, problem: Problem, guide: Guide) -> None:
        self.problem, self.guide, model, graph = problem, guide, problem.model, problem.graph
        reserve(BYTES_PER_ARC * len(graph.moves.to), f"the local search on {model.board}")
        usable = problem.usable
        nodes = np.arange(graph.size, dtype=np.int32)
        tails, heads = graph.moves.origins()[usable], graph.moves.to[usable]
        is_loaded = guide.has_prices or "one_way" in model.rules
        loads = ~problem.allowed[usable] + 1j * problem.prices[usable] if is_loaded else np.zeros(1, complex)
        if guide.has_prices and graph.moves.degrees()[: graph.squares].max() > LOOKS:
            order = np.lexsort((loads.imag, tails))
            heads, loads = heads[order], loads[order]
        arcs = np.zeros(len(tails) + graph.size + 1, ARC).view(np.recarray)
        arcs.tail[:-1], arcs.head[:-1] = np.append(tails, nodes), np.append(heads, nodes)
        keys = arcs.tail[:-1].astype(np.int64) << 32 | arcs.head[:-1]
        self._order = np.argsort(keys, kind="stable").astype(np.int32)
        self._keys = keys[self._order]
        arcs.twin[:-1] = self.find(arcs.head[:-1], arcs.tail[:-1])
        fixed = self.find(*graph.fixed.T)
        self.has_fixed_moves = bool((fixed != NONE).all())
        arcs.is_fixed[fixed] = arcs.is_fixed[arcs.twin[fixed]] = True
        arcs.is_fixed[NONE] = True  # so that no walk drops an empty slot
        if is_loaded:
            loads = np.append(loads, np.zeros(graph.size + 1))
            arcs.guide = guide.cost * (loads.imag + loads.imag[arcs.twin]) / 2
        arcs.guide[len(tails) : -1] = -guide.length - guide.turns
        self._name_leaps(arcs)
        images = [self.find(image[arcs.tail], image[arcs.head]) for image in problem.images[1:]]
        is_optional = np.append(model.optional[model.board.cells], False)[problem.images].all(axis=0)
        self.graph = Arcs(
            np.append(0, np.cumsum(np.bincount(tails, minlength=graph.size))),
            arcs,
            loads,
            len(tails),
            NONE if graph.dummy is None else graph.dummy,
            is_optional,
            self._crossed(),
            self._angles(),
            np.array(images, np.int32).reshape(-1, len(arcs)),
            float(guide.turns),
            float(guide.crossings),
        )
        self.one_way = np.flatnonzero(loads.real)

    def find(self, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """The arc from each tail to its head, or NONE."""
        keys = np.asarray(tails, np.int64) << 32 | heads
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[at] == keys, self._order[at], NONE)

    @property
    def slots(self) -> int:
        """How many there are for moves that may cross. The last is that of all other arcs."""
        return int(np.prod(self._frame)) * len(self._leaps) + 1 if self.guide.has_crossings else 1

    @cached_property
    def _leaps(self) -> np.ndarray:
        geometry = self.problem.model.geometry
        leaps = geometry.forward_leaps if geometry.has_turns else ()
        return np.array(leaps, np.int64).reshape(-1, len(geometry.shape))

    @cached_property
    def _frame(self) -> np.ndarray:
        """The lattice with a margin, in which an offset to a move that crosses another leads to no third."""
        return self.problem.model.geometry.shape + 4 * abs(self._leaps).max(axis=0, initial=0)

    def _flat(self, points: np.ndarray) -> np.ndarray:
        return points @ np.cumprod([1, *self._frame[:0:-1]])[::-1]

    def _name_leaps(self, arcs: np.recarray) -> None:
        model, squares = self.problem.model, self.problem.graph.squares
        arcs.leap[:], arcs.slot[:] = len(self._leaps) + 1, self.slots - 1
        if not len(self._leaps):
            return
        places = self._flat(model.geometry.points(model.board.cells) + 2 * abs(self._leaps).max(axis=0))
        moves = np.flatnonzero((arcs.tail < squares) & (arcs.head < squares) & (arcs.tail != arcs.head))
        here, there = places[arcs.tail[moves]], places[arcs.head[moves]]
        kinds = np.searchsorted(self._flat(self._leaps), abs(there - here))
        arcs.leap[moves] = np.sign(there - here) * (kinds + 1)
        if self.guide.has_crossings:
            arcs.slot[moves] = np.minimum(here, there) * len(self._leaps) + kinds

    def _crossed(self) -> np.ndarray:
        leaps = list(map(tuple, self._leaps.tolist()))
        rows: list[list[int]] = [[] for _ in range(len(leaps) + 2)]
        for first, second, gaps in crossing_patterns(tuple(leaps)) if self.guide.has_crossings else ():
            reserve(100 * len(gaps) * len(leaps), "listing the ways for moves to cross")
            one, other = leaps.index(first), leaps.index(second)
            offsets = self._flat(gaps) * len(leaps) + other - one
            rows[one + 1] += offsets.tolist()
            rows[other + 1] += (-offsets).tolist()
        table = np.zeros((len(rows), max(map(len, rows))), np.int32)
        for kind, offsets in enumerate(rows):
            table[kind, : len(offsets)] = offsets
        return table

    def _angles(self) -> np.ndarray:
        """Indexed by the signed numbers of two leaps that leave one square."""
        if not self.guide.has_angles:
            return np.zeros((1, 1), np.int16)
        leaps = self._leaps * (1.0 if self.problem.model.tiling == "square" else np.array([3**0.5, 1]))
        units = leaps / np.linalg.norm(leaps, axis=1, keepdims=True)
        none = np.full_like(units[:1], np.nan)
        arms = np.vstack([none, units, none, -units[::-1]])
        return np.nan_to_num(np.degrees(np.arccos((arms @ arms.T).clip(-1, 1)))).round().astype(np.int16)
