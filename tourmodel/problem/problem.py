"""A problem: what every method and every reduction is handed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.rules.objectives import costs_in
from tourmodel.rules.symmetry import Symmetry


@dataclass(frozen=True)
class Problem:
    """A tour graph, the rules that are not part of it, and the objectives.

    An *arc* is an entry of `graph.moves.to`: a move in one direction. Arrays are built on first use.
    """

    model: Model

    def replace(self, **changes: Any) -> "Problem":
        return Problem(self.model.replace(**changes))

    def with_objective(self, objective: str | list[str] | None) -> "Problem":
        """If `longest` is what let the tour leave squares out, an empty `visit` takes its place."""
        if self.model.covers_all or "visit" in self.model.rules or objective == "longest":
            return self.replace(objective=objective)
        return self.replace(objective=objective, visit=[])

    @cached_property
    def rules(self) -> frozenset[str]:
        """The keys of the rules that are not part of the graph."""
        return frozenset(rule.key for rule in self.model.further_rules)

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
    def images(self) -> np.ndarray:
        """Row k has each node's image under the symmetry applied k times, from 0.

        The dummy is its own image, and so is a square whose image is a hole.
        """
        graph, board, rule = self.graph, self.model.board, self.model.rules.get("symmetry")
        images, cells = [np.arange(graph.size, dtype=np.int32)], board.cells
        while isinstance(rule, Symmetry) and len(images) < (4 if rule.kind == "quarter-turn" else 2):
            cells = rule.image(cells, board)
            images.append(images[0].copy())
            images[-1][: graph.squares] = graph.nodes(np.where(board.holds(cells), cells, board.cells))
        return np.array(images)

    @cached_property
    def usable(self) -> np.ndarray:
        """For each arc, whether its move may be made one way or the other, and its images too."""
        moves, model, board = self.graph.moves, self.model, self.model.board
        tails, heads = moves.origins(), moves.to
        usable = self.allowed
        if "one_way" in model.rules:
            usable = usable | usable[moves.arcs(heads, tails)]
        if isinstance(rule := model.rules.get("symmetry"), Symmetry):
            alone, cells = np.append(usable, False), board.cells
            for image in self.images[1:]:
                cells = rule.image(cells, board)
                has_image = np.append(board.holds(cells), True)
                usable = usable & alone[moves.arcs(image[tails], image[heads])]
                usable &= has_image[tails] & has_image[heads]
        return usable

    @property
    def is_move(self) -> np.ndarray:
        """For each arc, whether it joins two squares, and so is not the dummy's."""
        graph = self.graph
        return (graph.moves.origins() < graph.squares) & (graph.moves.to < graph.squares)

    @cached_property
    def prices(self) -> np.ndarray:
        """What each arc costs. The dummy's are free."""
        graph, model = self.graph, self.model
        tails, heads = graph.moves.origins(), graph.moves.to
        is_move = self.is_move
        prices = np.zeros(len(heads), np.int64)
        cells = graph.cells(tails[is_move]), graph.cells(heads[is_move])
        prices[is_move] = costs_in(model.rules).prices(model.geometry, *cells)
        return prices
