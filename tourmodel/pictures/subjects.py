"""The scene of any answer, of a map of starts, or of a question alone."""

from tourmodel.answer.answer import Answer
from tourmodel.counting.start_map import Starts
from tourmodel.model.model import Model
from tourmodel.pictures import argument, marks
from tourmodel.pictures.figure import Figure, lay_out
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.pictures.limits import check_drawable
from tourmodel.pictures.options import PLAIN, Options
from tourmodel.pictures.proof_figure import proof_figure
from tourmodel.pictures.question import question_figure, task
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.start_map import start_figure
from tourmodel.pictures.tour_figure import animation_of

Subject = Answer | Model | Starts


def scene_of(
    subject: Subject, options: Options = PLAIN, caption: str | None = None, viewport: Viewport = DESK
) -> Scene:
    """The tour, or the proof, or else the board as it was given, over `caption` or its own sentence."""
    check_drawable(model_of(subject), ".svg", options)
    caption = caption_of(subject) if caption is None else caption
    if isinstance(subject, Answer) and subject.tour is not None:
        return animation_of(subject.tour, options, caption, viewport).still()
    figure = figure_of(subject, viewport)
    if isinstance(subject, Answer) and subject.reason and subject.reason.proof:
        figure.notes.append(argument.in_short(subject.model, subject.reason.proof))
    return figure.framed(caption, options.paper)


def figure_of(subject: Subject, viewport: Viewport) -> Figure:
    """For anything but a tour."""
    if isinstance(subject, Model):
        return question_figure(subject, viewport)
    if isinstance(subject, Starts):
        return start_figure(subject, viewport)
    if subject.reason and subject.reason.proof:
        return proof_figure(subject.model, subject.reason, viewport)
    figure = marks.board_figure(lay_out(subject.model, viewport))
    if subject.reason:
        marks.mark_clash(figure, subject.reason.clash)
    marks.mark_rules(figure)
    return figure


def caption_of(subject: Subject) -> str:
    return task(subject) if isinstance(subject, Model) else subject.text


def model_of(subject: Subject) -> Model:
    return subject if isinstance(subject, Model) else subject.model
