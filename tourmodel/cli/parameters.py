"""Make a click command of a function whose parameters are `Annotated` with an `Argument` or an `Option`.

typer does the same, but is slower to import, and scripts call the command in loops.
"""

import glob
import inspect
import sys
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

import click

Stop = click.exceptions.Exit  # raised with an exit code, it ends the command


class Argument(NamedTuple):
    metavar: str
    help: str


class Option:
    """Without `names`, the flag is named after the parameter. `section` is its heading in the help."""

    def __init__(self, *names: str, help: str, metavar: str | None = None, section: str = "Options") -> None:
        self.names, self.help, self.metavar, self.section = names, help, metavar, section


class Command(click.Command):
    """The function's docstring is the help. A parameter of type `list` may be repeated."""

    def __init__(self, name: str, function: Callable[..., None], examples: str) -> None:
        self.function = function
        self.declared = inspect.signature(function).parameters
        parameters = [_click_parameter(parameter) for parameter in self.declared.values()]
        text = function.__doc__ or ""
        summary = text.partition("\n")[0]
        super().__init__(name, params=parameters, help=text, short_help=summary, epilog=epilog(examples))

    def invoke(self, context: click.Context) -> None:
        arguments = dict(context.params)
        for name, value in context.params.items():
            if isinstance(value, tuple):
                if isinstance(_marker(self.declared[name]), Argument):
                    value = expand_wildcards(value)
                arguments[name] = list(value) or None
        context.obj()  # start-up is over: see `Signals`
        self.function(**arguments)

    def format_arguments(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """They are the first section of `format_options`."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.params:
            marker = _marker(self.declared[str(parameter.name)])
            if isinstance(marker, Argument):
                sections["Arguments"].append((marker.metavar.strip("[]"), marker.help))
            elif row := parameter.get_help_record(context):
                sections.setdefault(marker.section, []).append(row)
        sections["Options"].append(("-h, --help", "Show this message and exit."))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=22)


def epilog(examples: str) -> str:
    """click does not wrap a paragraph that begins with a backspace."""
    return f"\b\nExamples:\n{examples}"


def expand_wildcards(words: tuple[str, ...]) -> tuple[str, ...]:
    """Windows shells leave this to the program. It is only for lists of files: `*` in a rule multiplies."""
    if sys.platform != "win32":
        return words
    return tuple(name for word in words for name in sorted(glob.glob(word)) or [word])  # noqa: PTH207


def _marker(parameter: inspect.Parameter) -> Argument | Option:
    return get_args(parameter.annotation)[1]


def _click_parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, marker = get_args(parameter.annotation)
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    is_list = get_origin(kind) is list
    if is_list:
        (kind,) = get_args(kind)
    is_required = parameter.default is parameter.empty
    settings: dict[str, Any] = {"type": kind, "metavar": marker.metavar, "required": is_required}
    if not is_required:
        settings["default"] = parameter.default
    if isinstance(marker, Argument):
        return click.Argument([parameter.name], nargs=-1 if is_list else 1, **settings)
    names = marker.names or [f"--{parameter.name.replace('_', '-')}"]
    if kind is bool:
        settings["is_flag"] = True
    else:
        settings["show_default"] = True
    return click.Option([*names, parameter.name], multiple=is_list, help=marker.help, **settings)
