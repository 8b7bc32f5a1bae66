"""The strategy `mip`: solve for a cycle cover, cut off its subtours, and solve again.

The cuts go in between runs of SCIP. OR-Tools can add them during one only through MathOpt, which in 9.15
makes SCIP write errors to standard error on every call.
"""

import networkx as nx
from ortools.linear_solver import pywraplp

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Square
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.rules.objectives import cost
from tourmodel.search.exact.cpsat import conflicts
from tourmodel.search.exact.mip.patching import patched
from tourmodel.search.exact.mip.program import Program
from tourmodel.search.exact.mip.rules import encode
from tourmodel.search.job import Job, Outcome

Solver = pywraplp.Solver
SETTINGS = """
misc/catchctrlc = FALSE
randomization/permutevars = TRUE
randomization/permutationseed = {seed}
"""


def search(model: Model, job: Job) -> Outcome:
    if model.goal:
        job.tighten(model.goal.plain_bound(model.setting), model.objective)
    job.say("building the integer program")
    program = encode(model)
    program.solver.SetSolverSpecificParametersAsString(SETTINGS.format(seed=job.seed + 1))
    job.counts.update(
        variables=program.solver.NumVariables(), constraints=program.solver.NumConstraints(), cuts=0
    )
    while (status := _solve(program, job)) != Solver.INFEASIBLE:
        if status not in (Solver.OPTIMAL, Solver.FEASIBLE):
            job.check()
            raise UndecidedError("SCIP stopped without an answer")
        if model.objective and status == Solver.OPTIMAL:
            job.tighten(cost(model.objective, round(program.solver.Objective().Value())), model.objective)
        for tour in _tours_or_cuts(program, job):
            if not model.objective:
                return tour
            job.offer(tour)
        if job.best is not None and job.is_optimal:
            return job.best
    return conflicts.refutation(model, job, "SCIP", conflicts.is_briefly_refuted)


def _solve(program: Program, job: Job) -> int:
    job.say(f"searching with SCIP: {job.counts['cuts']:,} cuts")
    exactly = pywraplp.MPSolverParameters()
    exactly.SetDoubleParam(exactly.RELATIVE_MIP_GAP, 0)
    with job.stopping(program.solver.InterruptSolve):
        status = program.solver.Solve(exactly)
    job.counts["branches"] += program.solver.nodes()
    return status


def _tours_or_cuts(program: Program, job: Job) -> list[Tour]:
    """The tours that SCIP's solutions are, or can be patched into. Every subtour among them is cut off."""
    subtours: dict[tuple[Square, ...], list[Square]] = {}
    tours, is_more = [], True
    while is_more:
        made = program.solution()
        parts = sorted(nx.weakly_connected_components(made), key=len)
        if len(parts) == 1:
            tours.append(program.tour(made))
        else:
            tours += filter(None, [patched(program, made, job.seed)])
            ordered = [sorted(part, key=program.cells.__getitem__) for part in parts]
            for at, part in enumerate(ordered):
                if _is_cycle(made, part):
                    subtours[tuple(part)] = ordered[at - 1]
        is_more = program.solver.NextSolution()
    for region, outside in subtours.items():
        program.cut(region, outside)
    job.counts["cuts"] += len(subtours)
    return tours


def _is_cycle(made: nx.DiGraph, part: list[Square]) -> bool:
    return all(len({*made.succ[node], *made.pred[node]}) == 2 for node in part)
