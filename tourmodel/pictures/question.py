"""The picture of a question alone, such as a blank puzzle."""

from tourmodel.answer.summary import noun
from tourmodel.model.model import Model
from tourmodel.pictures import marks
from tourmodel.pictures.figure import Figure, lay_out
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.rules.objectives import OBJECTIVES, names_of

MOST_SPELT = 20  # clues with more steps than a square can show, and steps of each, that are written beneath


def question_figure(model: Model, viewport: Viewport = DESK) -> Figure:
    """White, ruled squares with the model's marks, fit to fill in with a pencil."""
    figure = marks.board_figure(lay_out(model, viewport), ruled=True)
    marks.mark_rules(figure)
    cut_short = [(cell, steps) for cell, steps in model.clue_steps.items() if len(steps) > 2]
    for cell, (*others, last) in cut_short[:MOST_SPELT]:
        more = ", …" if len(others) > MOST_SPELT else ""
        figure.notes.append(
            f"{model.board.name(cell)} is {', '.join(map(str, others[:MOST_SPELT]))}{more} or {last}."
        )
    return figure


def task(model: Model) -> str:
    """The question in words. With clues to fill in, it is put as a puzzle."""
    ending = model.clue_steps.get(-1 if model.end_cell is None else model.end_cell, ())
    if model.clue_steps and (model.covers_all or len(ending) == 1):
        last = f"{model.board.size if model.covers_all else ending[0]:,}"
        which = f"the {noun(model)}s" if model.covers_all else f"{noun(model)}s"
        near, again = _relation(model)
        text = f"Number {which} from 1 to {last}, each {near} the one before"
        text += f", and 1 {again} {last}." if model.closed else "."
    else:
        text = f"Find {'a closed' if model.closed else 'an open'} tour of {model}."
    if rules := marks.unmarked_rules(model):
        text += f" It must keep {rules}."
    if model.constraints:
        text += " It must keep the rules below."
    if not model.covers_all:
        text += f" It may leave {noun(model)}s out."
    if model.goals:
        names = (name.replace("-", " ") if name in OBJECTIVES else name for name in names_of(model.objective))
        text += f" Objective: {', and then '.join(names)}."
    return text


def _relation(model: Model) -> tuple[str, str]:
    """How a square lies to the one before, for a reader who knows no wazir. Then the same in short."""
    if model.is_graph:
        return "joined to", "joined to"
    if str(model.piece) == "wazir":
        return "sharing a side with", "with"
    return f"{model.a_move} from", "from"
