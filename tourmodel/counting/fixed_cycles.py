"""Count one by one, with CP-SAT, the cycles that a symmetry leaves as they are."""

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.errors import UndecidedError
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job


def enumerate_fixed(
    sweep: Sweep, to: np.ndarray, job: Job, also: np.ndarray | None = None
) -> tuple[int, int]:
    """Those that keep their direction, and those that are reversed. `also` must keep their moves too."""
    job.say("listing the symmetric tours")
    kept = _circuits(sweep, to.tolist(), 1, also, job)
    reversed_ = _circuits(sweep, to.tolist(), -1, also, job)
    return kept // 2, reversed_ // 2


def _circuits(sweep: Sweep, to: list[int], direction: int, also: np.ndarray | None, job: Job) -> int:
    """The circuits of three nodes or more in which the image of each arc is used in this `direction`."""
    model = cp_model.CpModel()
    arcs = {arc: model.new_bool_var("") for a, b in sweep.pairs.tolist() for arc in ((a, b), (b, a))}
    for (a, b), used in arcs.items():
        model.add(used == arcs[(to[a], to[b]) if direction > 0 else (to[b], to[a])])
    for (a, b), is_required in zip(sweep.pairs.tolist(), sweep.required.tolist(), strict=True):
        model.add_linear_constraint(arcs[a, b] + arcs[b, a], int(is_required), 1)
        if also is not None:
            model.add(arcs[a, b] + arcs[b, a] == arcs[also[a], also[b]] + arcs[also[b], also[a]])
    model.add_bool_or(arcs.values())
    skips = [(node, node, bool(may) and model.new_bool_var("")) for node, may in enumerate(sweep.optional)]
    model.add_circuit([*skips, *((a, b, used) for (a, b), used in arcs.items())])
    counter = _Counter()
    status, _ = run_solver(model, job, counter, enumerate_all_solutions=True, linearization_level=0)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        job.check()
        raise UndecidedError("the time limit passed before every symmetric tour was listed")
    return counter.solutions


class _Counter(cp_model.CpSolverSolutionCallback):
    solutions = 0

    def on_solution_callback(self) -> None:
        self.solutions += 1
