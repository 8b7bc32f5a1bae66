"""The files that a command writes, and the flags that shape its pictures."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from tourmodel.cli.parameters import Option
from tourmodel.cli.terminal import note, progress_line
from tourmodel.errors import InputError
from tourmodel.runtime.atomic import check_not_input, check_writable

if TYPE_CHECKING:
    from tourmodel.model.model import Model
    from tourmodel.pictures.subjects import Subject

PictureFlags = dict[str, str]


def _flag(metavar: str, text: str, *names: str) -> Any:
    return Annotated[str | None, Option(*names, metavar=metavar, help=text, section="Pictures")]


Paper = Annotated[
    str | None,
    Option(
        metavar="SIZE",
        help="Fit the picture to paper: a4, a3-landscape, letter, 300x200mm.",
        section="Pictures",
    ),
]
PICTURE_FLAGS = {
    "style": _flag(
        "STYLE", "board; line, the bare tour for a plotter; or grid, its numbers or labels alone."
    ),
    "colour": _flag("COLOUR", "One colour for the tour: navy, '#cc3f6b'.", "--colour", "--color"),
    "line_width": _flag("LENGTH", "The width of its line: 0.5mm, 1pt."),
    "paper": Paper,
    "labels": _flag("TEXT", "Write these letters, or syl-la-bles, along the tour."),
}


def with_picture_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the picture flags. Those that were typed reach it as `picture`, ready for `save`."""
    parameters = dict(inspect.signature(command).parameters)
    del parameters["picture"]
    kind = inspect.Parameter.KEYWORD_ONLY
    for key, flag in PICTURE_FLAGS.items():
        parameters[key] = inspect.Parameter(key, kind, default=None, annotation=flag)

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        picture = {key: text for key in PICTURE_FLAGS if (text := arguments.pop(key)) is not None}
        command(picture=picture, **arguments)

    wrapper.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    return wrapper


def check_outputs(paths: Sequence[Path], picture: PictureFlags, model: "Model | None" = None) -> None:
    """Raise now, before the long work, if a file cannot be written or the model cannot be drawn so.

    A command calls this before it reads the model, which may take long, and again with the model.
    """
    if not paths and not picture:
        return
    from tourmodel.pictures import limits
    from tourmodel.pictures.options import Options
    from tourmodel.saving import WRITERS

    options = Options.read(**picture)
    for path in paths:
        if model is None:
            check_writable(path, [*WRITERS, *limits.SUFFIXES])
        else:
            check_not_input(path, [*model.sources, "-"])
            limits.check_drawable(model, path.suffix, options)
    if picture and not any(path.suffix.lower() in limits.SUFFIXES for path in paths):
        flag = next(iter(picture)).replace("_", "-")
        raise InputError(f"--{flag} shapes a picture, and none is asked for: add -o tour.svg")


def save_all(subject: "Subject", paths: Sequence[Path], picture: PictureFlags, quiet: bool) -> None:
    """Pictures come last, so that one that fails loses nothing else."""
    if not paths:
        return
    from tourmodel.saving import WRITERS, NothingToWriteError, save

    for path in sorted(paths, key=lambda path: path.suffix.lower() not in WRITERS):
        try:
            with progress_line(quiet, patience=0) as show:
                show(f"writing {path}")
                save(subject, path, **picture)
        except NothingToWriteError as error:
            note(f"Did not write {path}: {error}")
        else:
            if not quiet:
                note(f"Wrote {path}")
