"""The CP-SAT model itself, as a CpModelProto."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ortools.sat.python import cp_model

from tourmodel.io.exports.legend import node_labels
from tourmodel.model.model import Model
from tourmodel.search.exact.cpsat.circuit import DUMMY, Connect, add_circuit
from tourmodel.search.exact.cpsat.objectives import add_objective
from tourmodel.search.exact.cpsat.rules import encode

HOW_TO_READ = [
    "This model has a solution exactly when the board has a tour.",
    "To read the tour, begin on the square S whose variable first_S is 1, or anywhere on it if there is",
    "no such variable. Follow the variables move_A_to_B that are 1, until none leads on or you are back.",
]


def named(model: Model, connect: Connect) -> cp_model.CpModel:
    """With its objective, and with names on the variables from which the tour is read."""
    circuit = encode(model, connect)
    if model.objective:
        add_objective(circuit)
    points = model.board.points(model.board.cells).tolist()
    name = {node: "_".join(map(str, point)) for node, point in zip(circuit.graph, points, strict=True)}
    for (a, b), arc in circuit.arcs.items():
        if a is DUMMY:
            arc.name = f"first_{name[b]}"
        elif b is DUMMY:
            arc.name = f"last_{name[a]}"
        else:
            arc.name = f"move_{name[a]}_to_{name[b]}"
    if model.closed and (circuit.is_numbered or model.given_ends):
        for node, first in circuit.firsts.items():
            circuit.model.add(circuit.model.new_bool_var(f"first_{name[node]}") == first)
    return circuit.model


def comments(model: Model) -> list[str]:
    names = (
        "Nodes are numbered from 0."
        if model.is_graph
        else "A square is named by its coordinates, from 0: ROW_COLUMN."
    )
    return [*HOW_TO_READ, names, *node_labels(model, model.board.cells)]


def text(model: Model) -> Iterator[str]:
    yield from (f"# {line}\n" for line in comments(model))
    yield str(named(model, add_circuit).proto)


def binary(model: Model) -> Iterator[bytes]:
    """The format has no comments, so the model's name holds them."""
    circuit = named(model, add_circuit)
    circuit.name = " ".join(comments(model))
    with TemporaryDirectory() as folder:  # OR-Tools gives the bytes only to a file
        if not circuit.export_to_file(str(path := Path(folder, "model.pb"))):
            raise OSError(f"OR-Tools could not write a draft in {folder}")
        yield path.read_bytes()
