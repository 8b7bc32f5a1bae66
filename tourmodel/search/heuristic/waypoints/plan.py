"""Decide in which order the tour passes the named squares, and at which steps.

A *waypoint* is a named square, or the dummy that joins the ends of an open tour, at step 0. A *stretch* leads
from one waypoint to the next. A *span* leads from one that has a step to the next that has, so its length is
known. It is several stretches if squares of `order` lie between.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tourmodel.problem.paths import FAR, FREE, Terrain, costs_from
from tourmodel.problem.tour_graph import TourGraph

AMPLE = 24  # moves to spare in a span, beyond which more are of no use


class Plan(NamedTuple):
    """Stretch i leads from waypoint i to the next, and the last one back to the first."""

    waypoints: np.ndarray
    span: np.ndarray  # of each stretch
    starts: np.ndarray  # span s is the stretches from starts[s] up to starts[s + 1]
    lengths: np.ndarray  # the moves in each span
    first_step: int  # of waypoint 0


class Planner:
    """Makes plans at random, where the rules leave a choice."""

    def __init__(self, graph: TourGraph) -> None:
        model = graph.model
        self.graph, self.squares = graph, model.board.size
        self.reverses = False  # whether the model's symmetry turns round the tour of the last plan
        order = model.rules["order"].parts if "order" in model.rules else []
        self.order: list[int] = graph.nodes(order).tolist()
        self.allowed: dict[int, np.ndarray] = {}  # the steps open to each node that is to have one
        for cell, steps in model.clue_steps.items():
            self._allow(int(graph.nodes(cell)), steps)
        for end, step in ((model.start_cell, 1), (model.end_cell, self.squares)):
            if end is not None:
                self._allow(int(graph.nodes(end)), [step])
        for node in np.flatnonzero(model.moves.degrees() == 1)[:3].tolist():
            self._allow(node, [1, self.squares])
        if model.closed and not self.allowed:  # the numbering may then begin anywhere
            self._allow(self.order[0] if self.order else 0, [1])
        self.anchors = self._anchors()
        for node in self.anchors:
            self.allowed[node] = np.arange(1, self.squares + 1)
        self.turns = sorted(self.allowed, key=lambda node: len(self.allowed[node]))
        self.column = {node: at for at, node in enumerate({*self.allowed, *self.order})}
        self._rows: dict[int, np.ndarray] = {}

    def _allow(self, node: int, steps: Iterable[int]) -> None:
        given = np.unique(list(steps))
        self.allowed[node] = np.intersect1d(self.allowed[node], given) if node in self.allowed else given

    def _anchors(self) -> list[int]:
        """The ends of `order` that must be given a step, lest the numbering begin in the middle of it."""
        if not self.allowed:
            return self.order[:1]
        is_first = [list(steps) == [1] for steps in self.allowed.values()]
        has_seam = not self.graph.model.closed or any(is_first)
        ends = [] if has_seam else self.order[:1] + self.order[1:][-1:]
        return [node for node in ends if node not in self.allowed]

    def plan(self, rng: np.random.Generator) -> Plan | None:
        """None if these choices lead nowhere."""
        if (steps := self._steps(rng)) is None or len(set(steps.values())) < len(steps):
            return None
        if self.graph.dummy is not None:
            steps[self.graph.dummy] = 0
        stepped = sorted(steps, key=steps.__getitem__)
        lengths = np.diff([*map(steps.__getitem__, stepped), steps[stepped[0]] + self.graph.size])
        spans = self._fill_spans(stepped, steps, lengths, rng)
        if spans is None:
            return None
        widths = [len(span) for span in spans]
        waypoints, span = np.concatenate(spans).astype(np.int32), np.repeat(np.arange(len(spans)), widths)
        return Plan(waypoints, span, np.cumsum([0, *widths]), lengths, steps[stepped[0]])

    def _steps(self, rng: np.random.Generator) -> dict[int, int] | None:
        """A square that is left without a step goes first next time."""
        steps: dict[int, int] = {}
        for node in sorted(self.turns, key=lambda node: len(self.allowed[node]) > 1):
            allowed = self.allowed[node]
            options, spare = self._room(node, allowed, steps, is_measured=len(allowed) > 1)
            if not len(options):
                self.turns.sort(key=lambda other: other != node)
                return None
            if node in self.anchors:  # near an end of the numbering, to leave room for the rest of `order`
                roomy = options[spare >= spare.max() / 2][:: 1 if node == self.order[0] else -1]
                steps[node] = int(roomy[min(rng.geometric(0.5), len(roomy)) - 1])
            else:
                steps[node] = int(options[np.argmax((1 + spare) * rng.uniform(0.5, 1, len(options)))])
        return steps

    def _apart(self, node: int, others: list[int]) -> np.ndarray:
        """The fewest moves from a named node to each of `others`, in an even number and in an odd number."""
        if node not in self._rows:
            terrain = Terrain(self.graph.square_moves, FREE, np.zeros(self.squares, np.int64), 1)
            to_named = costs_from(terrain, node, by_parity=True)[list(self.column)]
            self._rows[node] = np.vstack([to_named, [2, 1]])  # the dummy is next to any square
        return self._rows[node][[self.column.get(other, -1) for other in others]]

    def _room(
        self, node: int, options: np.ndarray, steps: dict[int, int], is_measured: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `options` that fit between the `steps` of other nodes, and the moves that each has spare."""
        before, after = self._bounds(node, steps)
        options = self._of_right_colour(node, options[(before < options) & (options < after)])
        spare, closed = np.full(len(options), AMPLE), self.graph.model.closed
        if is_measured and steps:
            others = sorted(steps, key=steps.__getitem__)
            marks, apart = np.array([steps[other] for other in others]), self._apart(node, others)
            place = np.searchsorted(marks, options)
            for side in (place - 1, place):
                at = side % len(marks) if closed else side.clip(0, len(marks) - 1)
                gaps = abs(marks[at] + side // len(marks) * self.squares * closed - options)
                spare = np.minimum(spare, gaps - apart[at, gaps % 2])
        return options[spare >= 0], spare[spare >= 0]

    def _of_right_colour(self, node: int, options: np.ndarray) -> np.ndarray:
        """Where colours alternate and one is in excess, it has the odd steps."""
        side = self.graph.parts.side
        if self.squares % 2 == 0 or self.graph.parts.odd.any():
            return options
        return options[options % 2 == (side[node] == self._commoner_side)]

    @cached_property
    def _commoner_side(self) -> int:
        return int(2 * np.count_nonzero(self.graph.parts.side) > self.squares)

    def _bounds(self, node: int, steps: dict[int, int]) -> tuple[int, int]:
        """The steps that `order` puts a node between."""
        if node not in self.order:
            return -1, FAR
        place = self.order.index(node)
        before = max((steps[other] for other in self.order[:place] if other in steps), default=-1)
        return before, min((steps[other] for other in self.order[place:] if other in steps), default=FAR)

    def _fill_spans(
        self, stepped: list[int], steps: dict[int, int], lengths: np.ndarray, rng: np.random.Generator
    ) -> list[list[int]] | None:
        """The waypoints of each span. The squares of `order` go where they take the least share of the moves.

        `totals[i][s]` is the least sum of shares with which loose square i lies in span s.
        """
        spans, loose = [[node] for node in stepped], [node for node in self.order if node not in steps]
        if not loose or (len(spans) == 1 and stepped[0] not in self.order[1:]):
            spans[0] += loose
            return spans
        marks, following = np.array([steps[node] for node in stepped]), stepped[1:] + stepped[:1]
        totals = [np.zeros(len(spans))]
        for node in loose:
            before, after = self._bounds(node, steps)
            parities = (lengths[:, None] + [0, 1]) % 2
            onward = np.take_along_axis(self._apart(node, following), parities, axis=1)
            through = (self._apart(node, stepped) + onward).min(axis=1)
            fits = (through <= lengths) & (marks >= before) & (marks < after)
            share = np.where(fits, through / lengths * rng.uniform(1, 2, len(spans)), np.inf)
            totals.append(np.minimum.accumulate(totals[-1]) + share)
        if np.isinf(totals[-1].min()):
            return None
        last = len(spans) - 1
        for node in reversed(loose):
            last = int(np.argmin(totals.pop()[: last + 1]))
            spans[last].insert(1, node)
        return spans
