import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_tour import tour_faults
from tourmodel.errors import OutOfTimeError
from tourmodel.strategies.job import Job
from tourmodel.strategies.waypoints.strategy import find, persist, search

MODELS = [
    tm.Model("30x30"),
    tm.Model("15x15", closed=False),
    tm.Model("16x16", closed=False, start="a1"),
    tm.Model("16x16", closed=False, start="a1", end="h9"),
    tm.Model("16x16", start="a1", end="b3"),
    tm.Model("16x16", end="h8"),
    tm.Model("16x16", require=[("h8", "i10"), ("h8", "g6")], forbid=[("c3", "d5")], holes=["a1", "a16"]),
    tm.Model("15x15", piece="king"),
    tm.Model("16x16", piece="wazir", closed=False),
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
    assert tour_faults(find(planted(model, kind, 1), Job(), 40)) == []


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
        if tour := find(model.replace(clues={tour.squares[first]: first + 1}, order=order), Job(), 1):
            assert tour_faults(tour) == []
            found += 1
    assert found > 5


@pytest.mark.parametrize(
    "keys",
    [
        {"start": "a1", "clues": {"a1": 2}},
        {"clues": {"a1": 1, "l12": 3}},
        {"clues": {"a1": 1, "a2": 51}},
        {"clues": {"a1": 9, "h8": 9}},
        {"clues": {"a1": 51, "h8": 21}, "order": ["a1", "h8"]},
    ],
    ids=str,
)
def test_rules_that_cannot_be_met_give_nothing(keys):
    assert search(tm.Model("12x12", **keys), Job()) is None


def test_dense_clues_are_left_to_an_exact_search():
    model = tm.Model("12x12")
    puzzle = model.replace(clues={square: at + 1 for at, square in enumerate(tm.solve(model).tour.squares)})
    assert search(puzzle, Job()) is None
    assert persist(puzzle, Job()) is None


def test_a_seed_gives_one_tour():
    model = planted(MODELS[0], "clues", 0)
    one, same, other = (find(model, Job(seed=seed), 40).squares for seed in (1, 1, 2))
    assert one == same != other


def test_it_stops_when_told_to():
    job = Job()
    job.halt[0] = 1
    with pytest.raises(OutOfTimeError):
        search(planted(MODELS[0], "order", 0), job)
