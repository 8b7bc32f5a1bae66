"""Time tours with equal sums of steps: by `auto`, which has streamliners, and by `cpsat`, which has none.

python -m benchmarks.magic [--seconds S]
"""

import argparse

import tourmodel as tm

MAGIC = ["rows", "columns"]
MODELS = {
    "knight 8x8, magic": tm.Model("8x8", closed=False, sums=MAGIC),
    "knight 8x8, magic, closed": tm.Model("8x8", sums=MAGIC),
    "knight 8x8, rows": tm.Model("8x8", closed=False, sums=["rows"]),
    "knight 12x12, rows": tm.Model("12x12", closed=False, sums=["rows"]),
    "knight 12x12, magic": tm.Model("12x12", closed=False, sums=MAGIC),
    "king 8x8, magic": tm.Model("8x8", piece="king", closed=False, sums=MAGIC),
    "king 16x16, magic": tm.Model("16x16", piece="king", closed=False, sums=MAGIC),
}
STRATEGIES = ("auto", "cpsat")


def timed(model: tm.Model, strategy: str, seconds: float) -> str:
    answer = tm.solve(model, strategy=strategy, time_limit=seconds)
    return f"{answer.seconds:.2f} s" if answer.tour else "undecided"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=15, metavar="S")
    seconds = parser.parse_args().seconds
    tm.solve(tm.Model("6x6"), strategy="cpsat")  # loads the solver
    print(f"{'':<28}" + "".join(f"{strategy:>12}" for strategy in STRATEGIES))
    for name, model in MODELS.items():
        times = "".join(f"{timed(model, strategy, seconds):>12}" for strategy in STRATEGIES)
        print(f"{name:<28}{times}", flush=True)


if __name__ == "__main__":
    main()
