"""An answer in a few sentences."""

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.rules.objectives import Score
from tourmodel.runtime.words import listed, plural


def noun(model: Model) -> str:
    return "node" if model.is_graph else "square"


def summary(model: Model, tour: Tour | None, reason: Reason | None, bound: Score | None, note: str) -> str:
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


def _score(tour: Tour, bound: Score | None) -> str:
    goals, squares = tour.model.goals, tour.board.size
    if tour.value is None:
        return ""
    if len(goals) == 1 and goals[0].leaves_out and len(tour) == squares:
        return "It leaves out none."
    values = _parts(tour.value)
    scores = listed([goal.words(value, squares) for goal, value in zip(goals, values, strict=True)])
    if bound == tour.value:
        return f"It {scores}, which is optimal."
    text = f"It {scores}. That is the best found, not a proven optimum"
    for place, (goal, value, limit) in enumerate(zip(goals, values, _parts(bound), strict=False)):
        if value != limit:
            tour_words = "no tour that is otherwise as good" if place else "no tour"
            is_obvious = limit == 0 and goal.demand == goal.name
            return f"{text}." if is_obvious else f"{text}: {tour_words} {goal.better_than(limit)}."
    return f"{text}."


def _parts(score: Score | None) -> list[int]:
    if score is None:
        return []
    return score if isinstance(score, list) else [score]
