"""Rerun the table of docs/performance.md, and print each figure as a ratio to its peer in the same run.

    python -m benchmarks.speed [ROW...] [--tourney BINARY] [--holes BOARD]
                               [--competition FOLDER [--encoding FILE]]

Each figure is the best of three, warm, with the check included. Rows that lack their peer are named.
"""

import argparse
import functools
import math
import multiprocessing
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import tourmodel as tm
from benchmarks.fresh_process import Result, memory_status, solved, with_holes

PEER_LIMIT = 20  # seconds that AddCircuit and clingo get on one competition board
SHAPES = {
    "closed": lambda n: tm.Model(f"{n - 1}x{n + 2}"),
    "closed from a1": lambda n: tm.Model(f"{n // 4 + 1}x{4 * n}", start="a1"),
    "open": lambda n: tm.Model(f"{n + 1}x{n + 1}", closed=False),
    "open, corner to centre": lambda n: tm.Model(
        f"{n - 1}x{n - 1}", closed=False, start=(0, 0), end=(n // 2,) * 2
    ),
    "closed by a wrap": lambda n: tm.Model(f"{n + 1}x{n + 1}", wrap="torus"),
    "closed by a diagonal": lambda n: tm.Model(f"{n + 1}x{n + 1}", piece="king"),
    "closed, thin": lambda n: tm.Model(f"100x{n * n // 100}"),
}
# For a fresh process: a maker of models, its keys, and those of a warm-up. None: an empty cache.
FRESH = {
    "solid": ("model", {"board": "10000x10000"}, {"board": "1500x1500"}),
    "20-holes": ("holes", {"side": 10000, "holes": 20}, {"side": 1500, "holes": 20}),
    "given-moves": ("given", {"side": 10000}, {"side": 1500}),
    "cat": ("cat", {"width": 4000}, {"width": 1200}),
    "box": ("model", {"board": "300x300x300"}, {"board": "110x110x110"}),
    "compile": ("model", {"board": "1000x1000"}, None),
    "compile-kicks": ("holes", {"side": 300, "holes": 2700}, None),
}
ROWS = ["rectangles", "many-holes", *FRESH]


def best(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def toured(model: tm.Model) -> np.ndarray:
    """The numbered tour of a fresh copy, so that no run inherits the move graph of the last."""
    return tm.solve(model.replace(), time_limit=None).tour.grid


def ours(model: tm.Model) -> float:
    toured(model)
    return best(lambda: toured(model))


def tourney(binary: Path, side: int) -> float:
    """Its task "time": divide and conquer, a tour, not obfuscated, one sample, no tour written."""
    with tempfile.TemporaryDirectory() as folder:
        answers = f"t\nd\nt\nn\n1\n{side}\n{side}\nq\n".encode()
        return best(
            lambda: subprocess.run(
                [binary.resolve()], input=answers, cwd=folder, check=True, capture_output=True
            )
        )


def peak_bytes(model: tm.Model) -> int:
    """The resident memory that one solve adds to an idle, warm process."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_peak_here, (model,))


def _peak_here(model: tm.Model) -> int:
    for small in (tm.Model("1500x1500"), with_random_holes(200)):
        toured(small)
    Path("/proc/self/clear_refs").write_text("5")  # Linux starts the peak afresh
    idle = memory_status("VmRSS")
    toured(model)
    return memory_status("VmHWM") - idle


def with_random_holes(side: int) -> tm.Model:
    return with_holes(side, round(0.03 * side**2))


def row(work: str, seconds: float, remark: str) -> None:
    print(f"{work:<44} {seconds:8.3f} s  {remark}", flush=True)


def rectangles(binary: Path | None) -> None:
    for side in (4000, 10000):
        model = tm.Model(f"{side}x{side}")
        seconds, remarks = ours(model), [f"{peak_bytes(model) / side**2:.1f} bytes a square"]
        if binary:
            theirs = tourney(binary, side)
            remarks.insert(0, f"{theirs / seconds:.1f} times the speed of Tourney ({theirs:.3f} s)")
        row(f"{model} closed", seconds, "; ".join(remarks))
        for name, make in SHAPES.items():
            other = make(side)
            taken = ours(other)
            ratio = taken / other.board.size / (seconds / side**2)
            row(f"{other} {name}", taken, f"{ratio:.2f} times the time a square of {model}")


def holes(binary: Path | None, board: Path | None) -> None:
    if board:
        seconds = ours(model := tm.load(board))
        theirs = binary and tourney(binary, 1000)
        row(
            str(model),
            seconds,
            f"{seconds / theirs:.1f} times Tourney's full 1000x1000 ({theirs:.3f} s)" if theirs else "",
        )
    small, large = with_random_holes(950), with_random_holes(3000)
    (base, base_peak), (seconds, peak) = ((ours(model), peak_bytes(model)) for model in (small, large))
    row(str(small), base, f"{base_peak / 1e6:.0f} MB")
    row(str(large), seconds, f"{seconds / base:.1f} times its time, {peak / base_peak:.1f} times its memory")


def clingo(encoding: Path, board: Path) -> float:
    import clingo

    began, control = time.perf_counter(), clingo.Control(["--warn=none"])
    for path in (encoding, board):
        control.load(str(path))
    control.ground([("base", [])])
    with control.solve(async_=True) as search:
        finished = search.wait(max(0, PEER_LIMIT - (time.perf_counter() - began)))
        return time.perf_counter() - began if finished else math.inf


def competition(folder: Path, encoding: Path | None) -> None:
    def against(name: str, theirs: float, seconds: float) -> str:
        return f"{name} {'over ' * (theirs == math.inf)}{min(theirs, PEER_LIMIT) / seconds:,.0f} times"

    for path in sorted(folder.glob("*.asp")):
        model = tm.load(path)
        if tm.solve(model, time_limit=None).tour:
            seconds, plain = ours(model), tm.solve(model.replace(), strategy="cpsat", time_limit=PEER_LIMIT)
            remarks = [against("AddCircuit", plain.seconds if plain.tour else math.inf, seconds)]
            remarks += [against("clingo", clingo(encoding, path), seconds)] if encoding else []
            row(f"{path.name}: {model}", seconds, "; ".join(remarks))


@functools.cache
def fresh(name: str) -> Result:
    return min(solved(*FRESH[name]) for _ in range(3))


def in_fresh_process(name: str) -> None:
    here = fresh(name)
    remarks = [f"{here.peak / 1e6:,.0f} MB"]
    if here.objective:
        remarks.append(f"{here.objective:,} squares")
    if name in ("20-holes", "given-moves"):
        remarks.append(f"{here.peak / here.squares:.1f} bytes a square")
        remarks.append(f"{here.seconds / fresh('solid').seconds:.1f} times the solid board")
    row(name, here.seconds, "; ".join(remarks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; all by default")
    parser.add_argument("--tourney", type=Path, help="a binary of Ian Parberry's Tourney")
    parser.add_argument("--holes", type=Path, help="a 1000x1000 board with many holes that has a tour")
    parser.add_argument("--competition", type=Path, help="a folder of 'Knight Tour with Holes' instances")
    parser.add_argument("--encoding", type=Path, help="that problem's ASP encoding, for clingo")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    encoding = options.encoding if find_spec("clingo") else None
    for given, rows in (
        (
            options.tourney,
            "the ratios to Tourney on 4000x4000, 10000x10000 and the board with holes: no --tourney",
        ),
        (options.holes, "1000x1000 with many holes: no --holes"),
        (options.competition, "the competition boards: no --competition"),
        (encoding, "the ratios to clingo: they need --encoding and `pip install clingo`"),
    ):
        if not (given or options.rows):
            print(f"Skipped {rows}")
    works = {
        "rectangles": lambda: rectangles(options.tourney),
        "many-holes": lambda: holes(options.tourney, options.holes),
    }
    for name in options.rows or ROWS:
        works.get(name, functools.partial(in_fresh_process, name))()
    if options.competition:
        competition(options.competition, encoding)


if __name__ == "__main__":
    main()
