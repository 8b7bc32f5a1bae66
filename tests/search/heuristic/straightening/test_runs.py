"""Runs are bounded by work and not by time, so they give the same tours on a loaded machine."""

import itertools

import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.search.heuristic.straightening.cover import BoardCover
from tourmodel.search.heuristic.straightening.parallel_lines import lay_lines
from tourmodel.search.heuristic.straightening.runs import Run
from tourmodel.search.heuristic.straightening.windows import Window
from tourmodel.search.job import Job

TURNS, CROSSINGS = {"objective": "fewest-turns"}, {"objective": "fewest-crossings"}
MODELS = {
    "open": tm.Model("15x15", closed=False, **TURNS),
    "open, from a start": tm.Model("15x15", closed=False, start=(7, 7), **CROSSINGS),
    "open, to an end": tm.Model("14x14", closed=False, end=(0, 0), **TURNS),
    "open, both ends": tm.Model("14x14", closed=False, start=(7, 7), end=(2, 3), **CROSSINGS),
    "closed, both ends": tm.Model("14x14", start=(7, 7), end=(6, 5), **TURNS),
    "given moves": tm.Model("14x14", require=[((5, 5), (7, 6))], forbid=[((7, 7), (8, 5))], **CROSSINGS),
    "holes": tm.Model("16x16", holes=[(7, 7), (7, 8), (0, 0), (0, 15)], **CROSSINGS),
    "strip": tm.Model("3x60", **CROSSINGS),
    "king": tm.Model("15x15", piece="king", **TURNS),
    "zebra": tm.Model("20x20", piece="zebra", **CROSSINGS),
    "leaps in line": tm.Model("9x9", piece=[[0, 1], [0, 2]], **TURNS),
    "hexagons": tm.Model("14x14", tiling="hex", **TURNS),
    "hexagons, with holes": tm.Model("14x14", tiling="hex", holes=[(6, 6)], **CROSSINGS),
    "box": tm.Model("6x6x6", **TURNS),
}


def job_with_a_tour(model, seed=0):
    job = Job()
    job.offer(tm.Tour(model, tm.solve(model.replace(objective=None), seed=seed, time_limit=None).tour.cells))
    return job


WAYS = {
    "afresh": lambda run: run.start_afresh(run.model.geometry.forward_leaps[0]),
    "further": lambda run: run.go_further(2),
    "melted": Run.melt,
}


# A melted strip falls into cycles that seldom join again.
@pytest.mark.parametrize(("name", "way"), sorted({*itertools.product(MODELS, WAYS)} - {("strip", "melted")}))
def test_a_run_betters_a_poor_tour_and_keeps_the_rules(name, way):
    """The worst of a few tours leaves room to gain, and one run in several must find it."""
    model = MODELS[name]
    job = max((job_with_a_tour(model, seed) for seed in range(4)), key=lambda job: job.best.value)
    before = job.best.value
    for seed in range(8):
        WAYS[way](Run(model, job, np.random.default_rng(seed), walks=10))
        assert tour_faults(job.best) == []
        if job.best.value < before:
            break
    assert job.best.value < before


@pytest.mark.parametrize(
    ("board", "objective", "published"),
    [("20x20", TURNS, 191), ("20x20", CROSSINGS, 249), ("50x50", TURNS, 509), ("50x50", CROSSINGS, 632)],
)
def test_one_run_beats_the_published_construction(board, objective, published):
    model = tm.Model(board, **objective)
    job = job_with_a_tour(model)
    Run(model, job, np.random.default_rng(0), walks=20).start_afresh((1, 2))
    assert tour_faults(job.best) == []
    assert job.best.value < published


@pytest.mark.parametrize("name", ["open", "holes"])
def test_a_run_offers_the_same_tours_whatever_the_clock_says(name, monkeypatch):
    def offers(clock):
        job, tours = job_with_a_tour(MODELS[name]), []
        with monkeypatch.context() as patch:
            patch.setattr(Job, "elapsed", property(lambda _: next(clock)))
            patch.setattr(job, "offer", lambda tour: tours.append(tour.cells.tolist()))
            Run(MODELS[name], job, np.random.default_rng(0), walks=10).start_afresh((1, 2))
        return tours

    assert offers(itertools.repeat(0)) == offers(itertools.count()) != []


@pytest.mark.parametrize("name", MODELS)
def test_the_prices_of_a_whole_board_add_up_to_the_value(name):
    model = MODELS[name].replace(start=None, end=None, require=[])
    tour = job_with_a_tour(model).best
    patch = Window(BoardCover(model, tour), np.arange(model.board.size)).patch
    pairs = patch.price[np.unique(patch.held)].sum() // 2
    assert tour.value == (pairs if patch.weight == 1 else len(tour) - 2 * (not model.closed) + pairs)


def test_lining_up_leaves_the_middle_straight():
    cover = lay_lines(tm.Model("60x60", **TURNS), (1, 2), Job(), np.random.default_rng(0))
    assert not cover.is_bent(np.arange(3600)).reshape(60, 60)[12:-12, 12:-12].any()


def test_lining_up_a_board_without_a_cover_fails():
    assert lay_lines(tm.Model("7x7", **TURNS), (1, 2), Job(), np.random.default_rng(0)) is None
