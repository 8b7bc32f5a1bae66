"""Run CP-SAT so that it can be stopped and repeats itself."""

import math
import sys
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.errors import InternalError
from tourmodel.strategies.job import Job

SOLVED = (cp_model.OPTIMAL, cp_model.FEASIBLE)


def run_solver(
    model: cp_model.CpModel,
    job: Job,
    callback: Any = None,
    on_bound: Callable[[float], None] | None = None,
    **parameters: Any,
) -> tuple[Any, cp_model.CpSolver]:
    """Return the status and the solver. One worker, with limits in deterministic time, repeats exactly."""
    job.check()
    solver = cp_model.CpSolver()
    solver.best_bound_callback = on_bound
    defaults = {
        "num_workers": 1,
        "random_seed": job.seed,
        "permute_variable_randomly": True,  # without it every seed gives the same tour
        "catch_sigint_signal": False,  # CP-SAT would take Ctrl+C and never give it back
        "max_time_in_seconds": math.inf,
    }
    for name, value in (defaults | parameters).items():
        set_parameter(solver, name, value)
    if "num_full_subsolvers" not in parameters:
        _run_every_subsolver(solver.parameters)
    solver.parameters.log_to_stdout = False  # that is for results
    if solver.parameters.log_search_progress:
        solver.log_callback = lambda line: print(line, file=sys.stderr)
    solver.parameters.max_time_in_seconds = min(solver.parameters.max_time_in_seconds, job.remaining)
    with job.stopping(solver.stop_search):
        status = solver.solve(model, callback)
    if status == cp_model.MODEL_INVALID:
        raise InternalError(f"CP-SAT rejected the model: {solver.solution_info()}")
    return status, solver


def _run_every_subsolver(parameters: Any) -> None:
    """CP-SAT drops those that are named if it is short of workers. Instead, they take turns."""
    if named := len(parameters.subsolvers):
        parameters.num_full_subsolvers = named + len(parameters.extra_subsolvers)
        parameters.interleave_search |= 0 < parameters.num_workers < parameters.num_full_subsolvers


def set_parameter(solver: cp_model.CpSolver, name: str, value: Any) -> None:
    if isinstance(value, list):
        getattr(solver.parameters, name).extend(value)
    else:
        setattr(solver.parameters, name, value)
