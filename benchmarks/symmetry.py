"""Symmetric tours of large boards, beside the general weave on the same board without the rule.

    python -m benchmarks.symmetry [--side 1000] [--time-limit 20]

The general weave is the one for any board, so the baseline does not stamp a pattern on a solid one.
"""

import argparse
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.errors import UndecidedError
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.rules.symmetry import Symmetry
from tourmodel.search.heuristic.weave.weaving import weave
from tourmodel.search.job import Job, Outcome


class Row(NamedTuple):
    symmetry: str
    closed: bool
    piece: str
    more: tuple[int, int]  # rows and columns, beyond a multiple of 4
    holes: int = 0  # in each half or quarter


ROWS = (
    Row("half-turn", True, "knight", (0, 0)),
    Row("half-turn", True, "knight", (1, 2)),
    Row("half-turn", False, "knight", (1, 1)),
    Row("half-turn", False, "knight", (1, 0)),
    Row("quarter-turn", True, "knight", (2, 2)),
    Row("mirror", True, "knight", (1, 2)),
    Row("half-turn", True, "knight", (0, 0), holes=20),
    Row("half-turn", False, "knight", (1, 1), holes=20),
    Row("quarter-turn", True, "knight", (2, 2), holes=20),
    Row("mirror", True, "knight", (1, 2), holes=20),
    Row("half-turn", True, "zebra", (0, 0)),
    Row("half-turn", False, "giraffe", (1, 1)),
    Row("quarter-turn", True, "giraffe", (2, 2)),
    Row("quarter-turn", True, "fiveleaper", (2, 2)),
    Row("mirror", True, "zebra", (1, 2)),
    Row("half-turn", True, "wazir", (0, 0)),
    Row("quarter-turn", True, "wazir", (2, 2)),
    Row("mirror", True, "wazir", (0, 0)),
    Row("mirror", False, "wazir", (0, 0)),
    Row("quarter-turn", True, "king", (0, 0), holes=20),
    Row("mirror", False, "king", (0, 0), holes=20),
)


def model_of(row: Row, side: int, seed: int = 0) -> tm.Model:
    """Holes come in pairs of a light and a dark square, away from the edge and the axes."""
    board = tm.Model(np.ones(np.add(side // 4 * 4, row.more), bool)).board
    corners = np.random.default_rng(seed).integers(side // 16, side * 7 // 16, (row.holes // 2, 2))
    holes = np.ravel_multi_index(np.vstack([corners, np.add(corners, (0, 1))]).T, board.shape)
    for _ in range(3):
        holes = np.union1d(holes, Symmetry(row.symmetry).image(holes, board))
    return tm.Model(board.without(holes), piece=row.piece, closed=row.closed, symmetry=row.symmetry)


def woven(model: tm.Model, limit: float) -> str:
    job = Job(limit)
    try:
        rounds = weave(TourGraph(model), job)
        found = job.supervise(lambda: next(outcome for outcome in rounds if isinstance(outcome, Outcome)))
    except UndecidedError:
        return "unknown"
    return "tour" if isinstance(found, tm.Tour) and not tour_faults(found) else "impossible"


def solved(model: tm.Model, limit: float) -> str:
    return str(tm.solve(model, time_limit=limit).status)


def timed(way: Callable[[tm.Model, float], str], model: tm.Model, limit: float) -> tuple[str, float]:
    began = time.process_time()
    return way(model, limit), time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--side", type=int, default=1000)
    parser.add_argument("--time-limit", type=float, default=20)
    options = parser.parse_args()
    for row in (ROWS[0], ROWS[-1]):
        solved(model_of(row, 200), 120)  # load the compiled code

    print("| Board | Tour | Answer | CPU s | Weave without the rule | CPU s | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for row in ROWS:
        model = model_of(row, options.side)
        status, seconds = timed(solved, model, options.time_limit)
        plain, baseline = timed(woven, model_of(row, options.side).replace(symmetry=None), options.time_limit)
        print(
            f"| {model} | {'closed' if row.closed else 'open'}, {row.symmetry} | {status} | {seconds:.2f} "
            f"| {plain} | {baseline:.2f} | {seconds / baseline:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
