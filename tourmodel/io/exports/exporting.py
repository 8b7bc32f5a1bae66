"""Write a model for another solver, in the format that the file's suffix names."""

from collections.abc import Callable, Iterable, Set
from importlib import import_module
from math import inf
from pathlib import Path
from typing import NamedTuple

from tourmodel.errors import InputError, UnsupportedError, located, shown
from tourmodel.model.model import Model
from tourmodel.runtime.atomic import check_not_input, check_writable, replacing
from tourmodel.runtime.words import listed

GRAPH_RULES = frozenset({"one_way"})


class Format(NamedTuple):
    """Where in this package the function is that gives a file in pieces, and what the file can hold."""

    home: str
    max_objectives: float
    max_squares: float = 62_500
    rules: Set[str] | None = None  # beside the ends and the given moves; None for every rule

    @property
    def parts(self) -> Callable[[Model], Iterable[str | bytes]]:
        module, _, name = self.home.partition(".")
        return getattr(import_module(f"tourmodel.io.exports.{module}"), name)

    def lacks(self, model: Model) -> list[str]:
        """What the model has, and the format cannot hold."""
        keys = {rule.key for rule in model.further_rules}
        lacking = [] if self.rules is None else sorted(keys - self.rules)
        if len(model.goals) > max(1, self.max_objectives):
            lacking.append("a list of objectives")
        elif len(model.goals) > self.max_objectives:
            lacking.append(f"the objective {shown(model.goals[0].name)}")
        return lacking


FORMATS = {
    ".pb": Format("circuit.binary", 1),
    ".pbtxt": Format("circuit.text", 1),
    ".lp": Format("linear.lp", 1),
    ".mps": Format("linear.mps", 1),
    ".cnf": Format("texts.cnf", 0),
    ".hcp": Format("graphs.hcp", 0, 10**7, GRAPH_RULES),
    ".col": Format("graphs.col", 0, 10**7, GRAPH_RULES),
    ".graphml": Format("graphs.graphml", 0, 10**6, GRAPH_RULES),
    ".toml": Format("texts.toml", inf, inf),
}


def export(model: Model, path: str | Path) -> None:
    """Write `model` as CP-SAT's .pb or .pbtxt, as .cnf, .lp or .mps, as .hcp, .col or .graphml, or as .toml.

    The file has a solution exactly when the model has a tour, and a comment in it says how to read the tour.
    A rule or an objective that the format cannot hold raises InputError. A failure leaves `path` as it was.
    """
    if not isinstance(model, Model):
        raise InputError(f"export takes a Model, such as Model('8x8'), not {shown(model)}")
    check_exportable(path := Path(path), model)
    with replacing(path) as file, located(f"cannot write {path}"):
        for part in FORMATS[path.suffix.lower()].parts(model):
            file.write(part if isinstance(part, bytes) else part.encode(errors="replace"))


def check_exportable(path: Path, model: Model) -> None:
    check_not_input(path, model.sources)
    check_writable(path, FORMATS)
    form = FORMATS[suffix := path.suffix.lower()]
    if lacking := form.lacks(model):
        able = listed([other for other, known in FORMATS.items() if not known.lacks(model)])
        raise UnsupportedError(f"cannot write {path}: {suffix} cannot hold {listed(lacking)}; {able} can")
    if model.board.size > form.max_squares:
        limit = f"the limit of {suffix} is {form.max_squares:,}"
        raise UnsupportedError(
            f"cannot write {path}: the board has {model.board.size:,} squares, and {limit}"
        )
