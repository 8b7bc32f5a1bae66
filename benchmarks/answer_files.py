"""Write a large answer and verify the file, beside an older checkout if one is given.

    python -m benchmarks.answer_files [--side 2000] [--format json] [--baseline FOLDER]

Each checkout has a warm process of its own, and each time is the best of `--runs`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import tourmodel as tm

ROOT = Path(__file__).resolve().parent.parent


def times_here(side, suffix, runs):
    answer = tm.solve(tm.Model(f"{side}x{side}"), time_limit=None)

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
    parser.add_argument("--baseline", type=Path, metavar="FOLDER")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        print(json.dumps(times_here(options.side, options.format, options.runs)))
        return

    def times(checkout):
        call = [sys.executable, __file__, "--here", *sys.argv[1:]]
        return json.loads(subprocess.check_output(call, env=os.environ | {"PYTHONPATH": str(checkout)}))

    ours = times(ROOT)
    theirs = times(options.baseline.resolve()) if options.baseline else (None, None)
    for work, new, old in zip(("write", "verify"), ours, theirs, strict=True):
        beside = f"  {old / new:.1f} times the speed of the baseline ({old:.2f} s)" if old else ""
        print(f"{work:<7}{new:7.2f} s{beside}")


if __name__ == "__main__":
    main()
