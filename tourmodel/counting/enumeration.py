"""Every solution of the CP-SAT circuit."""

from collections.abc import Callable

from ortools.sat.python import cp_model

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.search.exact.cpsat.encoding import TourCircuit, one_direction
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.job import Job

EARLY = 1.0  # seconds by which CP-SAT may stop short of its time limit


def enumerate_circuits(model: Model, job: Job, take: Callable[[Tour], bool]) -> bool:
    """Hand tours to `take` until it returns false. Return whether they were all that there are.

    Each set of moves comes once, or once for each direction and numbering that some rule tells apart.
    """
    circuit = encode(model)
    circuit.model.add(one_direction(circuit))
    taker = _Taker(circuit, take)
    # One worker is the default of `run_solver`, and matters here: several would lose or repeat solutions.
    status, _ = run_solver(circuit.model, job, taker, enumerate_all_solutions=True, linearization_level=0)
    if taker.error:
        raise taker.error
    if taker.wants_more and status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        if job.remaining < EARLY:
            job.halt[0] = 1
        job.check()
        raise UndecidedError("CP-SAT stopped before it had listed every tour")
    return taker.wants_more


class _Taker(cp_model.CpSolverSolutionCallback):
    def __init__(self, circuit: TourCircuit, take: Callable[[Tour], bool]) -> None:
        super().__init__()
        self.circuit, self.take, self.wants_more = circuit, take, True
        self.error: Exception | None = None

    def on_solution_callback(self) -> None:
        try:
            self.wants_more = self.wants_more and self.take(self.circuit.tour(self.boolean_value))
        except Exception as error:  # it must not unwind through the solver's C++
            self.wants_more, self.error = False, error
        if not self.wants_more:
            self.stop_search()
