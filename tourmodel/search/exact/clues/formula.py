"""Clauses with a Boolean for each state of the trellis, and one for each arc.

Every square has one step, and every step one square. Every square has one arc in and one out, the ends of
an open tour aside. An arc and the step at either end imply the step at the other.
"""

from itertools import pairwise

import numpy as np

from tourmodel.rules.symmetry import Symmetry
from tourmodel.search.exact.clues.trellis import Trellis
from tourmodel.search.exact.sat.solver import CardinalitySolver, reserve
from tourmodel.search.job import Job


class StepFormula:
    """A solver whose solutions are the numbered tours within a trellis.

    `at[s]` is the variable of state s, and `arcs[a]` that of arc a. Each is 0 where there is none, which
    includes the place -1.
    """

    def __init__(self, trellis: Trellis, job: Job) -> None:
        states, arcs, targets = trellis.forward
        reserve(2 * len(trellis) + len(trellis.heads), 4 * len(trellis) + 2 * len(states))
        self.trellis, self.solver, self._variables = trellis, CardinalitySolver(job), 0
        self.at, self.arcs = np.append(self.new(len(trellis)), 0), np.zeros(len(trellis.heads) + 1, np.int64)
        usable = np.unique(arcs[targets >= 0])
        self.arcs[usable] = self.new(len(usable))
        self._one_each(trellis.steps, self.at[:-1])
        self._link_steps()
        self._balance_arcs()
        self._share_out_squares()
        self._keep_rules()

    def new(self, count: int) -> np.ndarray:
        self._variables += count
        return np.arange(self._variables - count + 1, self._variables + 1)

    def nodes(self) -> np.ndarray:
        """The node at each step, in the solver's last solution."""
        return self.trellis.nodes[self.solver.values[self.at[:-1]]]

    def exclude(self, line: np.ndarray) -> None:
        """Rule out the tour that makes the moves between these nodes, in either direction."""
        there = self.trellis.arc(line[:-1], line[1:])
        ways = self.arcs[np.stack([there, self.trellis.reverse[there]])]
        self.solver.add(-ways[ways.all(axis=1)])

    def _link_steps(self) -> None:
        for states, arcs, targets in (self.trellis.forward, self.trellis.backward):
            here, arc, then = self.at[states], self.arcs[arcs], self.at[targets]
            leads, sources = then > 0, np.unique(here)
            self.solver.add(np.stack([-arc, -here, then], axis=1)[leads])
            self.solver.add(np.stack([-arc, -here], axis=1)[(arc > 0) & ~leads])
            self.solver.add(_grouped(np.append(sources, here[leads]), np.append(-sources, then[leads])))

    def _balance_arcs(self) -> None:
        trellis, arcs, nodes = self.trellis, self.arcs[:-1], np.arange(self.trellis.size)
        for ends, step in ((trellis.tails, trellis.size - 1), (trellis.heads, 0)):
            is_end = self.at[trellis.state(np.full_like(nodes, step), nodes)] * (not trellis.model.closed)
            self._one_each(np.append(ends, nodes), np.append(arcs, is_end))
        both_ways = np.stack([arcs, arcs[trellis.reverse]], axis=1)[trellis.tails < trellis.heads]
        self.solver.add(-both_ways[both_ways.all(axis=1)])

    def _share_out_squares(self) -> None:
        """Each square lies in one stretch, and each stretch has as many squares as steps.

        A Boolean for each square in each stretch lets the solver count, without trying every order.
        """
        trellis, stretch = self.trellis, self.trellis.stretches
        keys = stretch[trellis.steps] * trellis.size + trellis.nodes
        groups = _grouped(keys, self.at[:-1])
        labels = self.new(len(groups))
        self._exactly_one([[*group, -label] for group, label in zip(groups, labels.tolist(), strict=True)])
        stretches, nodes = np.divmod(np.unique(keys), trellis.size)
        self._one_each(nodes, labels)
        lengths = np.bincount(stretch)[np.unique(stretches)].tolist()
        for length, group in zip(lengths, _grouped(stretches, labels), strict=True):
            if 1 < length < len(group):
                self.solver.add_at_most(group, length)
                self.solver.add_at_most([-label for label in group], len(group) - length)

    def _keep_rules(self) -> None:
        trellis, model = self.trellis, self.trellis.model
        uses = np.stack([self.arcs, self.arcs[np.append(trellis.reverse, -1)]], axis=1)
        if model.required_moves:
            self.solver.add(uses[trellis.arc(*trellis.nodes_of(sorted(model.required_moves)).T)])
        if model.symmetry:
            twin = trellis.nodes_of(Symmetry(model.symmetry).image(model.board.cells, model.board))
            images = uses[trellis.arc(twin[trellis.tails], twin[trellis.heads])]
            self.solver.add(np.column_stack([-self.arcs[:-1], images])[self.arcs[:-1] > 0])
        if order := model.rules.get("order"):
            for earlier, later in pairwise(trellis.nodes_of(order.parts)):
                self._keep_before(earlier, later)

    def _keep_before(self, earlier: int, later: int) -> None:
        """`passed[i]` follows if the later node is visited by the ith of its steps."""
        trellis = self.trellis
        ones, others = (np.flatnonzero(trellis.nodes == node) for node in (earlier, later))
        passed = self.new(len(others))
        self.solver.add(np.stack([-self.at[others], passed], axis=1))
        self.solver.add(np.stack([-passed[:-1], passed[1:]], axis=1))
        last = np.searchsorted(trellis.steps[others], trellis.steps[ones]) - 1
        self.solver.add(np.stack([-self.at[ones[last >= 0]], -passed[last[last >= 0]]], axis=1))

    def _one_each(self, owners: np.ndarray, variables: np.ndarray) -> None:
        """Each node, or each step, has exactly one true variable."""
        groups = _grouped(owners[variables > 0], variables[variables > 0])
        self._exactly_one(groups if len(groups) == self.trellis.size else [[]])

    def _exactly_one(self, groups: list[list[int]]) -> None:
        self.solver.add(groups)
        for group in groups:
            if len(group) > 1:
                self.solver.add_at_most(group, 1)


def _grouped(owners: np.ndarray, literals: np.ndarray) -> list[list[int]]:
    """The literals of each owner that has any, by rising owner."""
    order = np.argsort(owners, kind="stable")
    flat, starts = literals[order].tolist(), np.flatnonzero(np.diff(owners[order], prepend=-1)).tolist()
    return [flat[begin:end] for begin, end in pairwise([*starts, len(flat)])]
