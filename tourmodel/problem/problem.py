"""A problem: what every method and every reduction is handed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.rules.objectives import costs_in


@dataclass(frozen=True)
class Problem:
    """A tour graph, the rules that are not part of it, and the objectives.

    An *arc* is an entry of `graph.moves.to`: a move in one direction. Arrays are built on first use.
    """

    model: Model

    def replace(self, **changes: Any) -> "Problem":
        return Problem(self.model.replace(**changes))

    @cached_property
    def graph(self) -> TourGraph:
        return TourGraph(self.model)

    @cached_property
    def allowed(self) -> np.ndarray:
        """For each arc, whether the one-way moves let a tour take it."""
        allowed = np.ones(len(self.graph.moves.to), bool)
        if rule := self.model.rules.get("one_way"):
            tails, heads = self.graph.nodes(rule.parts).T
            against = self.graph.moves.arcs(heads, tails)
            allowed[against[against >= 0]] = False
        return allowed

    @cached_property
    def prices(self) -> np.ndarray:
        """What each arc costs. The dummy's are free."""
        graph, model = self.graph, self.model
        tails, heads = graph.moves.origins(), graph.moves.to
        is_move = (tails < graph.squares) & (heads < graph.squares)
        prices = np.zeros(len(heads), np.int64)
        cells = graph.cells(tails[is_move]), graph.cells(heads[is_move])
        prices[is_move] = costs_in(model.rules).prices(model.geometry, *cells)
        return prices
