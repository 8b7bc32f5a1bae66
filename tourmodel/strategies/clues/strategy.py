"""Meet clues by SAT, with a Boolean for each square at each step."""

import math

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.steps import can_narrow, possible_steps
from tourmodel.strategies.clues.formula import StepFormula
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.sat.solver import Solver

FEWEST_SQUARES = 3  # below which a tour may use a move both ways, or none


def search(model: Model, job: Job) -> Outcome | None:
    """A tour, or None to leave the model to CP-SAT."""
    if model.board.size < FEWEST_SQUARES or not can_narrow(model):
        return None
    job.strategy = "clues"
    return tour_within(model, possible_steps(model), job)


def tour_within(model: Model, possible: np.ndarray, job: Job, conflicts: float = math.inf) -> Tour | None:
    """A tour within a table from `possible_steps`, or None if there is none.

    Raises UndecidedError if so many `conflicts` do not settle it.
    """
    if not possible.any():
        return None
    job.say("searching the steps with CaDiCaL")
    with Solver(job) as solver:
        formula = StepFormula(model, possible, solver)
        if (is_solved := solver.solve(conflicts=conflicts)) is None:
            raise UndecidedError("CaDiCaL found neither a tour nor a refutation")
        return Tour(model, model.board.cells[formula.nodes()]) if is_solved else None
