"""The scene of any answer."""

from tourmodel.answer.answer import Answer
from tourmodel.formats.summary import headline
from tourmodel.pictures import symbols
from tourmodel.pictures.framing import Figure, lay_out
from tourmodel.pictures.limits import check_drawable
from tourmodel.pictures.proof_figure import proof_figure
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.tour_figure import tour_figure


def scene_of(answer: Answer) -> Scene:
    """The tour, or the proof, or else the board as it was given, over the answer's sentence."""
    check_drawable(answer.model, ".svg")
    if answer.tour is not None:
        figure = tour_figure(answer.tour)
    elif answer.reason and answer.reason.proof:
        figure = proof_figure(answer.model, answer.reason.proof)
    else:
        figure = Figure.of_board(lay_out(answer.model))
        symbols.mark_rules(figure)
        symbols.mark_givens(figure)
    return figure.framed(headline(answer))
