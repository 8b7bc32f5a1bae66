"""An answer in a few sentences."""

from tourmodel.answer.answer import Answer
from tourmodel.proofs.wording import noun
from tourmodel.words import plural

UNITS = {"fewest-turns": "turn", "fewest-crossings": "crossing"}


def headline(answer: Answer) -> str:
    """Such as "A closed tour of 8x8: 64 squares, from a1 to c2." or "No closed tour on 5x7." with why."""
    model, tour = answer.model, answer.tour
    kind = "closed" if model.closed else "open"
    if answer.reason:
        return f"No {kind} tour on {model}. {answer.reason.text}"
    if tour is None:
        return f"Undecided on {model}: {answer.note or 'the search stopped'}. A tour may or may not exist."
    first, last = map(model.board.name, tour.end_cells)
    squares = "" if model.is_graph and not model.objective else f"{plural(len(tour), noun(model))}, "
    text = f"{'A' if model.closed else 'An'} {kind} tour of {model}: {squares}from {first} to {last}."
    return f"{text} {_score(answer)}".rstrip()


def _score(answer: Answer) -> str:
    value, objective = answer.objective, answer.model.objective
    if value is None or objective is None:
        return ""
    longest = objective == "longest"
    if longest and value == answer.model.board.size:
        return "It leaves out none."
    left_out = answer.model.board.size - value
    said = f"It leaves out {left_out:,}" if longest else f"It has {plural(value, UNITS[objective])}"
    if answer.bound == value:
        return f"{said}, which is optimal."
    if not answer.bound:
        return f"{said}. That is the best found, not a proven optimum."
    limit = f"more than {answer.bound:,} squares" if longest else f"fewer than {answer.bound:,}"
    return f"{said}. That is the best found, not a proven optimum: no tour has {limit}."
