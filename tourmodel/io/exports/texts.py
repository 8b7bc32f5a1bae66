"""The formats that other parts of the package already write."""

from collections.abc import Iterator

from tourmodel.clauses.dimacs import standalone_cnf
from tourmodel.io.exports.legend import node_labels
from tourmodel.io.model_toml import toml_text
from tourmodel.model.model import Model


def cnf(model: Model) -> Iterator[str]:
    return standalone_cnf(model, node_labels(model, model.board.cells))


def toml(model: Model) -> Iterator[str]:
    yield "# A tourmodel model. `tourmodel solve` on this file prints its tour.\n"
    yield toml_text(model)
