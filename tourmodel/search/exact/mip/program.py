"""A model as an integer program whose solutions are cycle covers: tours, but for subtours."""

from collections.abc import Collection
from typing import Any

import networkx as nx
import numpy as np
from ortools.linear_solver import pywraplp

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Square
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

BYTES_PER_ARC = 5000
Linear = Any  # a number, a variable, or a sum of them


class Program:
    """One variable a move, or one for each direction if a rule or a cost can tell them apart.

    `visits[square]` is 1, or a variable if the square is optional. `firsts` and `lasts` end an open tour.
    """

    def __init__(self, model: Model) -> None:
        reserve(BYTES_PER_ARC * len(model.moves.to), f"the integer program for {model.board}")
        self.model, self.graph, self.is_directed = model, model.graph, not model.is_reversible
        self.solver = solver = pywraplp.Solver.CreateSolver("SCIP")
        self.cells = dict(zip(self.graph, model.board.cells.tolist(), strict=True))
        optional = model.optional
        self.visits = {node: solver.BoolVar("") if optional[at] else 1 for node, at in self.cells.items()}
        self.firsts, self.lasts = self._end(model.start), self._end(model.end)
        self.arcs: dict[tuple[Square, Square], Linear] = {}
        for a, b in self.graph.edges:
            checkpoint()
            self.arcs[a, b] = solver.BoolVar("")
            self.arcs[b, a] = solver.BoolVar("") if self.is_directed else self.arcs[a, b]
            if self.is_directed or not model.covers_all:
                self.add(self.uses(a, b) <= self.visits[a])
                self.add(self.uses(a, b) <= self.visits[b])
        for node in self.graph:
            self._keep_degree(node)
        for move in sorted(model.fixed_moves):
            self.add(self.uses(*model.board.squares(move)) == 1)
        if model.closed:
            self.add(self.total(self.visits.values()) >= 3)
        if model.closed and self.is_directed and len(model.given_ends) == 2:
            self.add(self.arcs.get((model.end, model.start), 0) == 1)

    def add(self, constraint: Any) -> None:
        self.solver.Add(constraint)

    def total(self, terms: Any) -> Linear:
        return self.solver.Sum(list(terms))

    def uses(self, a: Square, b: Square) -> Linear:
        """1 if the tour makes this move, in either direction."""
        forward = self.arcs.get((a, b), 0)
        return forward + self.arcs.get((b, a), 0) if self.is_directed else forward

    def cut(self, region: Collection[Square], outside: Collection[Square]) -> None:
        """No cycle lies within `region`, if the tour is open or visits the rest of a solution, `outside`."""
        inside, other = (max(part, key=self._is_needed) for part in (region, outside))
        moves = self.total(self.uses(a, b) for a, b in self.graph.subgraph(region).edges)
        slack = 1 - self.visits[other] if self.model.closed else 0
        self.add(moves <= self.total(self.visits[node] for node in region) - self.visits[inside] + slack)

    def solution(self) -> nx.DiGraph:
        """The squares and the arcs of the solver's present solution."""
        made = nx.DiGraph()
        made.add_nodes_from(node for node, visit in self.visits.items() if _is_set(visit))
        made.add_edges_from(arc for arc, variable in self.arcs.items() if _is_set(variable))
        return made

    def tour(self, made: nx.DiGraph) -> Tour:
        """The tour that the present solution, which is connected, stands for."""
        first = next((node for node, first in self.firsts.items() if _is_set(first)), next(iter(made)))
        cells = [self.cells[node] for node in nx.dfs_preorder_nodes(made, first)]
        return Tour.from_cycle(self.model, cells) if self.model.closed else Tour(self.model, np.array(cells))

    def _is_needed(self, node: Square) -> bool:
        return isinstance(self.visits[node], int)

    def _end(self, given: Square | None) -> dict[Square, Linear]:
        if self.model.closed:
            return {}
        if given is not None:
            return {given: 1}
        ends = {node: self.solver.BoolVar("") for node in self.graph}
        self.add(self.total(ends.values()) == 1)
        return ends

    def _keep_degree(self, node: Square) -> None:
        checkpoint()
        first, last, visit = self.firsts.get(node, 0), self.lasts.get(node, 0), self.visits[node]
        leaving = self.total(self.arcs[node, other] for other in self.graph[node])
        if self.is_directed:
            self.add(leaving + last == visit)
            self.add(self.total(self.arcs[other, node] for other in self.graph[node]) + first == visit)
        else:
            self.add(leaving + first + last == 2 * visit)


def _is_set(value: Linear) -> bool:
    return bool(value if isinstance(value, int) else value.solution_value() > 0.5)
