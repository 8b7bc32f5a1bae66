"""State a problem's rules as penalties and its objective as a number, all as terms in flat arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import singledispatchmethod
from itertools import pairwise

import numpy as np

from tourmodel.errors import UnsupportedError
from tourmodel.model.terms import Op, Term, in_order
from tourmodel.problem.problem import Problem
from tourmodel.rules.clues import Clues
from tourmodel.rules.constraints import Constraints
from tourmodel.rules.one_way import OneWay
from tourmodel.rules.order import Order
from tourmodel.rules.rule import Rule
from tourmodel.rules.sums import Sums, Total, lines_of
from tourmodel.rules.symmetry import Symmetry
from tourmodel.rules.uncrossed import Uncrossed
from tourmodel.rules.visit import Visit
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.heuristic.local import evaluation as ev
from tourmodel.search.heuristic.local.cover import NONE
from tourmodel.search.heuristic.local.evaluation import CLASHES, MEASURE, MISS, Program

FAR = 1 << 62  # the open end of a range
KNEE, STEP_KNEE = (
    1 << 20,
    1,
)  # of a miss in a count, and of one in steps, which an exchange moves by any amount
DEEPEST = 40  # levels of `all` and `any` that pass their penalties up
MEASURES = {Op.LENGTH: ev.LENGTH, Op.COST: ev.COST, Op.CROSSINGS: ev.CROSSINGS}
NAMED = {
    "longest": ev.LENGTH,
    "cheapest": ev.COST,
    "fewest-turns": ev.TURN_COUNT,
    "fewest-crossings": ev.CROSSINGS,
}
AT_NODES = (Op.VISITED, Op.USES, Op.STRAIGHT, Op.TURNS, Op.ANGLE)


@dataclass(frozen=True)
class Guide:
    """The part of the energy that a walk can follow move by move, and what else the terms ask for."""

    turns: float
    crossings: float
    length: float
    cost: float
    is_whole: bool  # whether that is all of the objective
    has_prices: bool
    has_crossings: bool
    has_angles: bool

    @property
    def likes_lines(self) -> bool:
        """Whether straight lines are as good as a tour can be."""
        is_about_bends = min(self.turns, self.crossings) >= 0 and self.turns + self.crossings > 0
        return self.is_whole and is_about_bends and not self.cost


class Compiler:
    """Terms are numbered as they are added, each after its args."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, problem.model
        self.rows: list[tuple[int, int, int, int]] = [(MEASURE, 0, 0, 0)] * (ev.WRONG_WAY + 1)
        self.args: list[Sequence[int]] = [()] * len(self.rows)
        self.factors: list[Sequence[int]] = [()] * len(self.rows)
        self.is_numbered = [False] * len(self.rows)  # whether a term depends on steps
        self.is_on_length = [at == ev.LENGTH for at in range(len(self.rows))]
        self.penalties: set[int] = set()
        self._leaves: dict[tuple[int, ...], int] = {}
        self._values: dict[Term, int] = {}
        self._node = dict(zip(self.model.board.cells.tolist(), range(self.model.board.size), strict=True))
        self.rules: dict[int, Rule | None] = {self._miss(ev.STRAYS, 0, 0, 1 << 30): None}
        for rule in self.model.further_rules:
            self.rules |= dict(self._penalties(rule))
        self.objective = self._objective()

    def _add(self, op: int, args: Sequence[int], low: int = 0, high: int = 0, knee: int = 0) -> int:
        if len(self.rows) % 4096 == 0:
            checkpoint()
        self.rows.append((op, low, high, knee))
        self.args.append(args)
        self.factors.append([0] * len(args))
        self.is_numbered.append(op == Op.STEP or any(self.is_numbered[arg] for arg in args))
        self.is_on_length.append(any(self.is_on_length[arg] for arg in args))
        return len(self.rows) - 1

    def _sum(self, args: Sequence[int], factors: Sequence[int] | None = None, constant: int = 0) -> int:
        at = self._add(Op.SUM, args, constant)
        self.factors[at] = [1] * len(args) if factors is None else factors
        return at

    def _leaf(self, op: int, *cells: int) -> int:
        if (key := (op, *cells)) not in self._leaves:
            self._leaves[key] = self._add(op, (), self._node[cells[0]], self._node[cells[-1]])
        return self._leaves[key]

    def _steps(self, cells: Iterable[int]) -> list[int]:
        return [self._leaf(Op.STEP, cell) for cell in cells]

    def _miss(self, at: int, low: int, high: int, knee: int | None = None) -> int:
        knee = knee or (STEP_KNEE if self.is_numbered[at] else KNEE)
        self.penalties.add(miss := self._add(MISS, (at,), low, high, knee))
        return miss

    def _combined(self, penalties: list[int], needs_all: bool) -> int:
        if len(penalties) == 1:
            return penalties[0]
        self.penalties.add(at := self._sum(penalties) if needs_all else self._add(Op.MIN, penalties))
        return at

    @singledispatchmethod
    def _penalties(self, rule: Rule) -> Iterator[tuple[int, Rule]]:
        """Each penalty, with the part of the rule that it stands for."""
        raise UnsupportedError(f"the local search cannot honour {rule.key}")

    @_penalties.register
    def _nothing(self, rule: Visit | Symmetry) -> Iterator[tuple[int, Rule]]:
        """No exchange breaks these."""
        yield from ()

    @_penalties.register
    def _one_way(self, rule: OneWay) -> Iterator[tuple[int, Rule]]:
        yield self._miss(ev.WRONG_WAY, 0, 0, 1 << 30), rule

    @_penalties.register
    def _uncrossed(self, rule: Uncrossed) -> Iterator[tuple[int, Rule]]:
        yield self._miss(ev.CROSSINGS, 0, 0, 1 << 30), rule

    @_penalties.register
    def _order(self, rule: Order) -> Iterator[tuple[int, Rule]]:
        for pair in pairwise(rule.items):
            yield self._miss(self._sum(self._steps(pair), (-1, 1)), 1, FAR), Order(pair)

    @_penalties.register
    def _clues(self, rule: Clues) -> Iterator[tuple[int, Rule]]:
        """A clue of one step is measured from the one before, so that one wrong stretch breaks only one."""
        exact = sorted((steps[0], cell) for cell, steps in rule.items if len(steps) == 1)
        for step, cell in exact[:1]:
            yield self._miss(self._leaf(Op.STEP, cell), step, step), Clues(((cell, (step,)),))
        for (step, cell), (later, other) in pairwise(exact):
            gap = self._sum(self._steps((cell, other)), (-1, 1))
            part = Clues(((cell, (step,)), (other, (later,))))
            yield self._miss(gap, later - step, later - step), part
            yield self._miss(gap, 1, FAR), part
        for cell, steps in rule.items:
            if len(steps) > 1:
                runs = np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1)
                misses = [self._miss(self._leaf(Op.STEP, cell), int(run[0]), int(run[-1])) for run in runs]
                yield self._combined(misses, needs_all=False), Clues(((cell, steps),))

    @_penalties.register
    def _sums(self, rule: Sums) -> Iterator[tuple[int, Rule]]:
        twice_all = self._add(Op.PRODUCT, (ev.LENGTH, self._sum([ev.LENGTH], constant=1)))
        for item in rule.items:
            if isinstance(item, Total):
                yield self._miss(self._sum(self._steps(item.cells)), item.total, item.total), Sums((item,))
                continue
            for cells, shares in lines_of(item, self.model.board):
                line = self._sum(self._steps(cells.tolist()))
                yield self._miss(self._sum((line, twice_all), (2 * shares, -1)), 0, 0), Sums((item,))

    @_penalties.register
    def _constraints(self, rule: Constraints) -> Iterator[tuple[int, Rule]]:
        self._evaluate(self.model.terms.constraints)
        for text, term in zip(rule.items, self.model.terms.constraints, strict=True):
            part = rule.only([text]) or rule
            for conjunct in term.args if term.op == Op.ALL else (term,):
                yield self._penalty(conjunct, True, DEEPEST), part

    def _penalty(self, term: Term, wanted: bool, depth: int) -> int:
        """How far a truth value is from being `wanted`: summed over `all`, and the least over `any`."""
        if term.op == Op.NOT and depth:
            return self._penalty(term.args[0], not wanted, depth - 1)
        if term.op in (Op.ALL, Op.ANY) and depth and len(self.rows) < 8 * len(self._values) + 10_000:
            parts = [self._penalty(arg, wanted, depth - 1) for arg in term.args]
            return self._combined(parts, needs_all=wanted == (term.op == Op.ALL))
        if term.op == Op.AT_MOST:
            limit = term.data[0]
            return self._within(term.args[0], *((-FAR, limit) if wanted else (limit + 1, FAR)))
        if term.op == Op.EQUAL and wanted:
            return self._miss(self._values[term.args[0]], term.data[0], term.data[0])
        if term.op == Op.DIFFERENT and wanted:
            return self._miss(self.args[self._values[term]][0], 0, 0)
        return self._miss(self._values[term], int(wanted), int(wanted))

    def _within(self, term: Term, low: int, high: int) -> int:
        """A bound on a `max` holds of each arg. Their misses show a way forward where its own does not."""
        whole = self._values[term]
        is_sum = term.op == Op.SUM
        misses = [self._miss(whole, low, high)]
        for arg, factor in zip(term.args, term.data[1:], strict=True) if is_sum else [(term, 1)]:
            if arg.op == (Op.MAX if (factor > 0) == (low == -FAR) else Op.MIN):
                rest = self._sum((whole, self._values[arg]), (1, -factor))
                for each in arg.args:
                    misses.append(self._miss(self._sum((rest, self._values[each]), (1, factor)), low, high))
        return self._combined(misses, needs_all=True)

    def _evaluate(self, roots: Iterable[Term]) -> None:
        for term in in_order(roots):
            if term not in self._values:
                self._values[term] = self._value(term, [self._values[arg] for arg in term.args])

    def _value(self, term: Term, args: list[int]) -> int:
        match term.op:
            case Op.SUM:
                return self._sum(args, term.data[1:], term.data[0])
            case Op.NOT:
                return self._sum(args, (-1,), 1)
            case Op.ALL:
                return self._add(Op.EQUAL, (self._sum(args),), len(args))
            case Op.ANY:
                return self._add(Op.AT_MOST, (self._sum(args, [-1] * len(args)),), -1)
            case Op.DIFFERENT:
                return self._add(Op.EQUAL, (self._add(CLASHES, args),), 0)
        if term.op in MEASURES:
            return MEASURES[term.op]
        return self._add(term.op, args, *term.data) if args else self._leaf(term.op, *term.data)

    def _objective(self) -> int:
        goal = self.model.goal
        if goal is None:
            return self._sum(())
        if goal.name in NAMED:
            return self._sum([NAMED[goal.name]], [goal.sense])
        term = self.model.terms.objectives[0]
        assert term is not None
        self._evaluate([term])
        if term.op != Op.SUM:
            return self._sum([self._values[term]], [goal.sense])
        factors = [goal.sense * factor for factor in term.data[1:]]
        return self._sum(self.args[self._values[term]], factors, goal.sense * term.data[0])

    def guide(self) -> tuple[Guide, float]:
        """The guide, and the change in the objective that counts as one unit of energy."""
        linear = dict(zip(self.args[self.objective], self.factors[self.objective], strict=True))
        turns = [linear.pop(at) for at in list(linear) if self.rows[at][0] == Op.TURNS]
        measures: list[float] = [
            linear.pop(at, 0) for at in (ev.TURN_COUNT, ev.CROSSINGS, ev.LENGTH, ev.COST)
        ]
        scales = [*turns, *linear.values(), *measures[:3]]
        if measures[3]:
            scales.append(measures[3] * self._price_gap())
        unit = float(np.median([abs(scale) for scale in scales if scale] or [1]))
        measures[0] += float(np.median(turns)) if 2 * len(turns) > self.model.board.size else 0
        is_whole = not linear and (not turns or (len(set(turns)) == 1 and measures[0] != 0))
        used = {arg for args in self.args for arg in args}
        has_angles = any(row[0] == Op.ANGLE for row in self.rows)
        turn, crossing, length, cost = (measure / unit for measure in measures)
        needs = ev.COST in used, ev.CROSSINGS in used, has_angles
        return Guide(turn, crossing, length, cost, is_whole, *needs), unit

    def _price_gap(self) -> float:
        """About what changing a move costs in a good tour: half the gap between a node's cheapest few."""
        moves, prices = self.problem.graph.moves, self.problem.prices
        nodes = np.flatnonzero(moves.degrees()[: self.problem.graph.squares] > 1)
        gaps = []
        for node in nodes[:: 1 + len(nodes) // 300]:
            is_move = moves.neighbours(node) < self.problem.graph.squares
            gaps += np.diff(np.sort(prices[moves.first[node] : moves.first[node + 1]][is_move])[:4]).tolist()
        return max(1.0, float(np.mean(gaps or [0]))) / 2

    def program(self, find_arcs: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Program:
        """Every term is queued, so that the first trial works them all out."""
        terms = np.zeros(len(self.rows), ev.TERM).view(np.recarray)
        terms.op, terms.low, terms.high, terms.knee = np.array(self.rows, np.int64).T
        terms.arity = list(map(len, self.args))
        terms.first_arg = np.cumsum(terms.arity) - terms.arity
        args = np.array([arg for args in self.args for arg in args], np.int32)
        by_arg, uses = np.argsort(args, kind="stable"), np.zeros(len(args), ev.USE).view(np.recarray)
        uses.term = np.repeat(np.arange(len(terms)), terms.arity)[by_arg]
        uses.factor = np.array([factor for factors in self.factors for factor in factors], np.int64)[by_arg]
        terms.users = np.bincount(args, minlength=len(terms))
        terms.first_user = np.cumsum(terms.users) - terms.users
        terms.is_rule[list(self.rules)] = terms.is_penalty[list(self.penalties)] = True
        of_moves = np.isin(terms.op, (Op.USES, Op.GOES))
        terms.high[of_moves] = find_arcs(terms.low[of_moves], terms.high[of_moves])
        leaves = np.flatnonzero(np.isin(terms.op, AT_NODES))
        leaves = leaves[np.argsort(terms.low[leaves], kind="stable")]
        ledger = np.zeros(1, ev.LEDGER).view(np.recarray)
        queues = self._queue_all(terms)
        ledger.queued = np.count_nonzero(terms.is_queued)
        return Program(
            terms,
            args,
            uses,
            np.searchsorted(terms.low[leaves], np.arange(self.problem.graph.size + 1)),
            leaves,
            np.flatnonzero(np.isin(terms.op, (Op.STEP, Op.GOES))),
            np.array(list(self.rules)),
            self.objective,
            queues,
            np.zeros(len(terms), np.int32),
            ledger,
        )

    def _queue_all(self, terms: np.recarray) -> np.ndarray:
        levels: list[int] = []
        for args in self.args:
            levels.append(1 + max((levels[arg] for arg in args), default=-1))
        terms.level, terms.is_queued = levels, (terms.arity > 0) | (terms.op == Op.SUM)
        terms.pending = np.where(terms.op == Op.SUM, terms.low, 0)
        queues, following = [NONE] * (1 + max(levels)), [NONE] * len(terms)
        for at in np.flatnonzero(terms.is_queued).tolist():
            following[at], queues[levels[at]] = queues[levels[at]], at
        terms.next = following
        return np.array(queues, np.int32)
