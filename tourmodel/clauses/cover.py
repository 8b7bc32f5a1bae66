"""Clauses for disjoint cycles that cover a graph, and the subtour cuts that make them one cycle."""

from functools import cache
from itertools import combinations, product

import numpy as np

from tourmodel.clauses.formula import FALSE, MOST_DIRECT, TRUE, Formula, grouped
from tourmodel.model.moves import Moves

MOST_FOR_PARITY = 6  # open moves on a border, up to which a cut says that an even number are made


class Cover(Formula):
    """`uses[i]` says that the move `pairs[i]` is made, and `visits[v]` that node v is on a cycle.

    `pairs` is ascending, with the lower node first. `fixed` marks the moves that must be made. If the
    cover is `directed`, `arcs[i]` goes from `tails[i]` to `heads[i]`: first every pair forward, then every
    pair backward. Only then may the `dummy` form a cycle with one other node.
    """

    def __init__(
        self,
        size: int,
        pairs: np.ndarray,
        fixed: np.ndarray,
        directed: bool,
        optional: np.ndarray | None = None,
        dummy: int | None = None,
    ) -> None:
        super().__init__()
        self.size, self.pairs, self.fixed, self.directed = size, pairs, fixed, directed
        self.tails, self.heads = pairs.T.ravel(), pairs[:, ::-1].T.ravel()
        self.moves = Moves.from_pairs(size, pairs)
        self.leaving = np.argsort(self.tails, kind="stable")  # the arc of each entry of `moves.to`
        self.uses = self._new_uses()
        self.visits = np.full(size, TRUE, np.int32)
        if optional is not None:
            self.visits[optional] = self.new(len(optional))
        self.covers_all = bool((self.visits == TRUE).all())
        self._is_simple = self.covers_all and size > 2  # no move is made twice
        self.is_forced = fixed | (self._is_simple & (self.moves.degrees()[pairs] == 2).any(axis=1))
        self.add(self.uses[self.is_forced])
        if directed:
            self._one_arc_each_way(dummy)
        elif self.covers_all:
            self._two_moves_each()
        else:
            self._two_moves_or_none()

    def _new_uses(self) -> np.ndarray:
        return self.new(len(self.pairs))

    def _two_moves_each(self) -> None:
        is_forced = np.tile(self.is_forced, 2)
        lacking = 2 - np.bincount(self.tails[is_forced], minlength=self.size)
        uses, owners = np.tile(self.uses, 2)[~is_forced], self.tails[~is_forced]
        for count in np.unique(lacking).tolist():
            for _, rows in grouped(uses, owners, np.flatnonzero(lacking == count)):
                self.exactly(count, rows)

    def _two_moves_or_none(self) -> None:
        for nodes, rows in grouped(np.tile(self.uses, 2), self.tails, np.arange(self.size)):
            visits, width = self.visits[nodes, None], rows.shape[1]
            self.add(-rows, visits)
            if not 2 <= width <= MOST_DIRECT:
                self.exactly(2, np.hstack([rows, -visits, -visits]))
                continue
            if width > 2:
                self.add_rows(-rows[:, list(combinations(range(width), 3))].reshape(-1, 3))
            all_but_one = rows[:, list(combinations(range(width), width - 1))]
            self.add(-visits, *np.moveaxis(all_but_one, -1, 0))

    def _one_arc_each_way(self, dummy: int | None) -> None:
        self.arcs = self.new(len(self.tails))
        forward, backward = self.arcs.reshape(2, -1)
        self.add(-self.uses, forward, backward)
        self.add(-self.arcs, np.tile(self.uses, 2))
        may_return = (self.pairs[:, 1] == dummy) & (not self._is_simple)
        self.add(-forward, -backward, np.where(may_return, TRUE, FALSE))
        for owners in (self.tails, self.heads):
            for nodes, rows in grouped(self.arcs, owners, np.arange(self.size)):
                self.exactly(1, rows if self.covers_all else np.column_stack([rows, -self.visits[nodes]]))

    def cut(self, region: np.ndarray, visits_outside: bool = False) -> list[list[int]]:
        """Clauses that one cycle keeps: it crosses the border of `region` if it has a node on each side.

        They are fewer if it is known that every cycle that counts `visits_outside`.
        """
        inside = np.zeros(self.size, bool)
        inside[region] = True
        out = self._border(inside)
        clauses: list[list[int]] = []
        if self.covers_all and (inside.all() or not inside.any()):
            return clauses
        unless = []
        if not self.covers_all:
            sides = [inside] if visits_outside else [inside, ~inside]
            unvisited = [self._none_of(side, clauses) for side in sides]
            unless = [literal for literal in unvisited if literal != FALSE]
        border = out % max(1, len(self.pairs))
        if self.directed:
            back = np.where(out == border, out + len(self.pairs), border)
            clauses += [[*self.arcs[way].tolist(), *unless] for way in (out, back)]
        else:
            clauses.append([*self.uses[border].tolist(), *unless])
        free = self.uses[border[~self.is_forced[border]]]
        if self._is_simple and len(free) <= MOST_FOR_PARITY:
            clauses += (free * _odd_signs(len(free), (len(border) - len(free)) % 2)).tolist()
        return clauses

    def _border(self, inside: np.ndarray) -> np.ndarray:
        """The arcs that leave a region."""
        nodes, first = np.flatnonzero(inside), self.moves.first
        degrees = first[nodes + 1] - first[nodes]
        entries = np.repeat(first[nodes] - np.cumsum(degrees) + degrees, degrees) + np.arange(degrees.sum())
        return self.leaving[entries[~inside[self.moves.to[entries]]]]

    def _none_of(self, nodes: np.ndarray, clauses: list[list[int]]) -> int:
        """A literal that is false if one of the nodes is visited."""
        if (self.visits[nodes] == TRUE).any():
            return FALSE
        none = int(self.new())
        clauses += [[-none, -visit] for visit in self.visits[nodes].tolist()]
        return none


@cache
def _odd_signs(width: int, forced: int) -> np.ndarray:
    """A row of signs for each choice among `width` moves that is odd, with `forced` more, to rule it out."""
    rows = [signs for signs in product((1, -1), repeat=width) if (signs.count(-1) + forced) % 2]
    return np.array(rows, np.int32).reshape(len(rows), width)
