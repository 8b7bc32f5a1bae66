"""A bound on turns for boards too large to optimise whole, from the squares near the edges and the holes.

Each of those squares needs two moves. That alone, as a linear programme, forces most of a good tour's turns.
"""

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.model.model import Model
from tourmodel.rules.objectives import FewestTurns, must_bend
from tourmodel.search.exact.cpsat.circuit import Literal, total
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.job import Job

DEPTH = 2  # moves from a square that must bend
TILE = 2500  # cells in each of the boxes that are bounded apart
MOST_ARCS = 30_000  # in one tile
SECONDS_IN_ALL = 8.0  # seconds after which no further tile is begun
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


def bound_turns(model: Model, job: Job) -> None:
    """Tighten the job's bound, tile by tile."""
    forced = must_bend(model.geometry)
    bound, deadline = FewestTurns().plain_bound(model.setting), job.elapsed + SECONDS_IN_ALL
    if np.count_nonzero(forced) < 2:  # the plain bound was raised to zero, so nothing may be added to it
        return
    for tile in _tiles(model, forced):
        if job.elapsed > deadline:
            return
        if model.moves.degrees()[tile].sum() <= MOST_ARCS:
            bound += max(0, _fewest_bends(model, tile, job) - int(forced[tile].sum()))
            job.tighten(bound, model.objective)


def _tiles(model: Model, forced: np.ndarray) -> list[np.ndarray]:
    board, near = model.board, forced.copy()
    for _ in range(DEPTH):
        near[model.moves.to[np.repeat(near, model.moves.degrees())]] = True
    nodes = np.flatnonzero(near)
    corners = board.points(board.cells[nodes]) // round(TILE ** (1 / len(board.shape)))
    tile = np.ravel_multi_index(tuple(corners.T), board.shape)
    order = tile.argsort(kind="stable")
    return np.split(nodes[order], np.flatnonzero(np.diff(tile[order])) + 1)


def _fewest_bends(model: Model, tile: np.ndarray, job: Job) -> int:
    """No tour turns or ends on fewer of these nodes."""
    relaxed, board, points = cp_model.CpModel(), model.board, model.geometry.points
    moves: dict[frozenset[int], Literal] = {}
    straights, ends = [], []
    for node in tile.tolist():
        others = model.moves.neighbours(node)
        leaps = points(board.cells[others]) - points(board.cells[[node]])
        made = {}
        for leap, other in zip(map(tuple, leaps.tolist()), others.tolist(), strict=True):
            if (move := frozenset((node, other))) not in moves:
                moves[move] = relaxed.new_bool_var("")
            made[leap] = moves[move]
        ends.append(0 if model.closed else relaxed.new_bool_var(""))
        relaxed.add(total([*made.values(), ends[-1]]) == 2)
        for leap, back in ((leap, tuple(-by for by in leap)) for leap in made):
            if leap > back and back in made:
                straights.append(relaxed.new_bool_var(""))
                relaxed.add_bool_and(made[leap], made[back]).only_enforce_if(straights[-1])
    relaxed.add(total(ends) <= 2)
    relaxed.minimize(len(tile) - total(straights))
    bounds = [0.0]
    run_solver(relaxed, job, on_bound=bounds.append, **ROOT_LP)
    return round(max(bounds))
