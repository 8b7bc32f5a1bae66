"""DIMACS graphs: a line `p edge NODES EDGES`, then `e A B` for each edge, or `a A B` for each arc."""

import re

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.readers.files import line_of
from tourmodel.board.readers.graphs.arcs import FLAGS, WEIGHT, check_order, graph_reading, node_cells
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown

DIMACS = re.compile(
    r"^[ \t]*(?:p[ \t]+(?:[a-z]{2,}[ \t]+\d+[ \t]+\d+|\d+[ \t]+\d+[ \t]*$)"
    r"|e[ \t]+\d+[ \t]+\d+[ \t]*\ne[ \t])",
    FLAGS,
)
PROBLEM = re.compile(r"^[ \t]*p[ \t]+(?:([a-z]\w*)[ \t]+)?(\d{1,10})[ \t]+(\d{1,10})[ \t]*$", FLAGS)
LETTERS = {"edge": "e", "edges": "e", "col": "e", "hcp": "e", "sp": "a"}  # that begin each problem's edges


def read_dimacs(text: str) -> Reading:
    problems = list(PROBLEM.finditer(text))
    if len(problems) > 1:
        raise InputError(f"{line_of(text, problems[1].start())}: a second graph begins. Give one at a time")
    if not problems:
        raise InputError("a DIMACS graph needs a line such as 'p edge 20 30'")
    problem = problems[0]
    size, promised, place = int(problem[2]), int(problem[3]), line_of(text, problem.start())
    if (letter := LETTERS.get((problem[1] or "edge").lower())) is None:
        raise InputError(f"{place}: the problem is {shown(problem[1])}, and only 'edge' and 'sp' are read")
    check_order(size)
    edge = rf"{letter}[ \t]++(\d{{1,10}}[ \t]++\d{{1,10}})(?:[ \t]++({WEIGHT}))?"
    if stray := re.search(
        rf"^(?![ \t]*+(?:[c%#].*|n[ \t].*|{edge})?[ \t]*$)(?!{PROBLEM.pattern}).+", text, FLAGS
    ):
        raise InputError(
            f"{line_of(text, stray.start())}: {shown(stray[0])} is not an edge such as '{letter} 1 2'"
        )
    listed = re.findall(rf"^[ \t]*{edge}", text, FLAGS)
    numbers = np.fromstring(" ".join([pair for pair, _ in listed]), np.int64, sep=" ")
    reading = graph_reading(
        range(1, size + 1),
        node_cells(numbers, size, text, problem.end()),
        weights=np.array([float(weight or "nan") for _, weight in listed]),
        is_directed=letter == "a",
        remarks=["skipped the 'n' lines"] if re.search(r"^[ \t]*n[ \t]", text, FLAGS) else [],
    )
    assert isinstance(reading.board, GraphBoard)
    is_doubled = letter == "e" and promised == len(reading.board.edges)  # some files list each edge twice
    if promised != len(listed) and not is_doubled:
        raise InputError(f"{place} promises {promised} edges, but there are {len(listed)}")
    return reading
