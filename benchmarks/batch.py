"""`tourmodel batch` on small boards, beside a plain Python loop over `solve`. Both are whole processes."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time

LOOP = """
import sys, tourmodel as tm
for size in sys.argv[1:]:
    assert tm.solve(tm.Model(size)).status != "unknown"
"""


def seconds(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    from tourmodel.experiments.ranges import sizes_in

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", default="1..20x1..25", help="a range; the default has 500 boards")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    sizes, batch = sizes_in(options.boards), ["-m", "tourmodel", "batch", options.boards]
    with tempfile.TemporaryDirectory() as folder:
        ways = {
            "a Python loop": ["-c", LOOP, *sizes],
            "batch": batch,
            "batch, writing both files": [*batch, "--afresh", f"-o{folder}/a.jsonl", f"-o{folder}/a.csv"],
            "batch --jobs 2": [*batch, "--jobs", "2"],
        }
        seconds(*ways["a Python loop"])  # compiles
        rounds = [[seconds(*way) for way in ways.values()] for _ in range(options.repeats)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{len(sizes)} boards, the median of {options.repeats} rounds")
    for name, median in zip(ways, medians, strict=True):
        print(f"{name:28}{median:7.2f} s{median / medians[0]:6.2f} times the loop")


if __name__ == "__main__":
    main()
