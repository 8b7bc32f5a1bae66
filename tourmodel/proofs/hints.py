"""What to try after a "no"."""

import dataclasses
import shlex

import numpy as np

from tourmodel.answer.check_proof import proof_faults
from tourmodel.answer.proof import Reason
from tourmodel.model.model import Model

TRY_OPEN = "An open tour may exist: try --open."
COUNTED = 1_000_000  # squares up to which a hint is worth building the move graph for


def with_hint(model: Model, reason: Reason) -> Reason:
    only_given_moves = reason.kind == "crowding" and reason.proof and reason.proof.weights[0].weight < 0
    if not model.covers_all or only_given_moves or (model.demands and reason.proof is None):
        return reason
    hints = [reason.hint] if reason.hint else []
    if model.closed and _open_is_plausible(model, reason):
        hints.append(TRY_OPEN)
    elif not model.closed and model.given_ends and _is_plausible(model.replace(start=None, end=None), reason):
        hints.append("Other ends may work: `tourmodel starts` maps the squares that a tour can start from.")
    hints.append(f"To visit as many squares as possible, {_with_longest(model)}.")
    return dataclasses.replace(reason, hint=" ".join(hints))


def _with_longest(model: Model) -> str:
    """`longest` must come first, or the other objectives would be best served by a tiny tour."""
    if not model.goals:
        return "add --objective longest"
    flags = (f"--objective {shlex.quote(goal.name)}" for goal in model.goals)
    return f"replace the objective with --objective longest {' '.join(flags)}"


def _open_is_plausible(model: Model, reason: Reason) -> bool:
    if reason.kind == "colours" and reason.proof:
        more, fewer = (group.cells for group in reason.proof.weights)
        return len(more) - len(fewer) == 1 and not any(cell in fewer for cell in model.given_ends)
    is_small = model.board.size <= COUNTED
    if reason.kind == "split" or (is_small and np.count_nonzero(model.moves.degrees() == 1) > 2):
        return False
    return _is_plausible(model.replace(closed=False), reason)


def _is_plausible(open_model: Model, reason: Reason) -> bool:
    """False if the same weights rule out this open tour too, once its ends are made worthless."""
    if not (proof := reason.proof):
        return True
    heaviest = max([0, *(group.weight for group in proof.weights)]) + max(
        [0, *(r.weight for r in proof.regions)]
    )
    return all(proof_faults(open_model, dataclasses.replace(proof, ends=ends)) for ends in {0, -heaviest})
