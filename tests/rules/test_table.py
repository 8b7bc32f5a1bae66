"""One test for every rule and objective of the tables, alone and in pairs.

A new rule fails here until `VALUES` can make one, and is then tried against every way of answering.
"""

import itertools
import json
import random

import networkx as nx
import pytest

import tourmodel as tm
from tests.counting.models import arcs, move_set
from tourmodel.answer.check_tour import tour_faults
from tourmodel.model.orbits import symmetry_group
from tourmodel.rules.objectives import OBJECTIVES, cost
from tourmodel.rules.symmetry import SYMMETRIES
from tourmodel.rules.table import RULES
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job
from tourmodel.search.table import STRATEGIES

BOARDS = [
    {"board": "2x3", "piece": "king"},
    {"board": "2x2", "piece": "king"},
    {"board": "3x3", "piece": "wazir"},
    {"board": "2x4", "piece": "wazir"},
    {"board": "3x3", "piece": "king", "holes": ["b2", "a1", "c3"]},
    {"board": "3x3", "holes": ["b2"]},
    {"board": "2x3", "piece": "wazir", "wrap": "cylinder"},
    {"board": "3x2", "piece": "wazir", "tiling": "hex"},
    {"board": "3x3", "piece": "wazir", "tiling": "hex", "holes": ["0,0", "2,0", "1,1"]},
    {"board": "2x2x2", "piece": "wazir"},
    {"board": nx.wheel_graph("abcde")},
    {"board": nx.bull_graph()},
]
VALUES = {  # from a generator, the board's squares in a random order, and its moves likewise
    "start": lambda rng, squares, moves: rng.choice(squares),
    "end": lambda rng, squares, moves: rng.choice(squares),
    "require": lambda rng, squares, moves: moves[: rng.randint(1, 3)],
    "forbid": lambda rng, squares, moves: moves[-rng.randint(1, 3) :],
    "clues": lambda rng, squares, moves: {
        square: rng.sample(range(1, len(squares) + 1), rng.randint(1, 2))
        for square in squares[: rng.randint(1, 3)]
    },
    "order": lambda rng, squares, moves: rng.sample(squares, rng.randint(1, 4)),
    "sums": lambda rng, squares, moves: [
        rng.choice(["rows", "columns", "diagonals", {"squares": squares[-2:], "total": rng.randint(0, 9)}])
    ],
    "one_way": lambda rng, squares, moves: rng.sample(moves, rng.randint(1, len(moves))),
    "visit": lambda rng, squares, moves: squares[: rng.choice([0, 1, 2, 4, 9])],
    "costs": lambda rng, squares, moves: [
        {rng.choice(["move", "arc"]): move, "cost": rng.randint(0, 5)} for move in moves[:4]
    ],
    "symmetry": lambda rng, squares, moves: rng.choice(SYMMETRIES),
    "uncrossed": lambda rng, squares, moves: True,
    "constraints": lambda rng, squares, moves: [
        rng.choice(CONSTRAINTS).format(*(f"squares[{at}]" for at in rng.sample(range(len(squares)), 2)))
    ],
}
CONSTRAINTS = [
    "not step({0}) + 1 < step({1})",
    "(step({0}) - step({1})) % 3 == 1",
    "visited({0}) != any(goes({1}, t) for t in near({1})[:1])",
    "all(turns(t) for t in near({0}) if uses({0}, t))",
    "straight({0}) or angle({1}) < 90",
    "cost + length > 9",
]
ALONE, IN_PAIRS = 12, 2  # models


def models(keys, objective=None):
    rng = random.Random(repr((keys, objective)))
    while True:
        model = tm.Model(**rng.choice(BOARDS), closed=rng.random() < 0.5)
        squares = rng.sample(list(model.graph), len(model.graph))
        moves = [
            tuple(rng.sample(move, 2)) for move in rng.sample(list(model.graph.edges), len(model.graph.edges))
        ]
        try:
            yield model.replace(
                objective=objective, **{key: VALUES[key](rng, squares, moves) for key in keys}
            )
        except tm.InputError:
            continue


