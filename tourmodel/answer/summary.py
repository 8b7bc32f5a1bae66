"""An answer in a few sentences."""

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.runtime.words import plural


def noun(model: Model) -> str:
    return "node" if model.is_graph else "square"


def summary(model: Model, tour: Tour | None, reason: Reason | None, bound: int | None, note: str) -> str:
    """Such as "A closed tour of 8x8: 64 squares, from a1 to c2." or "No closed tour on 5x7." with why."""
    kind = "closed" if model.closed else "open"
    if reason:
        return f"No {kind} tour on {model}. {reason.text}"
    if tour is None:
        return f"Undecided on {model}: {note or 'the search stopped'}. A tour may or may not exist."
    first, last = map(model.board.name, tour.end_cells)
    is_told = model.is_graph and model.covers_all and not model.objective
    squares = "" if is_told else f"{plural(len(tour), noun(model))}, "
    text = f"{'A' if model.closed else 'An'} {kind} tour of {model}: {squares}from {first} to {last}."
    return f"{text} {_score(tour, bound)}".rstrip()


def _score(tour: Tour, bound: int | None) -> str:
    value, goal, squares = tour.value, tour.model.goal, tour.board.size
    if value is None or goal is None:
        return ""
    if goal.leaves_out and len(tour) == squares:
        return "It leaves out none."
    if bound == value:
        return f"It {goal.words(value, squares)}, which is optimal."
    limit = f": no tour {goal.better_than(bound)}" if bound else ""
    return f"It {goal.words(value, squares)}. That is the best found, not a proven optimum{limit}."
