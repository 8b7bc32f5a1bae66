"""The options that several commands take. The model flags are the keys of a model file."""

import functools
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from tourmodel.cli.parameters import Argument, Option
from tourmodel.cli.terminal import note
from tourmodel.errors import InputError, shown
from tourmodel.rules.table import RULES

if TYPE_CHECKING:
    from tourmodel.model.model import Model

Source = Annotated[
    str,
    Argument(
        metavar="MODEL", help="A size such as 8x8, a model file, a board file, or - for standard input."
    ),
]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="Give up after this long.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same tour.")]
Json = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no progress, notes or results but JSON.")]
Flags = dict[str, Any]


def outputs_option(suffixes: str) -> Any:
    return Option("--output", "-o", metavar="FILE", help=f"Write {suffixes}. May be repeated.")


def _flag(kind: Any, metavar: str | None, text: str, *names: str, panel: str = "Board and piece") -> Any:
    """Every flag is collected in a list, so that a repeated one is seen."""
    collected = list[kind] if kind in (str, int, bool) else kind
    return Annotated[collected | None, Option(*names, metavar=metavar, help=text, section=panel)]


MODEL_FLAGS = {
    "piece": _flag(
        list[str],
        "PIECE",
        "knight, camel, giraffe, zebra, antelope, fiveleaper, wazir, king, or leaps: '2,2 0,3'.",
    ),
    "wrap": _flag(str, "KIND", "none, cylinder, mobius, torus or klein."),
    "tiling": _flag(str, "KIND", "square, or hex: odd rows stand half a cell to the right."),
    "holes": _flag(list[str], "SQUARES", "Squares to remove: 'a1 b2'.", "--holes", "--hole"),
    "squares": _flag(str, "MARKS", "Which marks of a map are squares."),
    "width": _flag(int, "N", "Resample a picture to this many squares across."),
    "read": _flag(str, "KIND", "Take the board as edges, arcs, adjacency or order."),
    "title": _flag(str, "TEXT", "The title of pictures and reports."),
    "closed": _flag(
        bool, None, "Whether the tour must return. Closed unless told.", "--closed/--open", panel="Rules"
    ),
    **{key: _flag(row.kind, row.metavar, row.help, *row.names, panel="Rules") for key, row in RULES.items()},
    "maps": _flag(list[str], "NAME=FILE", "Marks for your own rules to read.", "--map", panel="Rules"),
    "objective": _flag(
        list[str],
        "GOAL",
        "longest, cheapest, fewest-turns, fewest-crossings, 'minimize EXPR' or 'maximize EXPR'. "
        "Repeat it for several, the weightiest first.",
        panel="Rules",
    ),
}
GIVEN_ONCE = {"wrap", "tiling", "squares", "width", "read", "title", "closed"}
GIVEN_ONCE |= {key for key, row in RULES.items() if row.kind in (str, bool)}


def with_model_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the model flags. Those that were typed reach it as `flags`, ready for Model."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]
    kind = inspect.Parameter.KEYWORD_ONLY
    added = [inspect.Parameter(key, kind, default=None, annotation=flag) for key, flag in MODEL_FLAGS.items()]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        typed = {key: arguments.pop(key) for key in MODEL_FLAGS}
        command(
            flags={key: _value(key, given) for key, given in typed.items() if given is not None}, **arguments
        )

    wrapper.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper


def _value(key: str, given: list[Any]) -> Any:
    """Split a repeatable flag into its items: at spaces, at semicolons, and at commas before a name."""
    if key in GIVEN_ONCE:
        return _only_value(key, given)
    if key == "constraints":
        return given
    if key == "objective":
        return given if len(given) > 1 else given[0]
    if key == "maps":
        return _map_files(given)
    if key == "piece":
        return " ".join(given)
    text = re.sub(r"\s*([-=,+>])\s*", r"\1", " ".join(given))
    return [item for item in re.split(r"[\s;]+|,(?=[A-Za-z(\[])", text) if item]


def _only_value(key: str, given: list[Any]) -> Any:
    first, *others = dict.fromkeys(given)
    if others and isinstance(first, bool):
        raise InputError(f"--{key} and its opposite are both given: keep one")
    if others:
        raise InputError(f"--{key} is given twice, as {shown(first)} and {shown(others[0])}: keep one")
    return first


def _map_files(given: list[str]) -> dict[str, Path]:
    maps: dict[str, Path] = {}
    for item in given:
        name, _, file = (part.strip() for part in item.partition("="))
        if not (name and file):
            raise InputError(f"--map takes a name and a file, as in pearl=pearls.txt, not {shown(item)}")
        if name in maps:
            raise InputError(f"--map {name} is given twice: keep one")
        maps[name] = Path(file).expanduser()
    return maps


def load_model(source: str | Path, flags: Flags, quiet: bool = False) -> "Model":
    """Load the model, and say what was read."""
    from tourmodel.io.model_file import load

    model = load(source, **flags)
    if model.reading.note and not quiet:
        note(f"Read {model.reading.note}")
    return model
