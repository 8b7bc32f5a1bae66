"""`tourmodel puzzle` as a whole command, over several seeds. Each puzzle's uniqueness is counted afresh."""

import argparse
import json
import statistics
import subprocess
import sys
import time

HIDATO = "--piece king --open"
CASES = {  # and the seconds that each should take at most
    "8x8 --level minimal": 5,
    f"10x10 {HIDATO} --level minimal": 5,
    f"15x15 {HIDATO} --level hard": 10,
    "8x8 --level easy": None,
    "8x8 --level medium": None,
    "8x8 --level hard": None,
    f"10x10 {HIDATO} --level easy": None,
    f"10x10 {HIDATO} --level medium": None,
    f"10x10 {HIDATO} --level hard": None,
}
LARGER = ["10x10 --level minimal", f"15x15 {HIDATO} --level minimal", f"30x30 {HIDATO} --level hard"]


def measured(case: str, seed: int) -> tuple[float, int, bool]:
    """The seconds, the clues, and whether the level was reached."""
    import tourmodel as tm

    call = [sys.executable, "-m", "tourmodel", "puzzle", *case.split(), "--seed", str(seed), "--json"]
    began = time.perf_counter()
    reply = subprocess.run(call, capture_output=True, text=True).stdout
    seconds, made = time.perf_counter() - began, json.loads(reply)
    solutions = tm.count(tm.Model(**made["model"]), limit=2, time_limit=None)
    assert solutions.count == 1, f"{case} --seed {seed} has a second solution"
    return seconds, len(made["model"]["clues"]), made["complete"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--larger", action="store_true", help="add three cases that take minutes in all")
    options = parser.parse_args()
    measured(next(iter(CASES)), 0)  # fills the caches
    print(f"{'':46}{'median':>8}{'worst':>8}{'target':>8}{'clues':>12}{'reached':>9}")
    for case in [*CASES, *LARGER * options.larger]:
        times, clues, reached = zip(*(measured(case, seed) for seed in range(options.seeds)), strict=True)
        figures = f"{statistics.median(times):8.2f}{max(times):8.2f}{CASES.get(case) or '':>8}"
        print(f"{case:46}{figures}{f'{min(clues)} to {max(clues)}':>12}{sum(reached):>9}", flush=True)


if __name__ == "__main__":
    main()
