import pytest

from tests.counting.models import move_set, oracle_tours, random_model
from tourmodel import Model
from tourmodel.counting.enumeration import enumerate_circuits
from tourmodel.counting.listing import moves_not_in, other_tours
from tourmodel.search.job import Job


@pytest.mark.parametrize("seed", range(300, 330))
def test_enumeration_alone_agrees_with_the_backtracker(seed):
    model, found = random_model(seed, rules=seed % 2), []
    assert enumerate_circuits(model, Job(), lambda tour: found.append(move_set(tour)) or True)
    assert set(found) == set(map(move_set, oracle_tours(model))), repr(model)
    assert model.clue_steps or len(found) == len(set(found))


@pytest.mark.parametrize(
    "model",
    [
        Model("4x4", piece="wazir"),
        Model("3x4", closed=False),
        Model("4x4", piece="wazir", start="a1", end="a2", forbid=[["b2", "b3"]]),
        Model("3x3", piece="wazir", closed=False, end="a1", require=[["b2", "b3"]]),
        Model("4x4", piece="wazir", symmetry="mirror"),
    ],
    ids=repr,
)
def test_solving_one_by_one_meets_each_other_tour_once(model):
    expected = oracle_tours(model)
    found = [move_set(tour) for tour in [expected[0], *other_tours(expected[0], Job())]]
    assert len(found) == len(set(found)) > 1
    assert set(found) == set(map(move_set, expected))


def test_the_moves_in_which_two_tours_differ():
    first, *_, last = oracle_tours(Model("3x4", closed=False, start="a1"))
    assert (
        set(map(frozenset, moves_not_in(first, last).tolist())) == move_set(first) - move_set(last) != set()
    )


def test_an_error_while_taking_a_tour_is_not_lost():
    with pytest.raises(ZeroDivisionError):
        enumerate_circuits(Model("5x6"), Job(), lambda tour: 1 / 0)
