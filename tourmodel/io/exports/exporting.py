"""Write a model for another solver, in the format that the file's suffix names."""

from collections.abc import Callable, Iterable, Set
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tourmodel.errors import InputError, UnsupportedError, located, shown
from tourmodel.model.model import Model
from tourmodel.runtime.atomic import check_writable, replacing
from tourmodel.runtime.words import listed
from tourmodel.search.named import CPSAT, SAT
from tourmodel.search.strategy import EVERY_RULE

GRAPH_RULES = frozenset({"one_way"})


class Format(NamedTuple):
    """Where in this package the function is that gives a file in pieces, and what the file can hold."""

    home: str
    rules: Set[str]
    max_squares: float = CPSAT.max_squares

    @property
    def parts(self) -> Callable[[Model], Iterable[str | bytes]]:
        module, _, name = self.home.partition(".")
        return getattr(import_module(f"tourmodel.io.exports.{module}"), name)


FORMATS = {
    ".pb": Format("circuit.binary", CPSAT.rules),
    ".pbtxt": Format("circuit.text", CPSAT.rules),
    ".lp": Format("linear.lp", CPSAT.rules),
    ".mps": Format("linear.mps", CPSAT.rules),
    ".cnf": Format("texts.cnf", SAT.rules),
    ".hcp": Format("graphs.hcp", GRAPH_RULES, 10**7),
    ".col": Format("graphs.col", GRAPH_RULES, 10**7),
    ".graphml": Format("graphs.graphml", GRAPH_RULES, 10**6),
    ".toml": Format("texts.toml", EVERY_RULE, float("inf")),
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
    check_writable(path, FORMATS)
    form = FORMATS[suffix := path.suffix.lower()]
    if lacking := model.demands - form.rules:
        able = listed([other for other, known in FORMATS.items() if model.demands <= known.rules])
        raise UnsupportedError(
            f"cannot write {path}: {suffix} cannot hold {listed(sorted(lacking))}; {able} can"
        )
    if model.board.size > form.max_squares:
        limit = f"the limit of {suffix} is {form.max_squares:,}"
        raise UnsupportedError(
            f"cannot write {path}: the board has {model.board.size:,} squares, and {limit}"
        )
