"""The trellis of a model: each square at each step that is still possible, and the moves between them."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.model.steps import arcs_of
from tourmodel.runtime.memory import reserve

BYTES_PER_EXIT = 200


class Exits(NamedTuple):
    """Each move from each state: the state, the arc, and the state that it leads to, or -1."""

    states: np.ndarray
    arcs: np.ndarray
    targets: np.ndarray


class Trellis:
    """State s is the node `nodes[s]` at step `steps[s]`, from 0. States rise by step, and then by node.

    Arc a is the move from `tails[a]` to `heads[a]`, and `reverse[a]` is the same move the other way.
    """

    def __init__(self, model: Model, possible: np.ndarray) -> None:
        self.model, self.size = model, model.board.size
        self.tails, self.heads = model.moves.origins(), model.moves.to
        reserve(BYTES_PER_EXIT * exit_count(model, possible), f"the steps of {model.board}")
        nodes, steps = np.nonzero(possible.T)
        self._states = np.sort(self._keys(steps, nodes))
        self.steps, self.nodes = np.divmod(self._states, self.size)
        self._by_key = np.argsort(self._keys(self.tails, self.heads), kind="stable")
        self._arcs = self._keys(self.tails, self.heads)[self._by_key]
        self.reverse = self.arc(self.heads, self.tails)
        self.is_allowed = np.zeros(len(self.heads), bool)
        self.is_allowed[self.arc(*arcs_of(model))] = True
        self.forward, self.backward = self._exits(1), self._exits(-1)

    def __len__(self) -> int:
        return len(self.steps)

    def nodes_of(self, cells: object) -> np.ndarray:
        return np.searchsorted(self.model.board.cells, np.asarray(cells))

    def state(self, steps: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """-1 where there is none."""
        return _places_in(self._states, self._keys(steps, nodes))

    def arc(self, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """-1 where there is none."""
        return np.append(self._by_key, -1)[_places_in(self._arcs, self._keys(tails, heads))]

    @property
    def is_settled(self) -> np.ndarray:
        """A mask of the steps that have one state. The steps between two of them are a stretch."""
        return np.bincount(self.steps, minlength=self.size) == 1

    @property
    def stretches(self) -> np.ndarray:
        """For each step, the number of its stretch. A settled step is one of its own."""
        return np.cumsum(self.is_settled | np.roll(self.is_settled, 1))

    def _keys(self, major: np.ndarray, minor: np.ndarray) -> np.ndarray:
        return major.astype(np.int64) * self.size + minor

    def _exits(self, ahead: int) -> Exits:
        """Going backward, the arcs are those that come in."""
        moves, later = self.model.moves, self.steps + ahead
        (states,) = np.nonzero(self.model.closed | ((later >= 0) & (later < self.size)))
        _, arcs = Moves(moves.first, np.arange(len(moves.to))).leaving(self.nodes[states])
        states = np.repeat(states, moves.degrees()[self.nodes[states]])
        targets = self.state(later[states] % self.size, self.heads[arcs])
        arcs = arcs if ahead == 1 else self.reverse[arcs]
        return Exits(states, arcs, np.where(self.is_allowed[arcs], targets, -1))


def exit_count(model: Model, possible: np.ndarray) -> int:
    """The size of the trellis, by which its cost goes."""
    return int(np.count_nonzero(possible, axis=0) @ model.moves.degrees())


def _places_in(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each of `wanted` is among the ascending `keys`, which are not negative, or -1."""
    places = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, -1)[places] == wanted, places, -1)
