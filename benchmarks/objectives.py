"""Turns and crossings of closed knight's tours, beside a published construction.

    python -m benchmarks.objectives [--time-limit 60] [--seed 0]

The construction is that of Besa, Johnson, Mamano, Osegueda and Williams, "Taming the Knight's Tour"
(arXiv:1904.02824). Its figures come from their generator at github.com/nmamano/MinCrossingsKnightsTour.
That repository also reports later constructions, such as 8n - 14 turns on n x n for even n from 48.
"""

import argparse

import tourmodel as tm

PUBLISHED = {
    "20x20": {"turns": 191, "crossings": 249},
    "30x30": {"turns": 289, "crossings": 374},
    "50x50": {"turns": 509, "crossings": 632},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each row")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Board | Fewest | tourmodel | Published | Bound |\n|---|---|---|---|---|")
    for board, figures in PUBLISHED.items():
        for measure, published in figures.items():
            model = tm.Model(board, objective=f"fewest-{measure}")
            answer = tm.solve(model, seed=options.seed, time_limit=options.time_limit)
            print(f"| {board} | {measure} | {answer.objective} | {published} | {answer.bound} |", flush=True)
    print("\nPublished: Besa, Johnson, Mamano, Osegueda and Williams, arXiv:1904.02824.")


if __name__ == "__main__":
    main()
