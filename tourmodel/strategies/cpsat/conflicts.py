"""Name a few clues that no tour can keep together."""

from collections.abc import Callable
from contextlib import suppress

from ortools.sat.python import cp_model

from tourmodel.errors import OutOfTimeError
from tourmodel.model.model import Model
from tourmodel.model.steps import clues_clash
from tourmodel.strategies.cpsat.encoding import encode
from tourmodel.strategies.cpsat.running import run_solver
from tourmodel.strategies.job import Job
from tourmodel.words import listed

EFFORT = 0.3  # deterministic seconds for one subset of the clues
SECONDS_IN_ALL = 10.0  # seconds in all, as the answer itself is known by now
MOST_NAMED = 12


def conflict(model: Model, job: Job, clash: bool) -> list[int]:
    """Cells whose clues leave no tour, given that all the clues leave none. Empty if clues are not the cause.

    If they `clash`, distances and colours alone judge each subset. Otherwise it is encoded afresh.
    As assumptions, clues could not narrow the steps, which refutes most.
    """

    def is_refuted(fewer: Model) -> bool:
        if clues_clash(fewer):
            return True
        level = 0 if fewer.clue_steps else 2
        status, _ = run_solver(
            encode(fewer).model, job, linearization_level=level, max_deterministic_time=EFFORT
        )
        return status == cp_model.INFEASIBLE

    cells = list(model.clue_steps)
    with suppress(OutOfTimeError):
        job.say("looking for the clues that conflict")
        _drop_needless(model, cells, clues_clash if clash else is_refuted, job)
    return cells


def _drop_needless(model: Model, cells: list[int], is_refuted: Callable[[Model], bool], job: Job) -> None:
    """Try without all the cells, then without each half, each quarter and so on."""
    deadline, chunk = job.elapsed + SECONDS_IN_ALL, len(cells)
    while chunk and cells:
        for at in reversed(range(0, len(cells), chunk)):
            if job.elapsed > deadline:
                return
            rest = cells[:at] + cells[at + chunk :]
            if is_refuted(model.replace(clues={model.board.square(c): model.clue_steps[c] for c in rest})):
                cells[:] = rest
        chunk = (chunk + 1) // 2 if chunk > 1 else 0


def in_words(model: Model, cells: list[int]) -> str:
    """Such as "the clues a1 = 1 and b3 = 4 or 6 together"."""
    clues = [f"{model.board.name(c)} = {' or '.join(map(str, model.clue_steps[c]))}" for c in cells]
    named = listed(clues[:MOST_NAMED], len(clues))
    return f"the clue {named}" if len(cells) == 1 else f"the clues {named} together"
