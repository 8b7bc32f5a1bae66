"""A tour numbered by one Boolean for each run of squares and each place in the order of runs."""

from collections import defaultdict

from tourmodel.board.board import Square
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.cpsat.circuit import DUMMY, Literal, total
from tourmodel.search.exact.cpsat.encoding import TourCircuit


class RunNumbering:
    """The tours that visit the squares of each of `runs` in a row. It supplies the circuit's `steps`.

    The runs are of one `size`, and share out all the squares. A step is `size * place + offset + 1`.
    `at[run][place]` and `offsets[square][offset]` are literals. Runs of one square rule out no tour.
    """

    def __init__(self, circuit: TourCircuit, runs: list[list[Square]]) -> None:
        self.circuit, self.model, self.size = circuit, circuit.model, len(runs[0])
        self.run_of = {square: run for run, squares in enumerate(runs) for square in squares}
        self.at = self._permutation(len(runs))
        self.offsets: dict[Square, list[Literal]] = {}
        steps = {}
        for squares, at in zip(runs, self.at, strict=True):
            place = self.model.new_int_var(0, len(runs) - 1, "")
            self.model.add_map_domain(place, at)
            self.offsets.update(zip(squares, self._permutation(self.size), strict=True))
            for square in squares:
                steps[square] = self.model.new_int_var(1, len(self.run_of), "")
                self.model.add(steps[square] == self.size * place + self.offset(square) + 1)
        circuit.steps = {square: steps[square] for square in circuit.graph}
        for square, first in circuit.firsts.items():
            self.model.add_implication(first, self.at[self.run_of[square]][0])
            self.model.add_implication(first, self.offsets[square][0])
        self._follow_arcs()

    def offset(self, square: Square) -> Literal:
        return total([offset * literal for offset, literal in enumerate(self.offsets[square])])

    def _permutation(self, size: int) -> list[list[Literal]]:
        rows = [[self.model.new_bool_var("") for _ in range(size)] for _ in range(size)]
        for line in [*rows, *zip(*rows, strict=True)]:
            self.model.add_exactly_one(line)
        return rows

    def _follow_arcs(self) -> None:
        between: defaultdict[tuple[int, int], list[Literal]] = defaultdict(list)
        for (a, b), arc in self.circuit.arcs.items():
            if DUMMY in (a, b):
                continue
            if self.run_of[a] == self.run_of[b]:
                self._follow(arc, self.offsets[a], self.offsets[b], goes_round=len(self.at) == 1)
            else:
                self.model.add_bool_and(self.offsets[a][-1], self.offsets[b][0]).only_enforce_if(arc)
                between[self.run_of[a], self.run_of[b]].append(arc)
        ahead, behind = defaultdict(list), defaultdict(list)
        for (one, other), arcs in between.items():
            checkpoint()
            link = self.model.new_bool_var("")
            self.model.add_exactly_one([*arcs, ~link])
            self._follow(link, self.at[one], self.at[other], self.circuit.closed)
            ahead[one].append(self.at[other])
            behind[other].append(self.at[one])
        for run, at in enumerate(self.at if len(self.at) > 1 else []):
            checkpoint()
            for place in range(0 if self.circuit.closed else 1, len(at)):
                self.model.add_bool_or([~at[place], *(other[place - 1] for other in behind[run])])
                self.model.add_bool_or([~at[place - 1], *(other[place] for other in ahead[run])])

    def _follow(self, link: Literal, earlier: list[Literal], later: list[Literal], goes_round: bool) -> None:
        """`link` is true exactly when the true one of `later` is one place after that of `earlier`."""
        if not goes_round:
            self.model.add_bool_and(~earlier[-1], ~later[0]).only_enforce_if(link)
        for place in range(0 if goes_round else 1, len(earlier)):
            before, after = earlier[place - 1], later[place]
            self.model.add_bool_or(~link, ~before, after)
            self.model.add_bool_or(~link, before, ~after)
            self.model.add_bool_or(link, ~before, ~after)
