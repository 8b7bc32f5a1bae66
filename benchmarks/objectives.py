"""Turns, crossings and uncrossed paths of the knight, beside published figures.

    python -m benchmarks.objectives [ROW...] [--time-limit 60] [--seed 0]

Each row takes the whole time limit. The first two run by default; `all` runs all.

docs/performance.md gives the sources of the published figures. Uncrossed open paths are counted in moves.
"""

import argparse

import tourmodel as tm

TURNS, CROSSINGS = {"objective": "fewest-turns"}, {"objective": "fewest-crossings"}
UNCROSSED = {"objective": "longest", "uncrossed": True, "closed": False}
ROWS = {  # the keys of the model, and the published value
    "turns-20x20": (TURNS, 141),
    "uncrossed-9x9": (UNCROSSED, 47),
    "uncrossed-10x10": (UNCROSSED, 61),
    "turns-30x30": (TURNS, 289),
    "turns-50x50": (TURNS, 383),
    "crossings-20x20": (CROSSINGS, 249),
    "crossings-50x50": (CROSSINGS, 457),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each row")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.rows) - {*ROWS, "all"}:
        parser.error(f"there is no row {min(unknown)}")
    print("| Row | Reached | Bound | Published |\n|---|--:|--:|--:|")
    for name in ROWS if "all" in options.rows else options.rows or list(ROWS)[:2]:
        keys, published = ROWS[name]
        model = tm.Model(name.partition("-")[2], **keys)
        answer = tm.solve(model, seed=options.seed, time_limit=options.time_limit)
        fewer = 1 if keys is UNCROSSED else 0  # moves than squares
        print(f"| {name} | {answer.objective - fewer} | {answer.bound - fewer} | {published} |", flush=True)


if __name__ == "__main__":
    main()
