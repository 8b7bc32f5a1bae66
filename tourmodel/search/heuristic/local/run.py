"""One run of the local search: from any cycle cover, mend the broken rules, and then improve the tour."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.problem.problem import Problem
from tourmodel.problem.rng import new_rng
from tourmodel.rules.one_way import OneWay
from tourmodel.rules.rule import Rule
from tourmodel.runtime.jit import kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.local import evaluation as ev
from tourmodel.search.heuristic.local.aiming import fill_window
from tourmodel.search.heuristic.local.annealing import Schedule, anneal
from tourmodel.search.heuristic.local.arcs import ArcTable
from tourmodel.search.heuristic.local.cover import NONE, TALLY, Cover
from tourmodel.search.heuristic.local.exchange import new_exchange
from tourmodel.search.heuristic.local.numbering import follows, new_numbering
from tourmodel.search.heuristic.local.program import FAR, Compiler
from tourmodel.search.heuristic.local.state import STATUS, State
from tourmodel.search.heuristic.local.walks import LOOKS, MOST_CUTS, STEEP, Scratch
from tourmodel.search.job import Job

WINDOW_SIZES = (100, 400)  # sizes and heats are drawn from a range, as no one value suits every board
HEATS, COLD = (0.4, 1.3), 0.25
MENDING_HEAT, QUENCHES = 0.6, 8
LARGE = 40_000  # squares past which windows grow, as going back renumbers the whole tour
BLIND, MENDING, GUIDED = (7, 8.0), (12, 3.0), (MOST_CUTS, 1.0)  # the most cuts of a walk, and its lure
LEEWAY = 8.0  # what an objective may gain in one exchange that its guide does not see
STRAY_WEIGHT, RULE_WEIGHT, ORDER_WEIGHT, HARD = 1.5, 4.0, 16.0, 1000.0
GROWTH, DECAY = 1.1, 0.97  # of a rule's weight in a round, if it is broken and if it is kept
RELAPSE = 60_000  # walks without progress
HEAVIEST = 50  # as a multiple of its first weight
MOST_NAMED = 10  # one-way moves in a nearest miss
BYTES_PER_NODE = 200

_fill_window = kernel(fill_window)


def _with_one_move(tour: Tour) -> Tour:
    """A lone square and the dummy are no cycle to walk on. Add a neighbour, where the rules leave room."""
    model = tour.model
    others = model.moves.neighbours(int(np.searchsorted(model.board.cells, tour.cells[0])))
    if model.symmetry or len(model.given_ends) == 2 or not len(others):
        return tour
    cells = np.append(tour.cells, model.board.cells[others[0]])
    return Tour(model, cells if model.end_cell is None else cells[::-1])


class Landscape:
    """What all runs on one problem share."""

    def __init__(self, problem: Problem) -> None:
        self.problem, compiler = problem, Compiler(problem)
        self.guide, self.unit = compiler.guide()
        self.table = ArcTable(problem, self.guide)
        self.program = compiler.program(self.table.find)
        self.parts = list(compiler.rules.values())
        self.is_numbered = np.array(compiler.is_numbered)[self.program.rules]
        rules = self.program.terms[self.program.rules]
        is_one_sided = (rules["op"] == ev.MISS) & ((rules["low"] == -FAR) | (rules["high"] == FAR))
        self.is_order, self.is_exact = self.is_numbered & is_one_sided, self.is_numbered & ~is_one_sided
        # A square is easily left out and very hard to win back, so a rule on the length is always heavy.
        is_on_length = np.array(compiler.is_on_length)[self.program.rules] & ~self.is_numbered
        self.least_growth = np.where(is_on_length, HEAVIEST, 1)
        self.numbers_objective = compiler.is_numbered[compiler.objective]


class Run:
    """Its generators yield how many walks they have made since the last time."""

    def __init__(self, landscape: Landscape, job: Job, rng: np.random.Generator) -> None:
        self.landscape, self.job, self.rng = landscape, job, rng
        self.graph, self.model, shared = landscape.table.graph, landscape.problem.model, landscape.program
        size, arcs = len(self.graph.is_optional), self.graph.arcs
        reserve(BYTES_PER_NODE * size + 8 * len(arcs), f"the local search on {self.model.board}")
        own = {name: getattr(shared, name).copy() for name in ("terms", "queues", "changed", "ledger")}
        held, tally = np.full((size, 2), NONE, np.int32), np.zeros(1, TALLY).view(np.recarray)
        self.state = State(
            Cover(held, np.zeros(landscape.table.slots, np.int32), tally),
            new_numbering(size),
            new_exchange(MOST_CUTS * (1 + len(self.graph.images))),
            shared._replace(**own),
            np.zeros(1, STATUS).view(np.recarray),
            held.copy(),
            np.zeros(size, np.int32),
            np.zeros(size, bool),
            new_rng(int(rng.integers(1 << 31))),
        )
        closing = np.full((2, size), NONE, np.int32)
        if self.graph.dummy != NONE:
            closing[1] = landscape.table.find(np.arange(size), np.full(size, self.graph.dummy))
            closing[1, self.graph.dummy] = NONE
        options = 2 * LOOKS + 2
        tables = np.zeros(2 * STEEP + 1), np.zeros((options, 2), np.int64), np.zeros(options)
        self.scratch = Scratch(np.zeros(len(arcs), np.int64), closing, *tables)
        self.terms, self.rules = self.state.program.terms, shared.rules
        self.status = self.state.status.view(np.recarray)
        self._weights, self._values = self.terms["weight"], self.terms["value"]
        self._weights[shared.objective] = 1 / landscape.unit
        self.first_weights = np.where(landscape.is_order, ORDER_WEIGHT, RULE_WEIGHT) / ev.UNIT
        self.first_weights[0] = STRAY_WEIGHT / ev.UNIT
        self.is_loaded = False
        self.nearest_miss: list[Rule] = []  # the parts of rules that were broken at the least penalty

    @property
    def value(self) -> int:
        """Of the objective, signed so that less is better."""
        return int(self._values[self.state.program.objective])

    @property
    def is_broken(self) -> bool:
        return bool(self.state.program.ledger["broken"][0])

    @property
    def has_broken_steps(self) -> bool:
        return bool(self._values[self.rules][self.landscape.is_numbered].any())

    def _broken_parts(self) -> list[Rule]:
        parts = (self.landscape.parts[at] for at in np.flatnonzero(self._values[self.rules]))
        broken = (self._wrong_ways() if isinstance(part, OneWay) else part for part in parts)
        return list(dict.fromkeys(part for part in broken if part is not None))

    def _wrong_ways(self) -> Rule | None:
        """The one-way moves that the cover makes backwards."""
        arcs, numbering = self.landscape.table.one_way, self.state.numbering
        arcs = arcs[(self.state.cover.held[self.graph.arcs["tail"][arcs]] == arcs[:, None]).any(axis=1)]
        moves = np.column_stack([self.graph.arcs[end][arcs] for end in ("head", "tail")]).tolist()
        wrong = islice((move for move in moves if follows(numbering, *move)), MOST_NAMED)
        return OneWay.of([tuple(self.model.board.cells[move].tolist()) for move in wrong])

    def load(self, start: np.ndarray | Tour) -> bool:
        """Begin again from a tour, or from the mates of a cover. False if one of its moves is barred."""
        graph, state = self.landscape.problem.graph, self.state
        if isinstance(start, Tour) and len(start) == 1:
            start = _with_one_move(start)
        mates = start if isinstance(start, np.ndarray) else graph.mates(start)
        held = self.landscape.table.find(np.arange(graph.size)[:, None], mates)
        anchor, step, may_rotate = self._anchor(mates, start)
        if (held == NONE).any() or mates[anchor, 0] == anchor or mates[anchor, 0] == mates[anchor, 1]:
            return False
        ends = graph.nodes(self.model.given_ends).tolist()
        is_turned = self.model.end_cell is not None and mates[anchor, 0] == ends[-1] != anchor
        is_turned |= self.model.start_cell is not None and mates[anchor, 1] == ends[0] != anchor
        may_reverse = len(ends) <= self.model.closed
        self.status.may_rotate, self.status.may_reverse = may_rotate, may_reverse
        self.status.kept_arc = held[anchor, int(is_turned and not may_reverse)]
        self.status.kept_step, self.status.kept_energy, self.status.dirty = step, math.inf, graph.size
        state.kept[:], state.dirty[:] = held, np.arange(graph.size)
        self.heed(numbering=True)
        self.is_loaded = True
        return True

    def _anchor(self, mates: np.ndarray, start: np.ndarray | Tour) -> tuple[int, int, bool]:
        """A node and its step, and whether that could as well be another."""
        model, graph = self.model, self.landscape.problem.graph
        if graph.dummy is not None:
            return graph.dummy, 0, False
        pinned = [(model.start_cell, 1), (model.end_cell, 0)]
        exact = [(cell, steps[0]) for cell, steps in model.clue_steps.items() if len(steps) == 1]
        pinned += sorted(exact, key=lambda clue: clue[1])
        numbered = [rule.key for rule in model.further_rules if rule.is_numbered]
        if numbered == ["order"] and not self.landscape.numbers_objective:
            pinned.append((model.rules["order"].parts[0], 1))
        for cell, step in pinned:
            if cell is not None:
                return int(graph.nodes(cell)), step, False
        if isinstance(start, Tour):
            return int(graph.nodes(start.cells[0])), 1, True
        return int(np.argmax(mates[:, 0] != np.arange(len(mates)))), 1, True

    def heed(self, numbering: bool) -> None:
        """Judge the rules about steps from now on, or leave them out of account."""
        program = self.state.program
        watched = self.landscape.program.watched
        is_heeded = numbering | ~self.landscape.is_numbered
        if not numbering and not self.landscape.numbers_objective:
            watched = watched[self.terms["op"][watched] != ev.Op.STEP]
        self.terms["is_rule"][self.rules] = is_heeded
        program.ledger["broken"] = np.count_nonzero(self._values[self.rules][is_heeded])
        self.state = self.state._replace(program=program._replace(watched=watched))
        self.status.kept_energy, self.status.dirty = math.inf, max(1, self.status.dirty[0])
        self._anneal(self.rules[:1], 0, 1.0, 1.0)

    def mend(self, patience: int) -> Iterator[int]:
        """Aim at the broken rules, until none is left or `patience` walks have brought no less penalty.

        A rule that stays broken grows heavier, which drives the search on. Exact steps wait until the squares
        come in the right order, as a stretch of the right length would hold a wrong order in place. Their
        weights fall back now and then, as the last step or two may only be won by first missing by more.
        """
        growth, least, idle = np.ones(len(self.rules)), math.inf, 0
        is_heeded, relapses = self.terms["is_rule"][self.rules], 1
        while self.is_broken and idle < patience:
            self.job.check()
            penalties = self._values[self.rules] * is_heeded
            growth *= np.where(penalties, GROWTH, DECAY)
            if idle > RELAPSE * relapses and penalties[self.landscape.is_exact].any():
                growth[self.landscape.is_exact & (growth >= HEAVIEST)], relapses = 1, relapses + 1
            growth = growth.clip(self.landscape.least_growth, HEAVIEST)
            self._weights[self.rules] = self.first_weights * growth * is_heeded
            if penalties[self.landscape.is_order].any():
                self._weights[self.rules[self.landscape.is_exact]] = 0
            if (penalty := penalties.sum()) < least:
                least, idle = penalty, 0
                self.nearest_miss = self._broken_parts() if self.job.best is None else []
            walks = 100 * (8 + int(penalty // ev.UNIT))
            heat = MENDING_HEAT if self.model.goal else 1.0
            self._anneal(self.rules[:0], walks, heat, heat, goes_back=False)
            idle += walks
            yield walks

    def sweep(self, walks: int) -> Iterator[int]:
        """Anneal windows, with so many `walks` from each active node, until all have been well inside one."""
        is_active = self._active()
        done, seen = ~is_active, np.zeros(len(is_active), bool)
        self._weigh_for_improving()
        self.status.kept_energy = self.value / self.landscape.unit
        for centre in self.rng.permutation(np.flatnonzero(is_active)).tolist():
            if done[centre]:
                continue
            self.job.check()
            size = int(self.rng.integers(*WINDOW_SIZES) * max(1, math.sqrt(len(done) / LARGE)))
            window = np.empty(size, np.int64)
            roots = window[: _fill_window(self.graph, centre, is_active, window, seen)]
            done[roots[: 1 + 3 * len(roots) // 4]] = True
            self._anneal(roots, walks * len(roots), self.rng.uniform(*HEATS), COLD)
            yield walks * len(roots)

    def reheat(self, walks: int) -> Iterator[int]:
        """Quench the whole cover several times, and cool the best outcome slowly. It may be left broken.

        A quench settles which way the lines run in each part of the board, and that no window can change.
        """
        nodes, outcomes = np.arange(self.model.board.size), []
        self._weigh_for_improving()
        self._weights[self.rules[0]] *= 0.5
        for _ in range(QUENCHES):
            self._anneal(nodes, walks * len(nodes) // 2, HEATS[1], COLD, goes_back=False)
            outcomes.append((self._weights @ self._values, self.graph.arcs["head"][self.state.cover.held]))
            yield walks * len(nodes) // 2
        if self.load(min(outcomes, key=lambda outcome: outcome[0])[1]):
            self._weigh_for_improving()
            self._anneal(nodes, 3 * walks * len(nodes), 0.7, COLD, goes_back=False)
            yield 3 * walks * len(nodes)

    def _weigh_for_improving(self) -> None:
        growth = np.where(self.landscape.is_numbered, HARD, self.landscape.least_growth)
        self._weights[self.rules] = self.first_weights * growth * self.terms["is_rule"][self.rules]

    def _active(self) -> np.ndarray:
        """The nodes from which a walk may gain: straight lines need no work, and nor do empty parts."""
        guide, held = self.landscape.guide, self.state.cover.held
        is_visited = held[:, 0] < self.graph.loops
        if guide.likes_lines:
            return (self.graph.arcs["leap"][held].sum(axis=1) != 0) & is_visited
        return is_visited

    def _anneal(self, roots: np.ndarray, walks: int, hot: float, cold: float, goes_back: bool = True) -> None:
        guide = self.landscape.guide
        is_guided = guide.is_whole and bool(guide.turns or guide.crossings or guide.cost)
        cuts, lure = BLIND if not is_guided else GUIDED if len(roots) else MENDING
        leeway = 0.0 if guide.is_whole else LEEWAY
        one_way = self.landscape.table.one_way
        schedule = Schedule(roots, walks, hot, cold, cuts, lure, leeway, one_way, goes_back, self.job.halt)
        anneal(self.graph, self.state, self.scratch, schedule)

    def tour(self) -> Tour:
        """The tour that the cover is, once no rule is broken."""
        self.status.dirty = max(1, self.status.dirty[0])
        self._anneal(self.rules[:1], 0, 1.0, 1.0)
        numbering, graph = self.state.numbering, self.landscape.problem.graph
        nodes = numbering.order[: numbering.cycles["size"][numbering.order[0]]]
        shift = self.status.step[0] - 1 if self.model.closed else 0
        return Tour(self.model, graph.cells(np.roll(nodes, shift)))
