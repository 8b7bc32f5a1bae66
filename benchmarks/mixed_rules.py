"""One rule of each kind with each objective, beside the same board without the rule.

    python -m benchmarks.mixed_rules [--side 60] [--time-limit 10] [--rule NAME]... [--objective NAME]...

The board is solved without rules, and each rule is read off that tour, numbered from elsewhere. So the
model has a tour as good. A cell gives the value reached over that one, or without an objective the seconds
taken and the peak memory. Each is a fresh process, and loading its compiled code is on the clock.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import tourmodel as tm
from benchmarks import planting
from benchmarks.fresh_process import memory_status

OBJECTIVES = ("none", "cheapest", "fewest-turns", "fewest-crossings")
PRICED_MOVES = 20_000


def sums(tour, rng):
    steps = rng.permutation(len(tour))[:3]
    return {"sums": [{"squares": tour.board.squares(tour.cells[steps]), "total": int(steps.sum()) + 3}]}


def marks(tour, rng):
    """One square in fifty says whether the tour turns there."""
    points = tour.board.points(tour.cells)
    turns = (2 * points != np.roll(points, 1, 0) + np.roll(points, -1, 0)).any(axis=1)
    steps = rng.permutation(len(tour))[: len(tour) // 50]
    marked = zip(tour.board.squares(tour.cells[steps]), turns[steps].astype(int).tolist(), strict=True)
    return {"maps": {"mark": dict(marked)}, "constraints": ["all(turns(s) == mark[s] for s in where(mark))"]}


def precedences(tour, rng):
    pairs = [planting.order(tour, 2, rng) for _ in range(5)]
    return {"constraints": [f"step(square{a}) < step(square{b})" for a, b in pairs]}


RULES = {
    "clues": lambda tour, rng: {"clues": planting.clues(tour, 6, rng)},
    "order": lambda tour, rng: {"order": planting.order(tour, 8, rng)},
    "one-way": lambda tour, rng: {"one_way": planting.one_way(tour, len(tour) // 20, rng)},
    "sums": sums,
    "marks": marks,
    "precedences": precedences,
}


def plain_keys(side, objective, rng):
    keys = {"board": f"{side}x{side}", "objective": None if objective == "none" else objective}
    if objective == "cheapest":
        model = tm.Model(keys["board"])
        moves = model.board.points(rng.permutation(model.moves.pairs())[:PRICED_MOVES]).tolist()
        keys["costs"] = [{"move": move, "cost": int(rng.integers(2, 20))} for move in moves]
    return keys


def solved(keys, time_limit):
    answer = tm.solve(tm.Model(**keys), time_limit=time_limit)
    return answer.status, answer.objective, answer.seconds, memory_status("VmHWM")


def column(options, objective):
    rng = np.random.default_rng(0)
    keys = plain_keys(options.side, objective, rng)
    plain = tm.solve(tm.Model(**keys), seed=1, time_limit=options.time_limit)
    tour = tm.Tour(plain.model, np.roll(plain.tour.cells, int(rng.integers(len(plain.tour))))[::-1].copy())
    for rule in options.rule or RULES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            task = pool.submit(solved, keys | RULES[rule](tour, rng), options.time_limit)
            status, value, seconds, peak = task.result()
        if status != "tour":
            yield "undecided" if status == "unknown" else "WRONG"
        elif value is None:
            yield f"{seconds:.1f} s, {peak / 1e6:,.0f} MB"
        else:
            yield f"{value / plain.objective:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--side", type=int, default=60)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--rule", action="append", choices=RULES)
    parser.add_argument("--objective", action="append", choices=OBJECTIVES)
    options = parser.parse_args()
    tm.solve(tm.Model("20x20", constraints=["step(c3) == 2 * step(k9)"]), time_limit=None)  # compile
    columns = {objective: list(column(options, objective)) for objective in options.objective or OBJECTIVES}
    print(f"| Rule | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in zip(options.rule or RULES, *columns.values(), strict=True):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
