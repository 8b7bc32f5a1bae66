"""Random models with rules, planted so that they have a tour, and how many of them `auto` solves.

    python -m benchmarks.planted_models [--models 150] [--first 0] [--time-limit 5] [--most 5000]

The boards, pieces and wraps are those of random_models.py, with 20 to 5,000 cells. By its kind, a model
gets 1 to 30 clues, 2 to 30 squares in order, or from one to all of its moves made one-way, on a log scale.
They are read off a shuffled tour, and so are the ends and given moves that some models have.

A symmetric tour has to come from `auto` itself, with another seed. So that this flatters nothing, a symmetric
board that it leaves undecided counts as a miss, though it may have no tour.
"""

import argparse
import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

import tourmodel as tm
from benchmarks import planting
from benchmarks.random_models import random_model, repaired
from tourmodel.rules.symmetry import SYMMETRIES, Symmetry

RULES = ("clues", "order", "one_way", "symmetry")
KINDS = [
    *(2 * [(rule,) for rule in RULES]),
    *itertools.combinations(RULES, 2),
    ("clues", "order", "one_way"),
]
FEWEST, MOST_NAMED = 20, 30


def planted_model(number: int, most: int, limit: float) -> tm.Model:
    kind, rng = KINDS[number % len(KINDS)], np.random.default_rng([number, 1])
    while True:
        model = random_model(int(rng.integers(1 << 31)), FEWEST, most)
        model = model.replace(title=None, start=None, end=None, require=None, forbid=None)
        if "symmetry" in kind and not (model := symmetric(model, rng)):
            continue
        answer = tm.solve(model, seed=1, time_limit=limit)
        if model.symmetry and answer.status == "unknown":
            return model
        if answer.tour and len(answer.tour) >= FEWEST:
            tour = answer.tour if model.symmetry else planting.shuffled(answer.tour, number)
            return model.replace(**basic_rules(tour, rng), **further_rules(tour, kind, rng))


def symmetric(model: tm.Model, rng: np.random.Generator) -> tm.Model | None:
    """The model with the holes of its top left quarter, or of its top half, repeated all round."""
    mask, rule = model.board.mask, Symmetry(str(rng.choice(SYMMETRIES)))
    if mask.ndim != 2:
        return None
    if rule.kind == "quarter-turn":
        mask = mask[: min(mask.shape), : min(mask.shape)]
    orbits = [np.arange(mask.size)]
    for _ in range(3):
        orbits.append(rule.image(orbits[-1], tm.Model(np.ones(mask.shape, bool)).board))
    mask = mask.ravel()[np.min(orbits, axis=0)].reshape(mask.shape)
    for _ in range(4):
        if mask.sum() < FEWEST:
            return None
        model = model.replace(board=mask, holes=())
        kept = (model if mask.all() else repaired(rng, model)).board.mask
        mask = kept.ravel()[orbits].all(axis=0).reshape(mask.shape)
    return model.replace(symmetry=rule.kind)


def basic_rules(tour: tm.Tour, rng: np.random.Generator) -> dict[str, Any]:
    squares = tour.squares
    keys = {key: squares[at] for key, at in (("start", 0), ("end", -1)) if rng.random() < 0.3}
    if rng.random() < 0.15:
        keys["require"] = [squares[at : at + 2] for at in rng.permutation(len(tour) - 1)[:3]]
    return keys


def further_rules(tour: tm.Tour, kind: tuple[str, ...], rng: np.random.Generator) -> dict[str, Any]:
    named, moves = min(MOST_NAMED, len(tour) // 2), len(tour.model.moves.to) // 2
    ranges = {"clues": (1, named), "order": (2, named), "one_way": (1, moves)}
    return {
        key: getattr(planting, key)(tour, round(math.exp(rng.uniform(*np.log(ranges[key])))), rng)
        for key in kind
        if key in ranges
    }


def described(model: tm.Model) -> str:
    rules = (
        model.symmetry if key == "symmetry" else f"{key} {len(rule.parts)}"
        for key, rule in model.rules.items()
    )
    return f"{'closed' if model.closed else 'open'} {model}: {', '.join(rules)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=int, default=150)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=5)
    parser.add_argument("--most", type=int, default=5000, help="cells")
    options = parser.parse_args()
    for board, keys in (
        ("4x500", {}),
        ("41x41", {"piece": "king"}),
        ("20x20", {"order": ["a1", "h8", "a2"]}),
    ):
        tm.solve(tm.Model(board, **keys), time_limit=None)  # load the solvers and the compiled code

    tried, solved, times = Counter[str](), Counter[str](), []
    for number in range(options.first, options.first + options.models):
        model = planted_model(number, options.most, options.time_limit)
        answer, kind = tm.solve(model, time_limit=options.time_limit), " + ".join(KINDS[number % len(KINDS)])
        tried[kind] += 1
        solved[kind] += bool(answer.tour)
        times.append(answer.seconds)
        if not answer.tour:
            print(f"{number}: {answer.status}, {described(model)}", flush=True)
    for kind, count in tried.items():
        print(f"{kind}: {solved[kind]} of {count}")
    print(f"solved within {options.time_limit:g} s: {solved.total() / options.models:.1%}")
    print(f"median {np.median(times):.3f} s")


if __name__ == "__main__":
    main()
