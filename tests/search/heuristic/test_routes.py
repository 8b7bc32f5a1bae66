"""The methods for large boards, tried on small ones beside CP-SAT, and then on large ones."""

import random

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.search.heuristic.routes import by_paths
from tourmodel.search.job import Job


def random_keys(seed, boards):
    rng = random.Random(seed)
    model = tm.Model(**rng.choice(boards), closed=rng.random() < 0.5)
    squares, moves = (rng.sample(list(items), len(items)) for items in (model.graph, model.graph.edges))
    moves = [tuple(rng.sample(move, 2)) for move in moves]
    offers = {"start": moves[0][0], "end": moves[0][1], "require": moves[1:2], "forbid": moves[2:3]}
    model = model.replace(**{key: value for key, value in offers.items() if rng.random() < 0.3})
    return rng, model, squares, moves


def costs(rng, moves):
    return [{rng.choice(["move", "arc"]): move, "cost": rng.randint(0, 9)} for move in moves]


def exactly(model):
    return tm.solve(model, strategy="cpsat", workers=1, time_limit=None)


def test_paths_between_stops_never_beat_the_optimum_nor_bound_it_wrongly():
    met = refuted = 0
    for seed in range(60):
        boards = [{"board": "4x5"}, {"board": "4x4", "piece": "wazir"}, {"board": "4x4", "piece": "camel"}]
        rng, model, squares, moves = random_keys(seed, boards)
        keys = {"order": squares[3:6], "one_way": moves[3:9], "costs": costs(rng, moves)}
        keys = {key: value for key, value in keys.items() if rng.random() < 0.4}
        model = model.replace(visit=squares[: rng.randint(0, 3)], objective="cheapest", **keys)
        outcome, optimum = by_paths(model, job := Job()), exactly(model).objective
        if isinstance(outcome, tm.Reason):
            refuted += 1
            assert optimum is None, repr(model)
        elif optimum is not None:
            assert (job.bound or 0) <= optimum, repr(model)
        if job.best is not None:
            assert tour_faults(job.best) == [] and job.best.value >= optimum
            met += job.is_optimal
    assert met >= 15 and refuted


def test_the_shortest_loop_through_three_squares_of_a_large_board():
    model = tm.Model("300x300", piece="wazir", visit=[(0, 0), (299, 100), (100, 299)], objective="cheapest")
    answer = tm.solve(model, time_limit=None)
    assert answer.objective == answer.bound == 4 * 299


def test_many_squares_to_visit_on_a_large_board():
    visit = [(row, column) for row in range(0, 300, 20) for column in range(0, 300, 20)]
    assert tm.solve(tm.Model("301x301", visit=visit), time_limit=None).status == "tour"


def test_the_cheapest_tour_of_a_large_board_keeps_to_the_cheap_leap():
    model = tm.Model(
        "300x300", piece="knight+wazir", costs=[{"leap": [0, 1], "cost": 5}], objective="cheapest"
    )
    answer = tm.solve(model, time_limit=None)
    assert answer.objective == answer.bound == 90_000


@pytest.mark.parametrize("closed", [True, False])
def test_a_large_directed_graph(closed):
    graph = nx.gnm_random_graph(2000, 6000, seed=1, directed=True)
    nx.add_cycle(graph, random.Random(1).sample(range(2000), 2000))
    squares = tm.solve(tm.Model(graph, closed=closed), time_limit=None).tour.squares
    assert nx.is_path(graph, squares + squares[:1] * closed) and len(squares) == 2000


def test_a_few_one_way_moves_on_a_large_board():
    model = tm.Model("300x300", one_way=[((0, 0), (1, 2)), ((299, 299), (298, 297)), ((5, 5), (6, 7))])
    assert tm.solve(model, time_limit=None).status == "tour"


@pytest.mark.parametrize("objective", [None, "cheapest"])
def test_one_square_to_visit_on_a_board_without_moves(objective):
    model = tm.Model("1x70", closed=False, visit=[(0, 0)], objective=objective)
    assert tm.solve(model, time_limit=None).tour.squares == [(0, 0)]
    assert tm.solve(model.replace(closed=True), time_limit=None).status == "impossible"
    assert tm.solve(model.replace(visit=[(0, 0), (0, 9)]), time_limit=None).status == "impossible"
