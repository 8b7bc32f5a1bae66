"""Count the tours of a narrow board by dynamic programming, one node at a time. See layers.py."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.errors import UndecidedError
from tourmodel.memory import TRIFLE, available, in_words
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.strategies.frontier.layers import LIMB, Packing, Step, Table, advance, reindex, scratch_for
from tourmodel.strategies.job import Job

MAX_STATES = 2**30  # rows are numbered in 32 bits
MEMORY_SHARE = 0.6  # of what is free, the most that one layer may take


class Sweep(NamedTuple):
    """A graph whose closed tours are the model's tours, with its nodes numbered in the order of visits.

    An open tour is a closed one through a dummy node, which comes last.
    """

    moves: Moves
    required: set[tuple[int, int]]  # lower node first

    @staticmethod
    def of(model: Model, order: np.ndarray) -> "Sweep":
        size, turn = len(order), np.argsort(order)

        def nodes(cells: list) -> np.ndarray:
            return turn[np.searchsorted(model.board.cells, cells)]

        pairs = turn[model.moves.pairs()]
        required = nodes(list(model.fixed_moves)).reshape(-1, 2).tolist()
        if not model.closed:
            given = nodes(model.given_ends)
            ends = given if len(given) == 2 else np.arange(size)
            pairs = np.concatenate([pairs, np.stack([ends, np.full(len(ends), size)], axis=1)])
            required += [(end, size) for end in given.tolist()]
        moves = Moves.from_pairs(size + (not model.closed), pairs)
        required += pairs[(moves.degrees()[pairs] <= 2).any(axis=1)].tolist()
        return Sweep(moves, {(min(move), max(move)) for move in required})

    def width(self) -> int:
        """The most nodes that are ever on the frontier."""
        entry = np.arange(self.moves.size)
        np.minimum.at(entry, self.moves.origins(), self.moves.to)
        return int(np.cumsum(np.bincount(entry, minlength=len(entry)) - 1).max())

    def steps(self) -> Iterator[Step]:
        size = self.moves.size
        undecided = self.moves.degrees().tolist()
        owed = np.bincount(np.array(list(self.required), int).ravel(), minlength=size).tolist()
        slots: dict[int, int] = {}
        vacant = list(range(self.width()))
        for node in range(size):
            if (own := slots.pop(node, -1)) >= 0:
                heapq.heappush(vacant, own)
            onward = []
            for other in self.moves.neighbours(node).tolist():
                if other > node:
                    if other not in slots:
                        slots[other] = heapq.heappop(vacant)
                    required = (node, other) in self.required
                    undecided[other] -= 1
                    owed[other] -= required
                    onward.append((slots[other], 2 - undecided[other], 2 - owed[other], required, other))
            closers = list(slots.values()) if node + 1 + len(slots) == size else []
            yield Step(own, np.array(onward, np.int64).reshape(-1, 5), np.array(closers, np.int64))


def count_by_frontier(sweep: Sweep, job: Job, keep: int | None = None) -> tuple[int, bool]:
    """The number of tours, as sets of moves, and whether it is exact.

    With `keep`, a larger layer is cut down to that many states. The tours through those are a lower bound.
    """
    packing, exact = Packing.of(sweep.width()), True
    layer = np.array([[0] * packing.words + [1]], np.int64)
    for number, step in enumerate(sweep.steps(), 1):
        job.say(f"counting: square {number:,} of {sweep.moves.size:,}, {len(layer):,} states")
        layer = _with_headroom(layer)
        layer = next_layer(layer, packing, step, job)
        if not len(layer):
            return 0, exact
        if keep and len(layer) > keep:
            layer, exact = _heaviest(layer, packing.words, keep), False
    limbs = layer[0, packing.words :].tolist()
    return sum(limb << LIMB * place for place, limb in enumerate(limbs)), exact


def _with_headroom(layer: np.ndarray) -> np.ndarray:
    """Add a limb if need be. No state is reached twice from one other, so none outgrows the layer's sum."""
    if layer[:, -1].sum(dtype=float) + len(layer) < 2.0 ** (LIMB - 1):
        return layer
    _reserve(layer.nbytes + 8 * len(layer))
    return np.pad(layer, ((0, 0), (0, 1)))


def next_layer(layer: np.ndarray, packing: Packing, step: Step, job: Job) -> np.ndarray:
    choices, made = scratch_for(step, packing)
    table, row, size = _empty_table(len(layer) * 7 // 4 + 2 * len(made), layer.shape[1]), 0, 0
    while True:
        row, size = advance(layer, row, packing, step, table, size, choices, made, job.halt)
        if row == len(layer):
            return table.rows[:size]
        job.check()
        rows, table = table.rows[:size], _empty_table(2 * len(table.rows), layer.shape[1])
        table.rows[:size] = rows
        del rows
        reindex(table, size, packing.words)


def _empty_table(states: int, columns: int) -> Table:
    places = 1 << (states * 3 // 2).bit_length()
    if states > MAX_STATES:
        raise UndecidedError(f"the sweep needs more than {MAX_STATES:,} states at once")
    _reserve(8 * states * columns + 4 * places)
    return Table(np.empty((states, columns), np.int64), np.zeros(places, np.int32))


def _reserve(size: int) -> None:
    if size > TRIFLE and size > MEMORY_SHARE * available():
        raise UndecidedError(f"memory ran out, as the sweep needed {in_words(size)} more")


def _heaviest(layer: np.ndarray, words: int, keep: int) -> np.ndarray:
    """The states that are reached in the most ways, and among equals the first."""
    top = layer[:, words:][:, -2:]
    ways = top @ 2.0 ** (LIMB * np.arange(top.shape[1]))
    least = np.partition(ways, -keep)[-keep]
    kept = ways > least
    kept[np.flatnonzero(ways == least)[: keep - np.count_nonzero(kept)]] = True
    return layer[kept]
