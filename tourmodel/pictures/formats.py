"""Write the picture of an answer or of a question, in any format."""

from importlib import import_module
from typing import BinaryIO

from tourmodel.answer.answer import Answer
from tourmodel.pictures.limits import check_drawable
from tourmodel.pictures.options import PLAIN, Options
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.subjects import Subject, caption_of, model_of, scene_of
from tourmodel.pictures.tour_figure import animation_of


def write(subject: Subject, suffix: str, file: BinaryIO, options: Options = PLAIN) -> None:
    check_drawable(model_of(subject), suffix, options)
    if suffix == ".html":
        from tourmodel.pictures import page

        page.write(subject, file, options)
    elif suffix == ".gif" and isinstance(subject, Answer) and subject.tour is not None:
        from tourmodel.pictures import gif

        gif.play(animation_of(subject.tour, options, caption_of(subject), gif.VIEWPORT), file)
    else:
        draw(scene_of(subject, options), suffix, file)


def draw(scene: Scene, suffix: str, file: BinaryIO) -> None:
    """Write a scene as ".svg", ".png", ".pdf" or ".gif". Each has its module, and a library to import."""
    import_module(f"tourmodel.pictures{suffix.lower()}").draw(scene, file)
