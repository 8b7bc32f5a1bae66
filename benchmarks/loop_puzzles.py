"""Solve published loop puzzles as models with own rules, beside puzzlekit's CP-SAT model for each genre.

    python -m benchmarks.loop_puzzles DATASET PYTHON [GENRE...] [--each N] [--seconds S]

DATASET is a checkout of SmilingWayne/puzzlekit-dataset, and PYTHON an interpreter that has puzzlekit.
Of each genre it takes N puzzles, evenly spread by size from the smallest to the largest. A time is from the
puzzle's text to its solution, with default settings and the libraries loaded. Ours includes the check.
"""

import argparse
import json
import math
import re
import subprocess
import time
from pathlib import Path
from statistics import median

import numpy as np

import tourmodel as tm
from benchmarks.loop_genres import GENRES, model_of

PEER = """
import json, sys, time, puzzlekit
for line in sys.stdin:
    genre, text, seconds = json.loads(line)
    began = time.perf_counter()
    try:
        is_solved = puzzlekit.solve(text, genre, {"time_limit_sec": seconds}).is_solved
    except ValueError:
        is_solved = False
    print(time.perf_counter() - began if is_solved else "inf", flush=True)
"""


def sample(dataset: Path, genre: str, each: int) -> list[str]:
    path = dataset / "assets" / "data" / genre / f"{genre}_dataset.json"
    texts = [puzzle["problem"] for puzzle in json.loads(path.read_text("utf-8"))["data"].values()]
    texts.sort(key=lambda text: math.prod(map(int, text.split()[:2])))
    return [texts[at] for at in np.unique(np.linspace(0, len(texts) - 1, each).round().astype(int))]


def our_time(genre: str, text: str, seconds: float) -> float:
    began = time.perf_counter()
    answer = tm.solve(model_of(GENRES[genre], text), time_limit=seconds)
    return time.perf_counter() - began if answer.tour else math.inf


def peer_time(peer: subprocess.Popen, genre: str, text: str, seconds: float) -> float:
    snake_case = re.sub(r"(?<=.)(?=[A-Z])", "_", genre).lower()
    print(json.dumps([snake_case, text, seconds]), file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def report(genre: str, times: list[tuple[float, float]], seconds: float) -> str:
    """The ratio is the median of puzzlekit's time over ours, on the puzzles that both solved."""
    line = f"{genre:<13}{len(times):>8}"
    for column in zip(*times, strict=True):
        solved = sum(taken <= seconds for taken in column)
        line += f"{solved:>10}{1000 * median(column):>8.0f} ms{max(column):>7.2f} s"
    ratios = [theirs / ours for ours, theirs in times if max(ours, theirs) <= seconds]
    return f"{line}{median(ratios or [math.nan]):>8.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path, metavar="DATASET")
    parser.add_argument("python", metavar="PYTHON")
    parser.add_argument("genres", nargs="*", metavar="GENRE", help=", ".join(GENRES))
    parser.add_argument("--each", type=int, default=20, metavar="N")
    parser.add_argument("--seconds", type=float, default=10, metavar="S")
    options = parser.parse_args()
    if unknown := set(options.genres) - set(GENRES):
        parser.error(f"no such genre: {', '.join(sorted(unknown))}")
    columns = "".join(f"{name:>10}{'median':>11}{'most':>9}" for name in ("tourmodel", "puzzlekit"))
    print(f"{'':<13}{'puzzles':>8}{columns}{'ratio':>8}")
    call, seconds = [options.python, "-c", PEER], options.seconds
    with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        for genre in options.genres or GENRES:
            texts = sample(options.dataset, genre, options.each)
            our_time(genre, texts[-1], seconds)  # which loads what only large boards need
            times = [
                (our_time(genre, text, seconds), peer_time(peer, genre, text, seconds))
                for text in [texts[0], *texts]
            ]
            print(report(genre, times[1:], seconds), flush=True)  # the first run loaded the libraries


if __name__ == "__main__":
    main()
