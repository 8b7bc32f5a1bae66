"""Clauses with a Boolean for each square at each step that is still possible, and one for each arc.

Every square has one step, and every step one square. Every square has one arc in and one out, the ends of
an open tour aside. An arc and the step at either end imply the step at the other.
"""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.strategies.sat.solver import Solver, reserve

PAIRWISE = 6  # literals up to which "at most one" is a clause for each pair


class StepFormula:
    """The numbered tours of `model` that lie within `possible`, added to `solver`.

    `at[k, v]` is the variable for node v at step k + 1, or 0. The table stands for the clues and the ends.
    """

    def __init__(self, model: Model, possible: np.ndarray, solver: Solver) -> None:
        self.model, self.solver, self._variables = model, solver, 0
        moves = model.moves
        states, reach = int(possible.sum()), int(possible.sum(axis=0) @ moves.degrees())
        reserve(2 * states + len(moves.to), 8 * states + 3 * reach)
        self.at = np.zeros(possible.shape, np.int32)
        self.at[possible] = self.new(states)
        self._steps, self._nodes = np.nonzero(possible)
        self._keys = moves.origins().astype(np.int64) * moves.size + moves.to
        self._by_key = np.argsort(self._keys, kind="stable")
        self._arcs = np.zeros(len(moves.to), np.int32)
        _, entries, then = self._moves_on(moves, 1)
        usable = np.unique(entries[then > 0])
        self._arcs[usable] = self.new(len(usable))
        self._one_each(self._steps, self.at[possible])
        self._one_each(self._nodes, self.at[possible])
        self._link_steps(moves)
        self._balance_arcs(moves)
        for move in sorted(model.required_moves):
            a, b = np.searchsorted(model.board.cells, [move]).T
            solver.add(np.stack([self.arc(a, b), self.arc(b, a)], axis=1))

    def new(self, count: int) -> np.ndarray:
        self._variables += count
        return np.arange(self._variables - count + 1, self._variables + 1)

    def arc(self, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """The variable for each of these arcs, or 0 if the tour cannot use it."""
        keys = tails.astype(np.int64) * len(self.at) + heads
        places = self._by_key.take(np.searchsorted(self._keys, keys, sorter=self._by_key), mode="clip")
        return np.where(self._keys[places] == keys, self._arcs[places], 0)

    def nodes(self) -> np.ndarray:
        """The node at each step, in the solver's last solution."""
        return self._nodes[self.solver.values[1 : len(self._nodes) + 1]]

    def exclude(self, nodes: np.ndarray) -> None:
        """Rule out every numbering of the tour `nodes`, in its own direction."""
        line = np.append(nodes, nodes[0]) if self.model.closed else nodes
        if (arcs := self.arc(line[:-1], line[1:])).all():
            self.solver.add([(-arcs).tolist()])

    def _moves_on(self, moves: Moves, ahead: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each state and each move from it: its variable, the move, and that of the state it leads to."""
        later = self._steps + ahead
        (states,) = np.nonzero(self.model.closed | ((later >= 0) & (later < len(self.at))))
        _, entries = Moves(moves.first, np.arange(len(moves.to))).leaving(self._nodes[states])
        states = np.repeat(states, moves.degrees()[self._nodes[states]])
        return states + 1, entries, self.at[later[states] % len(self.at), moves.to[entries]]

    def _link_steps(self, moves: Moves) -> None:
        for ahead, arcs in ((1, self._arcs), (-1, self.arc(moves.to, moves.origins()))):
            here, entries, then = self._moves_on(moves, ahead)
            arc, states = arcs[entries], np.unique(here)
            leads = (arc > 0) & (then > 0)
            self.solver.add(np.stack([-arc, -here, then], axis=1)[leads])
            self.solver.add(np.stack([-arc, -here], axis=1)[(arc > 0) & ~leads])
            self.solver.add(_grouped(np.append(states, here[leads]), np.append(-states, then[leads])))

    def _balance_arcs(self, moves: Moves) -> None:
        tails, nodes = moves.origins(), np.arange(moves.size)
        for ends, row in ((tails, -1), (moves.to, 0)):
            stays = self.at[row] * (not self.model.closed)
            self._one_each(np.append(ends, nodes), np.append(self._arcs, stays))
        both_ways = np.stack([self._arcs, self.arc(moves.to, tails)], axis=1)[tails < moves.to]
        self.solver.add(-both_ways[both_ways.all(axis=1)])

    def _one_each(self, owners: np.ndarray, variables: np.ndarray) -> None:
        """Each node, or each step, has exactly one true variable."""
        groups = _grouped(owners[variables > 0], variables[variables > 0])
        self.solver.add(groups if len(groups) == len(self.at) else [[]])
        self.solver.add(clause for group in groups for clause in self._at_most_one(group))

    def _at_most_one(self, variables: list[int]) -> Iterator[tuple[int, int]]:
        """Chen's product encoding: set out in a grid, they may use one row and one column."""
        if len(variables) <= PAIRWISE:
            yield from combinations([-variable for variable in variables], 2)
            return
        width = math.isqrt(len(variables) - 1) + 1
        rows, columns = self.new(-(-len(variables) // width)).tolist(), self.new(width).tolist()
        for place, variable in enumerate(variables):
            yield -variable, rows[place // width]
            yield -variable, columns[place % width]
        yield from self._at_most_one(rows)
        yield from self._at_most_one(columns)


def _grouped(owners: np.ndarray, literals: np.ndarray) -> list[list[int]]:
    """The literals of each owner that has any."""
    order = np.argsort(owners, kind="stable")
    flat, starts = literals[order].tolist(), np.flatnonzero(np.diff(owners[order], prepend=-1)).tolist()
    return [flat[begin:end] for begin, end in pairwise([*starts, len(flat)])]
