"""What to try after a "no"."""

import dataclasses

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.model.model import Model


def with_hint(model: Model, reason: Reason) -> Reason:
    if model.objective == "longest" or (model.rules and reason.proof is None):
        return reason
    hints = [reason.hint] if reason.hint else []
    if model.closed and _open_is_plausible(model, reason):
        hints.append("An open tour may exist: try --open.")
    elif not model.closed and model.given_ends and reason.kind != "split":
        hints.append("Other ends may work: `tourmodel starts` maps the squares that a tour can start from.")
    hints.append("To visit as many squares as possible, add --objective longest.")
    return dataclasses.replace(reason, hint=" ".join(hints))


def _open_is_plausible(model: Model, reason: Reason) -> bool:
    if reason.kind == "colours" and reason.proof:
        more, fewer = (group.cells for group in reason.proof.weights)
        return len(more) - len(fewer) == 1 and not any(cell in fewer for cell in model.given_ends)
    degrees = model.moves.degrees()
    return reason.kind != "split" and (
        len(degrees) == 1 or (degrees.all() and np.count_nonzero(degrees == 1) <= 2)
    )
