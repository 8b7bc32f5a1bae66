"""The picture of a question alone, such as a blank puzzle."""

from tourmodel.model.model import Model
from tourmodel.pictures import marks
from tourmodel.pictures.framing import Figure, lay_out
from tourmodel.pictures.layout import DESK, Viewport


def question_figure(model: Model, viewport: Viewport = DESK) -> Figure:
    """White, ruled squares with the model's marks, fit to fill in with a pencil."""
    figure = Figure.of_board(lay_out(model, viewport), ruled=True)
    marks.mark_rules(figure)
    marks.mark_givens(figure)
    return figure


def task(model: Model) -> str:
    """The question in words."""
    return f"Find {'a closed' if model.closed else 'an open'} tour of {model}."
