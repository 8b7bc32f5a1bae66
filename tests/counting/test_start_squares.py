import networkx as nx
import numpy as np
import pytest

from tests.counting.models import oracle_tours, random_model
from tourmodel import InputError, Model, count, starts
from tourmodel.counting import start_squares
from tourmodel.errors import OutOfTimeError, UndecidedError
from tourmodel.solving import settle


def found(model):
    result = starts(model, time_limit=None)
    assert (result.complete, result.undecided, result.note) == (True, (), "")
    return set(result.starts)


@pytest.fixture
def solved(monkeypatch):
    """The models that were solved to the end."""
    models = []

    def recording(model, job):
        outcome = settle(model, job)
        models.append(model)
        return outcome

    monkeypatch.setattr(start_squares, "settle", recording)
    monkeypatch.setattr(start_squares, "FIRST_SECONDS", 1000)
    return models


@pytest.mark.parametrize("seed", range(525, 585))
def test_starts_agree_with_the_backtracker(seed):
    model = random_model(seed, rules=seed % 3 == 0, closed=False, start=None)
    assert found(model) == {tour.squares[0] for tour in oracle_tours(model)}, repr(model)


@pytest.mark.parametrize("seed", range(6))
def test_starts_agree_with_the_frontier_count(seed):
    dice = np.random.default_rng(seed)
    model = Model("5x6", closed=False, holes=[(dice.integers(5), dice.integers(6)) for _ in range(2)])
    moves = list(model.graph.edges)
    model = model.replace(require=[moves[place] for place in dice.choice(len(moves), 3)])
    assert found(model) == {square for square in model.graph if count(model.replace(start=square)).count}


def test_four_rows_start_on_the_outer_ones():
    assert found(Model("4x30")) == {(row, column) for row in (0, 3) for column in range(30)}


def test_an_odd_board_starts_on_the_colour_of_its_corners(solved):
    assert found(Model("61x61")) == {(r, c) for r in range(61) for c in range(61) if (r + c) % 2 == 0}
    assert len(solved) < 20


def test_a_board_without_symmetry_takes_few_solves(solved):
    model = Model("40x40", closed=False, end=(3, 8))
    assert found(model) == {(r, c) for r in range(40) for c in range(40) if (r + c) % 2 == 0}
    assert len(solved) < 80


def test_a_closed_tour_settles_every_square(solved):
    assert len(found(Model("30x30"))) == 900
    assert len(solved) == 1


def test_a_closed_tour_does_not_open_at_a_required_move():
    assert found(Model(nx.cycle_graph("abcde"), require=[("a", "b"), ("b", "c")])) == set("acde")


def test_the_models_own_start_is_set_aside():
    assert found(Model("S....\n.....\n.....\n.....\n.....")) == found(Model("5x5"))


def test_a_square_that_no_search_settles_is_undecided(monkeypatch):
    def giving_up(model, job):
        if model.closed or model.start_cell in (None, 1):
            raise UndecidedError("gave up")
        return settle(model, job)

    monkeypatch.setattr(start_squares, "settle", giving_up)
    result = starts(Model(nx.path_graph(3), clues={0: [1, 3]}), time_limit=None)
    assert (result.starts, result.complete, result.undecided) == ((0, 2), False, (1,))


def test_a_slow_square_is_put_off_and_then_given_longer(monkeypatch):
    asked = []

    def slow_on_node_0(model, job):
        asked.append(model.start_cell)
        if model.start_cell is None or (model.start_cell == 0 and job.limit < 2000):
            raise OutOfTimeError("too slow")
        return settle(model, job)

    monkeypatch.setattr(start_squares, "settle", slow_on_node_0)
    monkeypatch.setattr(start_squares, "FIRST_SECONDS", 1000)
    assert found(Model(nx.path_graph(3), closed=False, end=2)) == {0}
    assert asked == [None, 0, 1, 0]


def test_a_time_limit_leaves_squares_undecided():
    result = starts(Model("301x301"), time_limit=1e-6)
    assert (result.starts, result.complete, len(result.undecided)) == ((), False, 301 * 301)
    assert "time limit" in result.note


def test_an_objective_is_bad_input():
    with pytest.raises(InputError, match="objective: starts"):
        starts(Model("5x5", objective="longest"))
