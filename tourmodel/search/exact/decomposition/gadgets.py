"""Clauses for a cycle cover in which each part of the graph is a gadget: a choice among its few states."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.clauses.cover import Cover
from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.decomposition.parts import Part, moves_made
from tourmodel.search.exact.decomposition.states import FULL, UNUSED

MOST_CHOICES = 32  # states of one gadget


class Gadget(NamedTuple):
    """A part with `choices` states. A set of them is a mask of bits."""

    choices: int
    moves: dict[int, int]  # for each move, the states that make it
    border: dict[int, list[int]]  # for each node, the states that give it a move, and those that give it two


def gadgets(parts: Iterable[Part]) -> Iterator[Gadget]:
    """A part with too many states is split into its halves, which keep only the states that it uses."""
    waiting = [(part, np.arange(len(part.states))) for part in parts]
    while waiting:
        checkpoint()
        part, rows = waiting.pop()
        if len(rows) > MOST_CHOICES and part.sources is not None:
            waiting += zip(part.halves, map(np.unique, part.sources[rows].T), strict=True)
            continue
        bits = 1 << np.arange(len(rows))
        moves, made = moves_made(part, rows)
        codes = part.states[rows] >> 4 * np.arange(len(part.border))[:, None] & FULL
        degrees = np.column_stack([(codes != UNUSED) @ bits, (codes == FULL) @ bits]).tolist()
        yield Gadget(
            len(rows),
            dict(zip(moves, (made @ bits).tolist(), strict=True)),
            dict(zip(part.border, degrees, strict=True)),
        )


class GadgetCover(Cover):
    """It has a solution of one cycle if the graph has a tour, since any way to a state is as good as another.

    A move has no variable of its own: `uses` has the literal for the set of states that make it.
    """

    def __init__(self, size: int, pairs: np.ndarray, fixed: np.ndarray, parts: Iterable[Part]) -> None:
        self._gadgets = list(gadgets(parts))
        self._halves: dict[int, list[int]] = defaultdict(list)  # two of a border node's must be true
        self._kept = sorted(move for gadget in self._gadgets for move, mask in gadget.moves.items() if mask)
        super().__init__(size, pairs[self._kept], fixed[self._kept], directed=False)

    def _new_uses(self) -> np.ndarray:
        uses: dict[int, int] = {}
        rows: dict[int, list[list[int]]] = defaultdict(list)
        for gadget in self._gadgets:
            checkpoint()
            masks = [*gadget.moves.values(), *(mask for both in gadget.border.values() for mask in both)]
            literals, clauses = self._choice(gadget.choices, masks)
            for clause in clauses:
                rows[len(clause)].append(clause)
            uses |= {move: literals[mask] for move, mask in gadget.moves.items()}
            for node, both in gadget.border.items():
                self._halves[node] += [literals[mask] for mask in both if mask]
        for block in rows.values():
            self.add_rows(np.array(block))
        self.add(self.variables, -self.variables)  # so that a solution has a value for every variable
        return np.array([uses[move] for move in self._kept], np.int32)

    def _choice(self, count: int, masks: list[int]) -> tuple[dict[int, int], list[list[int]]]:
        """A literal for each set of states, and clauses by which just one state is chosen."""
        every = (1 << count) - 1
        literals, clauses = {0: FALSE, every: TRUE}, []

        def name(mask: int) -> bool:
            if is_new := mask not in literals:
                self.variables += 1
                literals[mask], literals[every ^ mask] = self.variables, -self.variables
            return is_new

        for state in range(count):
            name(1 << state)
        chosen = [literals[1 << state] for state in range(count)]
        if count > 2:
            clauses = [chosen] + [[-one, -other] for at, one in enumerate(chosen) for other in chosen[:at]]
        for mask in filter(name, masks):
            for side in (mask, every ^ mask):
                members = [one for state, one in enumerate(chosen) if side >> state & 1]
                clauses += [[-literals[side], *members], *([-one, literals[side]] for one in members)]
        return literals, clauses

    def _two_moves_each(self) -> None:
        rows: dict[tuple[int, int], list[list[int]]] = defaultdict(list)
        for literals in self._halves.values():
            free = [literal for literal in literals if literal != TRUE]
            rows[2 - literals.count(TRUE), len(free)].append(free)
        for (lacking, _), block in rows.items():
            self.exactly(lacking, np.array(block, np.int32))
