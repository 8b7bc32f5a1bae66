"""Bounds on turns and crossings, as sums over windows of squares near the edges and the holes.

Each square of a window needs two moves, and that alone forces turns and crossings. CP-SAT bounds each
window by itself, and windows that are alike only once. No turn or crossing is counted in two windows.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.rules.objectives import must_bend
from tourmodel.rules.uncrossed import cross
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.job import Job

Point = tuple[int, ...]
Move = tuple[Point, Point]  # the lower point first
Made = Mapping[Move, cp_model.IntVar]

FIRST_EFFORT = 0.2  # of the first turn, in CP-SAT's deterministic seconds
EFFORT_A_MOVE = 2e-5  # of building a window's model, likewise
total = cp_model.LinearExpr.sum


class Window(NamedTuple):
    """Its points count from its first square, so that windows which are alike are equal."""

    moves: tuple[tuple[Point, tuple[Move, ...]], ...]  # each square, with its moves
    shared: frozenset[Move]  # those that lead to another window


class Stage(NamedTuple):
    depth: int  # moves from a square that must bend
    cells: int  # in a window's box
    most_squares: float = math.inf  # on a board for which it is worth the time


class Plan(NamedTuple):
    measure: Callable[[cp_model.CpModel, Window, Made], Any]
    stages: tuple[Stage, ...]
    most_arcs: int  # in one window
    parameters: Mapping[str, Any]


def _bends(relaxed: cp_model.CpModel, window: Window, made: Made) -> Any:
    """The squares where the tour turns or ends."""
    straights = []
    for square, moves in window.moves:
        for behind, here in moves:
            onward = here, tuple(2 * at - back for at, back in zip(here, behind, strict=True))
            if here == square and onward in made:
                straights.append(relaxed.new_bool_var(""))
                relaxed.add_bool_and(made[behind, here], made[onward]).only_enforce_if(straights[-1])
    return len(window.moves) - total(straights)


def _crossings(relaxed: cp_model.CpModel, window: Window, made: Made) -> Any:
    """Two moves that are both shared may be another window's pair too, so they are left out."""
    crossings = []
    for one, other in itertools.combinations(made, 2):
        if not {one, other} <= window.shared and cross(*map(list, one + other)):
            crossings.append(relaxed.new_bool_var(""))
            relaxed.add_bool_or(~made[one], ~made[other], crossings[-1])
    return total(crossings)


ROOT_LP = {
    "linearization_level": 2,
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 10**6,
    "stop_after_root_propagation": True,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "cut_level": 0,
    "max_deterministic_time": 2,
}
BRANCH_AND_CUT = {"linearization_level": 2, "max_deterministic_time": 0.5}
PLANS = {
    "fewest-turns": Plan(_bends, (Stage(2, 2500), Stage(25, 2500, most_squares=2500)), 30_000, ROOT_LP),
    "fewest-crossings": Plan(
        _crossings, (Stage(0, 64), Stage(0, 900), Stage(1, 100, 400)), 800, BRANCH_AND_CUT
    ),
}


def turns(problem: Problem, job: Job) -> Iterator[None]:
    """Tighten the job's bound in turns of doubling length. It returns at once for any other objective."""
    model = problem.model
    if not model.covers_all or (plan := PLANS.get(str(model.objective))) is None:
        return
    efforts = itertools.accumulate(_tightening(model, plan, job))
    for turn in itertools.count():
        job.say("bounding the objective near the edges")
        if not any(effort >= FIRST_EFFORT * 2**turn for effort in efforts):
            return
        yield None


def _tightening(model: Model, plan: Plan, job: Job) -> Iterator[float]:
    """Yield the effort that each window takes."""
    forced, degrees = must_bend(model.geometry), model.moves.degrees()
    known: dict[tuple[Window, int], int] = {}
    counts_bends, ends = plan.measure is _bends, 0 if model.closed else 2
    for depth, cells, most_squares in plan.stages:
        if model.board.size > most_squares:
            return
        near = _near(model, forced, depth)
        bound, reliefs = (int(forced.sum()) - ends if counts_bends else 0), [0, 0]
        for nodes in _tiles(model, near, cells):
            if (arcs := int(degrees[nodes].sum())) > plan.most_arcs:
                continue
            window = _window(model, nodes, near)
            for case in {(window, 0), (window, ends)}:
                if case not in known:
                    known[case], effort = _least(*case, plan, job)
                    yield effort
            counted = int(forced[nodes].sum()) if counts_bends else 0
            with_ends = max(counted, known[window, ends])
            without = max(with_ends, known[window, 0])
            bound += without - counted
            reliefs = sorted([*reliefs, without - with_ends])[-2:]  # only two windows can hold an end
            job.tighten(max(0, bound - sum(reliefs)), model.objective)
            yield EFFORT_A_MOVE * arcs


def _near(model: Model, seeds: np.ndarray, depth: int) -> np.ndarray:
    near, front = seeds.copy(), np.flatnonzero(seeds)
    for _ in range(depth):
        reached = model.moves.leaving(front)[1]
        front = np.unique(reached[~near[reached]])
        near[front] = True
    return near


def _tiles(model: Model, near: np.ndarray, cells: int) -> list[np.ndarray]:
    board, nodes = model.board, np.flatnonzero(near)
    corners = board.points(board.cells[nodes]) // round(cells ** (1 / len(board.shape)))
    tile = np.ravel_multi_index(tuple(corners.T), board.shape)
    order = tile.argsort(kind="stable")
    return np.split(nodes[order], np.flatnonzero(np.diff(tile[order])) + 1)


def _window(model: Model, nodes: np.ndarray, near: np.ndarray) -> Window:
    tails, heads = model.moves.leaving(nodes)
    points = model.geometry.points(model.board.cells[np.stack([tails, heads], axis=1)])
    is_shared = near[heads] & ~np.isin(heads, nodes)
    moves, shared = defaultdict(list), set()
    for (here, there), leaves in zip((points - points[:1, :1]).tolist(), is_shared.tolist(), strict=True):
        move = tuple(min(here, there)), tuple(max(here, there))
        moves[tuple(here)].append(move)
        if leaves:
            shared.add(move)
    return Window(tuple((square, tuple(own)) for square, own in moves.items()), frozenset(shared))


def _least(window: Window, most_ends: int, plan: Plan, job: Job) -> tuple[int, float]:
    """A bound on the window's measure if it holds at most so many of the tour's ends, and the effort."""
    relaxed = cp_model.CpModel()
    moves = dict.fromkeys(move for _, own in window.moves for move in own)
    made = {move: relaxed.new_bool_var("") for move in moves}
    ends = [relaxed.new_bool_var("") if most_ends else 0 for _ in window.moves]
    for (_, own), end in zip(window.moves, ends, strict=True):
        relaxed.add(total([made[move] for move in own]) + end == 2)
    relaxed.add(total(ends) <= most_ends)
    relaxed.minimize(plan.measure(relaxed, window, made))
    bounds = [0.0]
    status, solver = run_solver(relaxed, job, on_bound=bounds.append, **plan.parameters)
    if status == cp_model.OPTIMAL:
        bounds.append(solver.objective_value)
    return round(max(filter(math.isfinite, bounds))), solver.deterministic_time
