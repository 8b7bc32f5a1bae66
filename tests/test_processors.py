"""A seed gives the same result whichever of numpy's vector paths the processor has.

Run as a script, this prints a fingerprint of each result.
"""

import hashlib
import json
import os
import subprocess
import sys

import numpy as np

import tourmodel as tm

SEEDS = (0, 1, 2)


def woven(seed):
    models = [
        tm.Model("40x40", holes=[(7, 7), (20, 21)]),
        tm.Model("31x31", piece="zebra", wrap="torus"),
        tm.Model("25x25", closed=False, start=(12, 12)),
    ]
    return [tm.solve(m, strategy="weave", seed=seed, time_limit=None).tour.cells.tolist() for m in models]


def annealed(seed):
    models = [
        tm.Model("20x20", constraints=["step(c3) + 50 == step(k9)", "straight(e5)"]),
        tm.Model("16x16", closed=False, piece="king", sums=[{"squares": ["c3", "h8"], "total": 200}]),
    ]
    answers = [tm.solve(model, seed=seed, time_limit=None) for model in models]
    assert {answer.strategy for answer in answers} == {"local-search"}
    return [answer.tour.cells.tolist() for answer in answers]


def bottlenecks(seed):
    necks = "\n".join(["...#...#...#...", "." * 15, "...#...#...#..."])
    models = [tm.Model("4x20"), tm.Model("40x4"), tm.Model(necks, piece="king")]
    reasons = [tm.solve(model, seed=seed, time_limit=None).reason for model in models]
    assert {reason.kind for reason in reasons} == {"bottleneck"}
    groups = [group for reason in reasons for group in (*reason.proof.weights, *reason.proof.regions)]
    return [(int(weight), np.asarray(cells).tolist()) for weight, cells in groups]


def thinned_count(seed):
    from tourmodel.search.exact.frontier.counting import count_cycles
    from tourmodel.search.exact.frontier.sweep import Sweep
    from tourmodel.search.job import Job

    count, exact = count_cycles(Sweep.of(tm.Model("8x6"), np.arange(48)), Job(), keep=3000 + 500 * seed)
    assert count and not exact
    return count


def fingerprints():
    return {
        f"{work.__name__}, seed {seed}": hashlib.sha256(repr(work(seed)).encode()).hexdigest()
        for work in (woven, annealed, bottlenecks, thinned_count)
        for seed in SEEDS
    }


def reverse_open_ties():
    """Where a sort leaves ties open, settle them the other way. That shows on any processor."""
    argsort = np.argsort

    def last_first(values, axis=-1, kind=None, **options):
        if kind in ("stable", "mergesort") or options:
            return argsort(values, axis, kind, **options)
        return np.shape(values)[axis] - 1 - argsort(np.flip(values, axis), axis, "stable")

    np.argsort = last_first
    np.argpartition = lambda values, _, axis=-1: last_first(values, axis)


def vector_paths():
    return np.show_config("dicts")["SIMD Extensions"].get("found", [])


def test_the_same_results_without_the_vector_paths():
    switched_off = [*os.environ.get("NPY_DISABLE_CPU_FEATURES", "").split(), *vector_paths()]
    environment = os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(switched_off)}
    here = fingerprints()
    assert json.loads(subprocess.check_output([sys.executable, __file__], env=environment)) == here


if __name__ == "__main__":
    assert not vector_paths()
    reverse_open_ties()
    print(json.dumps(fingerprints()))
