"""The elimination and the gadgets, against the backtracker and against theorems."""

import itertools
import random

import networkx as nx
import pytest

import tourmodel as tm
from tests.graphs import directed_as_undirected, petersen, substituted
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.errors import OutOfTimeError
from tourmodel.problem.problem import Problem
from tourmodel.search.exact.decomposition import gadgets, parts, strategy
from tourmodel.search.job import Job

# How far parts grow, how many states one may have, and how many a gadget may have.
LIMITS = {
    "elimination alone": (14, 1 << 12, 32),
    "single moves": (0, 1 << 12, 32),
    "small gadgets": (3, 1 << 12, 32),
    "large gadgets": (5, 1 << 12, 32),
    "split gadgets": (5, 1 << 12, 3),
    "parts that overflow": (14, 6, 32),
}


def has_tour(model, job=None):
    outcome = next(filter(None, strategy.turns(Problem(model), job or Job())))
    assert not (isinstance(outcome, Tour) and tour_faults(outcome))
    return isinstance(outcome, Tour)


def random_model(seed):
    """A sparse graph, less a few edges and with a few more, and perhaps with ends and given moves."""
    rng = random.Random(seed)
    size = rng.randrange(6, 20, 2)
    graph = nx.random_regular_graph(rng.choice([3, 3, 4]), size, seed)
    graph.remove_edges_from(rng.sample(sorted(graph.edges), rng.randrange(5)))
    graph.add_edges_from(rng.sample(range(size), 2) for _ in range(rng.randrange(3)))
    closed = rng.random() < 0.7
    given = rng.sample(range(size), 0 if closed else rng.randrange(3))
    ends = dict(zip(["start", "end"], given, strict=False))
    return tm.Model(graph, closed=closed, require=rng.sample(sorted(graph.edges), rng.randrange(4)), **ends)


@pytest.fixture(scope="module")
def judged():
    models = [random_model(seed) for seed in range(120)]
    models += [tm.Model(petersen(5)), tm.Model(nx.cycle_graph(3)), tm.Model(nx.path_graph(2), closed=False)]
    models.append(tm.Model(nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(4))))
    return [(model, tm.solve(model, strategy="backtrack").status == "tour") for model in models]


@pytest.mark.parametrize("limits", LIMITS)
def test_it_agrees_with_the_oracle(judged, limits, monkeypatch):
    names = (strategy, "NARROW"), (parts, "MOST_STATES"), (gadgets, "MOST_CHOICES")
    for (module, name), limit in zip(names, LIMITS[limits], strict=True):
        monkeypatch.setattr(module, name, limit)
    assert 25 < sum(expected for _, expected in judged) < len(judged) - 25
    for model, expected in judged:
        assert has_tour(model) == expected, model.spec()


@pytest.mark.parametrize("spokes", range(99, 105))
def test_generalised_petersen_graphs_need_no_solver(spokes):
    job = Job()
    assert has_tour(tm.Model(petersen(spokes)), job) == (spokes % 6 != 5)
    assert not job.counts


def test_a_wide_graph_of_hard_gadgets_goes_to_cadical():
    job = Job()
    assert has_tour(tm.Model(substituted(directed_as_undirected(80, seed=1), petersen(15), every=20)), job)
    assert job.strategy == "sat" and job.counts["variables"]


def test_turns_resume_where_the_last_one_stopped(monkeypatch):
    monkeypatch.setattr(strategy, "STATES_PER_MOVE", 1)
    monkeypatch.setattr(strategy, "FIRST_STATES", 1000)
    monkeypatch.setattr(strategy, "FIRST_SEARCH", 1)
    *undecided, last = itertools.islice(strategy.turns(Problem(tm.Model(petersen(41))), Job()), 20)
    assert undecided and not any(undecided) and last is strategy.NO_TOUR


def test_a_stop_is_never_a_no():
    job = Job()
    job.halt[0] = 1
    with pytest.raises(OutOfTimeError):
        has_tour(tm.Model(petersen(11)), job)


def test_auto_decomposes_a_graph_that_the_weave_is_stuck_on():
    answer = tm.solve(tm.Model(petersen(203)), time_limit=None)
    assert (answer.status, answer.strategy) == ("impossible", "decomposition")
