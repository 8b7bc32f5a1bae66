import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_tour import tour_faults
from tourmodel.errors import OutOfTimeError
from tourmodel.search.heuristic.waypoints.strategy import find
from tourmodel.search.job import Job

MODELS = [
    tm.Model("30x30"),
    tm.Model("15x15", closed=False),
    tm.Model("16x16", closed=False, start="a1"),
    tm.Model("16x16", closed=False, start="a1", end="h9"),
    tm.Model("16x16", start="a1", end="b3"),
    tm.Model("16x16", end="h8"),
    tm.Model("16x16", require=[("h8", "i10"), ("h8", "g6")], forbid=[("c3", "d5")], holes=["a1", "a16"]),
    tm.Model("15x15", piece="king"),
    tm.Model("15x15", wrap="torus"),
    tm.Model("6x6x6"),
]


def planted(model, kind, seed):
    squares = tm.solve(model, seed=seed, time_limit=None).tour.squares
    clues = {squares[40]: 41, squares[99]: [100, 102], squares[150]: 151, squares[151]: 152}
    keys = {"clues": clues, "order": squares[10::45]}
    return model.replace(**{key: keys[key] for key in kind.split()})


@pytest.mark.parametrize("kind", ["clues", "order", "clues order"])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_rules_that_were_read_off_a_tour_are_met(model, kind):
    assert tour_faults(find(planted(model, kind, 1), Job(), 20)) == []


@pytest.mark.parametrize("kind", ["clues", "order"])
def test_the_wazir_whose_routes_cannot_cross(kind):
    keys = {"clues": {"c3": 41, "l4": 101, "h13": 200}, "order": ["c3", "l4", "h13", "h8", "n14"]}
    model = tm.Model("16x16", piece="wazir", closed=False, **{kind: keys[kind]})
    assert tour_faults(find(model, Job(), 20)) == []


def one_way_moves(tour, share):
    """Every so many of the board's moves, each pointing the way that the tour's steps rise."""
    step = {square: at for at, square in enumerate(tour.squares)}
    moves = [sorted(move, key=step.get) for move in tour.model.graph.edges]
    return [(a, b) for a, b in moves[::share] if step[b] - step[a] < len(tour) - 1]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_one_way_moves_are_kept_too(model):
    one_way = one_way_moves(tm.solve(model, seed=1, time_limit=None).tour, 7)
    assert tour_faults(find(planted(model, "clues", 1).replace(one_way=one_way), Job(), 20)) == []


def test_a_board_whose_moves_are_mostly_one_way():
    model = tm.Model("16x16", piece="king", wrap="torus", order=["c3", "n9", "h2", "c12"])
    rng = np.random.default_rng(0)
    one_way = [move[:: rng.choice([1, -1])] for move in model.graph.edges if rng.random() < 0.55]
    assert tour_faults(find(model.replace(one_way=one_way), Job(), 20)) == []


@pytest.mark.parametrize("kind", ["clues", "order", "one_way"])
@pytest.mark.parametrize(
    "model",
    [
        tm.Model("20x20", symmetry="half-turn"),
        tm.Model("21x21", symmetry="half-turn", closed=False),
        tm.Model("22x22", symmetry="quarter-turn", start="a1"),
        tm.Model("21x22", symmetry="mirror"),
        tm.Model("20x20", symmetry="mirror", piece="king", closed=False),
        tm.Model("21x21", symmetry="half-turn", piece="king", closed=False, forbid=[("c3", "c4")]),
    ],
    ids=repr,
)
def test_symmetry_is_kept_too(model, kind):
    if kind == "one_way":
        model = model.replace(one_way=one_way_moves(tm.solve(model, time_limit=None).tour, 30))
    else:
        model = planted(model, kind, 1)
    assert tour_faults(find(model, Job(), 20)) == []


def test_a_symmetry_that_no_tour_has_is_refuted_whatever_the_order():
    model = tm.Model("20x20", symmetry="quarter-turn", order=["a1", "h8"])
    assert [rule.key for rule in tm.solve(model).reason.clash] == ["symmetry"]


@pytest.mark.parametrize("end", ["start", "end"])
@pytest.mark.parametrize("square", ["c3", "c4"])
def test_an_order_on_either_colour_with_one_end_given(end, square):
    model = tm.Model("12x12", closed=False, order=[square, "h8"], **{end: "e5"})
    assert tour_faults(find(model, Job(), 20)) == []


def test_the_numbering_of_a_loop_never_begins_inside_the_order():
    model = tm.Model("12x12", order=["e5", "k11", "f7"])
    assert [tour_faults(find(model, Job(seed=seed), 40)) for seed in range(20)] == [[]] * 20


def test_every_tour_of_an_awkward_small_model_is_sound():
    found = 0
    for seed in range(100):
        model, rng = small_model(seed), np.random.default_rng(seed)
        if model.board.size < 4 or not (tour := tm.solve(model).tour):
            continue
        first, *others = rng.permutation(len(tour))[:3].tolist()
        squares = model.board.points(tour.cells).tolist()
        order = [squares[step] for step in sorted(others)]
        keys = {"clues": {tour.squares[first]: first + 1}, "order": order, "one_way": one_way_moves(tour, 5)}
        if tour := find(model.replace(**keys), Job(), 1):
            assert tour_faults(tour) == []
            found += 1
    assert found > 5


@pytest.mark.parametrize(
    "keys",
    [
        {"start": "a1", "clues": {"a1": 2}},
        {"start": "c3", "order": ["h8", "e5", "c3"]},
        {"piece": "king", "symmetry": "half-turn", "require": [("c3", "c4")], "forbid": [("j10", "j9")]},
        {"clues": {"a1": 1, "l12": 3}},
        {"clues": {"a1": 1, "a2": 51}},
        {"clues": {"a1": 9, "h8": 9}},
        {"clues": {"a1": 51, "h8": 21}, "order": ["a1", "h8"]},
    ],
    ids=str,
)
def test_rules_that_cannot_be_met_give_nothing(keys):
    assert find(tm.Model("12x12", **keys), Job(), 3) is None


def test_a_seed_gives_one_tour():
    model = planted(MODELS[0], "clues", 0)
    one, same, other = (find(model, Job(seed=seed), 40).squares for seed in (1, 1, 2))
    assert one == same != other


def test_it_stops_when_told_to():
    job = Job()
    job.halt[0] = 1
    with pytest.raises(OutOfTimeError):
        find(planted(MODELS[0], "order", 0), job, 3)
