"""Write a large answer and verify the file, beside numpy's own file of the same tour.

    python -m benchmarks.answer_files [--side 2000] [--format json]

Each time is the best of `--runs`.
"""

import argparse
import sys
import tempfile
import timeit
from pathlib import Path

import tourmodel as tm


def times(answer, suffix, runs):
    def write():
        tm.save(answer, path)

    def verify():
        if faults := tm.verify(path).faults:
            sys.exit(faults[0])

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"tour.{suffix}"
        writing = timeit.repeat(write, lambda: path.unlink(missing_ok=True), number=1, repeat=runs)
        return min(writing), min(timeit.repeat(verify, number=1, repeat=runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--side", type=int, default=2000)
    parser.add_argument("--format", default="json", choices=["json", "csv", "txt", "npy"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    answer = tm.solve(tm.Model(f"{options.side}x{options.side}"), time_limit=None)
    ours, binary = (times(answer, suffix, options.runs) for suffix in (options.format, "npy"))
    for work, seconds, least in zip(("write", "verify"), ours, binary, strict=True):
        print(f"{work:<7}{seconds:7.2f} s, {seconds / least:.1f} times as long as .npy")


if __name__ == "__main__":
    main()
