"""Time the count of closed knight's tours, beside Graphillion if it is installed.

    python -m benchmarks.counting

Each run is a fresh process, and each row is the quickest of three. "count" is the time from the board to
the number, with the libraries loaded. "process" adds Python's start and that loading.
"""

import json
import resource
import subprocess
import sys
import time
from importlib.util import find_spec

RUNS = 3


def by_tourmodel(rows, columns):
    import tourmodel as tm

    return tm.count(tm.Model(f"{rows}x{columns}"), time_limit=None).count


def by_graphillion(rows, columns):
    from graphillion import GraphSet

    squares = [(column, row) for column in range(columns) for row in range(rows)]
    moves = [(a, b) for a in squares for b in squares if a < b and abs((a[0] - b[0]) * (a[1] - b[1])) == 2]
    GraphSet.set_universe(moves, traversal="as-is")  # along the long side, which beats its default
    return GraphSet.cycles(is_hamilton=True).len()


COUNTERS = {"tourmodel": by_tourmodel, "graphillion": by_graphillion}


def count_here(library, board):
    COUNTERS[library](3, 10)  # loads the library
    began = time.perf_counter()
    tours = COUNTERS[library](*map(int, board.split("x")))
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"tours": tours, "count": seconds, "peak": peak}))


def run_once(library, board):
    began = time.perf_counter()
    reply = subprocess.run([sys.executable, __file__, library, board], check=True, stdout=subprocess.PIPE)
    return json.loads(reply.stdout) | {"process": time.perf_counter() - began}


def measure(library, board):
    row = min((run_once(library, board) for _ in range(RUNS)), key=lambda row: row["process"])
    figures = f"{row['count']:>7.2f} s {row['process']:>7.2f} s {row['peak'] / 1e6:>7,.0f} MB"
    print(f"{library:<12} {board:<5} {row['tours']:>14,} {figures}", flush=True)
    return row


def main():
    print(f"{'':<12} {'board':<5} {'tours':>14} {'count':>9} {'process':>9} {'peak':>10}")
    ours = measure("tourmodel", "5x12")
    measure("tourmodel", "6x8")
    if not find_spec("graphillion"):
        print("Skipped the row graphillion 5x12: Graphillion is not installed (pip install graphillion).")
        return
    theirs = measure("graphillion", "5x12")
    if theirs["tours"] != ours["tours"]:
        sys.exit("The two counts of 5x12 differ.")
    count, process = (theirs[key] / ours[key] for key in ("count", "process"))
    print(f"Graphillion's time over ours on 5x12: {count:.1f} for the count, {process:.1f} for the process.")


if __name__ == "__main__":
    count_here(*sys.argv[1:]) if len(sys.argv) > 1 else main()
