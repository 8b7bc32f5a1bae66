import itertools

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_tour import tour_faults
from tourmodel.problem.problem import Problem
from tourmodel.search.exact.backtrack import tours
from tourmodel.search.heuristic.cheapest import method
from tourmodel.search.heuristic.cheapest.search import Search
from tourmodel.search.job import Job


def priced(model, seed, kind="move", prices=(0, 20), one_way=0):
    rng, board = np.random.default_rng(seed), model.board
    pairs = rng.permuted(model.moves.pairs(), axis=1)
    moves = board.points(board.cells[pairs]).tolist()
    costs = [{kind: move, "cost": int(rng.integers(*prices))} for move in moves]
    return model.replace(
        objective="cheapest", costs=costs, one_way=[move for move in moves if rng.random() < one_way]
    )


def after(turns, model, best=None):
    job = Job(workers=2)
    job.best = best
    outcomes = list(itertools.islice(method.turns(Problem(model), job), turns))
    assert job.best is None or not tour_faults(job.best)
    assert not any(outcomes) or job.is_optimal
    return job


@pytest.mark.parametrize(
    "keys",
    [{}, {"prices": (10**9 - 9, 10**9)}, {"kind": "arc"}, {"one_way": 0.2}, {"kind": "arc", "one_way": 0.3}],
    ids=str,
)
def test_it_agrees_with_the_oracle(keys):
    solved = 0
    for seed in range(60):
        model = priced(small_model(seed, most=9), seed, **keys)
        if len(model.moves.to) > 44:
            continue
        every = list(tours(model, Job()))
        job = after(
            method.FIRST_PROOF + 1,
            model,
            max(every, key=lambda tour: tour.value) if every and seed % 2 else None,
        )
        if not every:
            assert job.best is None
        elif Problem(model).graph.size >= 3:
            assert job.best.value == job.bound == min(tour.value for tour in every), seed
            solved += 1
    assert solved > 5


@pytest.mark.parametrize("closed", [True, False])
def test_the_first_turn_comes_near_the_bound_on_a_priced_board(closed):
    job = after(1, priced(tm.Model("30x30", closed=closed), 0, prices=(2, 20)))
    assert job.bound <= job.best.value <= 1.02 * job.bound


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("kind", ["move", "arc"])
def test_branch_and_cut_closes_the_gap_from_any_tour(kind, closed, monkeypatch):
    monkeypatch.setattr(Search, "improve", lambda search, steps: None)
    monkeypatch.setattr(method, "ASCENT_STEPS", 3)
    for seed in range(4):
        model = priced(tm.Model("3x4", piece="king", closed=closed, require=["a1-b2"]), seed, kind)
        job = after(12, model)
        assert job.best.value == job.bound == tm.solve(model, strategy="cpsat", time_limit=None).objective


def test_the_bound_sees_the_way_between_distant_clusters():
    rng = np.random.default_rng(0)
    points = rng.integers(100_000, size=(6, 1, 2)) + rng.integers(100, size=(6, 15, 2))
    graph = nx.Graph()
    for (a, here), (b, there) in itertools.combinations(enumerate(points.reshape(-1, 2)), 2):
        graph.add_edge(a, b, weight=round(np.hypot(*(here - there))))
    job = after(2, tm.Model(graph, objective="cheapest"))
    assert 0.98 * job.best.value <= job.bound <= job.best.value


@pytest.mark.parametrize("prices", [(0, 20), (0, 10**9)], ids=str)
def test_auto_proves_the_optimum_that_cp_sat_proves(prices):
    model = priced(tm.Model("6x6"), 0, prices=prices)
    answer = tm.solve(model, time_limit=None)
    assert answer.objective == answer.bound == tm.solve(model, strategy="cpsat", time_limit=None).objective
