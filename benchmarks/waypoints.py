"""A dozen clues, or twenty squares in order, on large boards: how many `auto` solves, and how quickly.

    python -m benchmarks.waypoints [--seeds 10] [--time-limit 15]

The rules are read off a well-shuffled tour, so every model has one. The baseline is the time of the weave on
the same board without them.
"""

import argparse
import itertools

import numpy as np

import tourmodel as tm
from benchmarks import planting
from benchmarks.random_models import repaired

ROWS = (  # the side, the piece, and the share of holes
    (30, "knight", 0),
    (100, "knight", 0),
    (60, "knight", 0.05),
    (50, "zebra", 0),
    (50, "king", 0.1),
    (50, "wazir", 0),
)
RULES = {"clues": (planting.clues, 12), "order": (planting.order, 20)}


def plain_answer(side: int, piece: str, holes: float, closed: bool) -> tm.Answer:
    """That of the first random board that has a tour."""
    for seed in itertools.count():
        rng = np.random.default_rng(seed)
        model = repaired(rng, tm.Model(rng.random((side, side)) >= holes, piece=piece, closed=closed))
        if tm.solve(model).tour:
            return tm.solve(model)
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--time-limit", type=float, default=15)
    options = parser.parse_args()
    tm.solve(tm.Model("20x20", clues={"a1": 1, "a2": 100}), time_limit=None)  # load the compiled code

    print("| Board | Tour | Rule | Solved | Median, s | Slowest, s | Without the rule, s |")
    print("|---|---|---|---|---|---|---|")
    for row, closed in itertools.product(ROWS, (True, False)):
        plain = plain_answer(*row, closed)
        tour = planting.shuffled(plain.tour, 0)
        for key, (plant, number) in RULES.items():
            models = (
                tour.model.replace(**{key: plant(tour, number, np.random.default_rng(seed))})
                for seed in range(options.seeds)
            )
            answers = [tm.solve(model, time_limit=options.time_limit) for model in models]
            solved, times = sum(bool(a.tour) for a in answers), [a.seconds for a in answers]
            print(
                f"| {tour.model} | {'closed' if closed else 'open'} | {key} | {solved} of {options.seeds} "
                f"| {np.median(times):.2f} | {max(times):.2f} | {plain.seconds:.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