def every_numbering(model):
    """Every route of legal moves that has the squares it needs, whatever the other rules say."""
    paths = found = [[square] for square in model.graph]
    whole = model.replace(forbid=None).graph
    while paths := [[*path, square] for path in paths for square in whole[path[-1]] if square not in path]:
        found = found + paths
    for path in found:
        returns = len(path) > 2 and whole.has_edge(path[0], path[-1])
        if (len(path) == len(whole) or not model.covers_all) and (returns or not model.closed):
            yield tm.Tour(model, list(map(model.board.cell, path)))


def identity(tour, form):
    return form(tour) or int(tour.cells[0])


def agreed(model):
    """Whether the model has a tour, and whether the checker rejected some route, once all ways agree."""
    routes = list(every_numbering(model))
    tours = [tour for tour in routes if not tour_faults(tour)]
    directed = {identity(tour, arcs) for tour in tours}
    assert {identity(tour, arcs) for tour in backtrack.tours(model, Job())} == directed
    best = min((cost(model.objective, tour.value) for tour in tours), default=None)
    for name, strategy in STRATEGIES.items():
        if name in ("auto", "cpsat", "backtrack") or not strategy.refusal(model, Job()):
            answer = (
                tm.solve(model, strategy=name, time_limit=None, workers=1) if name != "warnsdorff" else None
            )
            if answer and (name != "weave" or not answer.note):
                assert answer.status == ("tour" if tours else "impossible"), name
                assert not tours or cost(model.objective, answer.objective) == best, name
                assert answer.bound == answer.objective, name
                assert tm.verify(answer.to_json()).valid is not False, name
    assert tm.Model(**json.loads(json.dumps(model.spec()))).spec() == model.spec()
    for to in symmetry_group(model):
        images = [tm.Tour(model, to[tour.cells]) for tour in tours[:5]]
        assert [(tour_faults(image), image.value) for image in images] == [
            ([], tour.value) for tour in tours[:5]
        ]
    if not model.objective:
        assert tm.count(model, time_limit=None).count == len({identity(tour, move_set) for tour in tours})
        assert tm.count(model, directed=True, time_limit=None).count == len(directed)
        opened = model.replace(closed=False, start=None)
        firsts = {tour.squares[0] for tour in every_numbering(opened) if not tour_faults(tour)}
        assert set(tm.starts(model, time_limit=None).starts) == firsts
    return bool(tours), len(tours) < len(routes)


def outcomes(models, count):
    for model in itertools.islice(models, count):
        try:
            yield agreed(model)
        except Exception as error:
            error.add_note(repr(model))
            raise


@pytest.mark.parametrize("key", RULES)
def test_a_rule_alone(key):
    wanted = {"a tour", "no tour"} | ({"a fault"} if key != "costs" else set())  # costs rule out no tour
    seen = set()
    for count, (feasible, rejected) in enumerate(outcomes(models((key,)), 20 * ALONE), 1):
        seen |= {"a tour" if feasible else "no tour"} | ({"a fault"} if rejected else set())
        if count >= ALONE and seen == wanted:
            break
    assert seen == wanted


@pytest.mark.parametrize("key", RULES)
def test_a_rule_with_each_later_one_and_each_objective(key):
    others = [models((key, other)) for other in list(RULES)[list(RULES).index(key) + 1 :]]
    others += [models((key, "start", "end"), name) for name in (None, None, "cheapest")]
    others += [models((key, "costs") if name == "cheapest" else (key,), name) for name in OBJECTIVES]
    assert sum(feasible for each in others for feasible, _ in outcomes(each, IN_PAIRS)) > 0


@pytest.mark.parametrize("key", RULES)
def test_a_strategy_that_has_not_declared_a_rule_refuses_it(key):
    model = next(models((key,)))
    for name, strategy in STRATEGIES.items():
        if not (model.rules[key].is_basic or key in strategy.rules):
            with pytest.raises(tm.InputError, match=f"{name} cannot honour {key}"):
                tm.solve(model, strategy=name)
    assert (key in model.demands) != model.rules[key].is_basic


@pytest.mark.parametrize("key", RULES)
def test_assigning_to_a_key_is_the_same_as_giving_it(key):
    model = next(models((key,)))
    blank = model.replace(**{key: None})
    assert key not in blank.spec() and blank.moves is not None
    setattr(blank, key, getattr(model, key))
    assert blank.spec() == model.spec() and nx.utils.graphs_equal(blank.graph, model.graph)
