"""The strategy `cpsat`: the whole board as one AddCircuit."""

import itertools
import math

from ortools.sat.python import cp_model

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.strategies.cpsat.circuit import Circuit
from tourmodel.strategies.cpsat.running import SOLVED, run_solver
from tourmodel.strategies.job import Job, Outcome


def search(model: Model, job: Job, rounds: float = math.inf) -> Outcome:
    """Without its LP CP-SAT finds tours fastest, and with all of it refutes fastest: so take turns.

    Each round gives both ways three times the work of the round before. Stop after `rounds`.
    """
    reserve(2000 * len(model.moves.to), f"CP-SAT on {model.board}")
    job.say("building the CP-SAT model")
    board = model.board
    start, end = (None if cell is None else board.square(cell) for cell in (model.start_cell, model.end_cell))
    circuit = Circuit(model.graph, model.closed, start, end)
    for move in sorted(model.fixed_moves):
        circuit.require(*board.squares(move))
    for turn in itertools.takewhile(lambda turn: turn < 2 * rounds, itertools.count()):
        job.say("searching with CP-SAT")
        effort = max(0.05, (board.size / 1000) ** 2) * 3 ** (turn // 2)
        status, solver = run_solver(
            circuit.model, job, linearization_level=2 * (turn % 2), max_deterministic_time=effort
        )
        if status in SOLVED:
            cells = [board.cell(square) for square in circuit.order(solver.boolean_value)]
            return Tour.from_cycle(model, cells) if model.closed else Tour(model, cells)
        if status == cp_model.INFEASIBLE:
            return Reason("search", "An exhaustive search by CP-SAT found none.")
    raise UndecidedError("CP-SAT found neither a tour nor a refutation")
