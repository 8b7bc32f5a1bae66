"""Time exact counts, beside Graphillion if it is installed.

    python -m benchmarks.counting [ROW...] [--runs N]

Each run is a fresh process, and each figure is of the quickest run. "count" is the time from the board to
the number, with the libraries loaded. "process" adds Python's start and that loading. The row "first" has
an empty cache, so its "process" includes the compiling. The long rows run only if they are named.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SLOW = 4  # seconds from which a run is not repeated

# The keys of the model, the options of the count, and the published value if there is one.
ROWS = {
    "first": ({"board": "6x6"}, {}, 9862),
    "6x6": ({"board": "6x6"}, {}, 9862),
    "5x12": ({"board": "5x12"}, {}, 4557702762),
    "3x2000": ({"board": "3x2000"}, {}, None),
    "5x100": ({"board": "5x100"}, {}, None),
    "6x8": ({"board": "6x8"}, {}, 55488142),
    "open-6x6": ({"board": "6x6", "closed": False}, {"directed": True}, 6637920),
    "7x8": ({"board": "7x8"}, {}, 34524432316),
    "half-turn-8x8": ({"board": "8x8", "symmetry": "half-turn"}, {}, 2432932),
    "holes-7x8": ({"board": "7x8", "holes": ["c3", "f5"]}, {}, None),
    "king-9x9": ({"board": "9x9", "piece": "king"}, {}, None),
    "wazir-14x14": ({"board": "14x14", "piece": "wazir"}, {}, 56126499620491437281263608),
}
LONG_ROWS = {
    "open-7x7": ({"board": "7x7", "closed": False}, {"directed": True}, 165575218320),
    "8x8": ({"board": "8x8"}, {}, 13267364410532),
    "holes-8x8": ({"board": "8x8", "holes": ["d4", "e4"]}, {}, None),
    "distinct-8x8": ({"board": "8x8"}, {"distinct": True}, 1658420855433),
}


def by_tourmodel(keys, options):
    import tourmodel as tm

    result = tm.count(tm.Model(**keys), time_limit=None, **options)
    return result.count if result.complete else sys.exit(result.note)


def by_graphillion(keys, _):
    from graphillion import GraphSet

    rows, columns = map(int, keys["board"].split("x"))
    squares = [(column, row) for column in range(columns) for row in range(rows)]
    moves = [(a, b) for a in squares for b in squares if a < b and abs((a[0] - b[0]) * (a[1] - b[1])) == 2]
    GraphSet.set_universe(moves, traversal="as-is")  # along the long side, which beats its default
    return GraphSet.cycles(is_hamilton=True).len()


def count_here(library, row):
    counter = by_graphillion if library == "graphillion" else by_tourmodel
    counter({"board": "3x10"}, {})  # loads the library
    began = time.perf_counter()
    tours = counter(*(ROWS | LONG_ROWS)[row][:2])
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"tours": hex(tours), "count": seconds, "peak": peak}))


def run_once(library, row):
    with tempfile.TemporaryDirectory() as empty:
        settings = {"PYTHONPATH": str(ROOT)} | ({"NUMBA_CACHE_DIR": empty} if row == "first" else {})
        call, began = [sys.executable, __file__, row, "--here", library], time.perf_counter()
        reply = subprocess.run(call, check=True, stdout=subprocess.PIPE, env=os.environ | settings)
        return json.loads(reply.stdout) | {"process": time.perf_counter() - began}


def measure(library, row, runs, ours=None):
    done = [run_once(library, row)]
    while len(done) < runs and done[0]["process"] < SLOW:
        done.append(run_once(library, row))
    best = min(done, key=lambda run: run["process"])
    line = f"{row:<13} {library:<12} {best['count']:>7.2f} s {best['process']:>7.2f} s"
    line += f" {best['peak'] / 1e6:>7,.0f} MB"
    if ours:
        line += "  times ours: " + ", ".join(
            f"{best[key] / ours[key]:.1f}" for key in ("count", "process", "peak")
        )
    print(line, flush=True)
    expected = int(ours["tours"], 16) if ours else (ROWS | LONG_ROWS)[row][2]
    if expected not in (None, int(best["tours"], 16)):
        sys.exit(f"The count of {row} by {library} is not the one expected.")
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS | LONG_ROWS))
    parser.add_argument("--runs", type=int, default=3, metavar="N")
    parser.add_argument("--here", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS | LONG_ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if arguments.here:
        count_here(arguments.here, *arguments.rows)
        return
    print(f"{'':<26} {'count':>9} {'process':>9} {'peak':>10}")
    for row in arguments.rows or ROWS:
        ours = measure("tourmodel", row, arguments.runs)
        if row == "5x12" and find_spec("graphillion"):
            measure("graphillion", row, arguments.runs, ours)
        elif row == "5x12":
            print("Skipped Graphillion, which is not installed (pip install graphillion).")


if __name__ == "__main__":
    main()
