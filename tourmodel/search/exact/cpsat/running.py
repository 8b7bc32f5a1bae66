"""Run CP-SAT so that it can be stopped and repeats itself."""

import math
import re
import sys
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.errors import InternalError
from tourmodel.search.job import Job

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
    _route_log(solver)
    for name in ("variables", "constraints"):
        job.counts[name] = max(job.counts[name], len(getattr(model.proto, name)))
    solver.parameters.max_time_in_seconds = min(solver.parameters.max_time_in_seconds, job.remaining)
    with job.stopping(solver.stop_search):
        status = solver.solve(model, callback)
    if status == cp_model.MODEL_INVALID:
        raise InternalError(f"CP-SAT rejected the model: {solver.solution_info()}")
    cuts = _cuts(solver.response_proto.solve_log)
    job.counts.update(conflicts=solver.num_conflicts, branches=solver.num_branches, cuts=cuts)
    return status, solver


def _route_log(solver: cp_model.CpSolver) -> None:
    """A log that was asked for goes to standard error. With an LP there is one anyway, for `_cuts`."""
    settings = solver.parameters
    settings.log_to_stdout = False
    if settings.log_search_progress:
        solver.log_callback = lambda line: print(line, file=sys.stderr)
    if settings.linearization_level or settings.subsolvers or settings.num_workers != 1:
        settings.log_search_progress = settings.log_to_response = True


def _cuts(log: str) -> int:
    """CP-SAT reports them only in a table of its log: a line for each subsolver, which ends CUTS/CALLS."""
    table = log.partition("Cuts/Call\n")[2].partition("\n\n")[0]
    return sum(int(cuts.replace("'", "")) for cuts in re.findall(r"(?m) ([\d']+)/[\d']+$", table))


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
