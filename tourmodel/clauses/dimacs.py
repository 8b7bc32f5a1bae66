"""Clauses as DIMACS text."""

import json
from collections.abc import Iterable, Iterator

from tourmodel.clauses.formula import FALSE, Clauses
from tourmodel.clauses.rules import encode
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint

LINES_AT_A_TIME = 1 << 14
HEADER = """\
c This formula has a solution exactly when the model has a tour.
c To read the tour, begin on the square of the "first" line whose variable is true. Follow the "move" lines
c whose variables are true, each from one square to the next, until none leads on or you are back.
"""


def standalone_cnf(model: Model, legend: Iterable[str] = ()) -> Iterator[str]:
    """In pieces, a file that has a solution exactly when the model has a tour. It needs no cuts.

    `legend` is further lines of comment.
    """
    clauses = encode(model, directed=True)
    if "clues" not in model.rules:  # which number the steps already
        _ = clauses.step_bits
    points = model.board.points(model.board.cells).tolist()
    names = [json.dumps(point, separators=(",", ":")) for point in points]
    yield HEADER
    yield from (f"c {comment}\n" for comment in legend)
    for first, name in zip(clauses.firsts.tolist(), names, strict=True):
        if first != FALSE:
            yield f"c first {first} {name}\n"
    for arc, tail, head in zip(*(column.tolist() for column in clauses.board_arcs), strict=True):
        yield f"c move {arc} {names[tail]} {names[head]}\n"
    yield from cnf_text(clauses.variables, clauses.flat())


def cnf_text(variables: int, clauses: Clauses) -> Iterator[str]:
    count = len(clauses.sizes)
    yield f"p cnf {variables} {count}\n"
    for at in range(0, count, LINES_AT_A_TIME):
        checkpoint()
        yield "".join(map(line, clauses.lists(at, at + LINES_AT_A_TIME)))


def line(clause: list[int]) -> str:
    return " ".join([*map(str, clause), "0\n"])
