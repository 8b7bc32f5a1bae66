"""With every gate at zero, the methods for huge boards answer tiny ones, where the oracle can judge them."""

import dataclasses

import pytest

import tourmodel as tm
from tests.random_models import small_model, with_rules
from tourmodel.search.gates import GATES


@pytest.fixture
def no_gates(monkeypatch):
    for field in dataclasses.fields(GATES):
        monkeypatch.setattr(GATES, field.name, 0)


def strategies_that_agree(models):
    """Those that `auto` names on these models. Each answer must be the oracle's."""
    strategies = set()
    for model in models:
        oracle = tm.solve(model, strategy="backtrack", time_limit=None)
        answer = tm.solve(model, workers=1, time_limit=None)
        assert (answer.status, answer.objective) == (oracle.status, oracle.objective), repr(model)
        assert answer.bound == answer.objective, repr(model)
        strategies.add(answer.strategy)
    return strategies


def test_rules_and_objectives_as_the_gates_stand():
    assert "cpsat" in strategies_that_agree(map(with_rules, range(60)))


@pytest.mark.parametrize("first", [0, 60])
def test_rules_and_objectives_with_no_gates(no_gates, first):
    assert "local-search" in strategies_that_agree(map(with_rules, range(first, first + 60)))


@pytest.mark.parametrize(
    "keys", [{}, {"objective": "longest"}, {"objective": "cheapest", "visit": []}], ids=str
)
def test_plain_models_with_no_gates(no_gates, keys):
    assert strategies_that_agree(small_model(seed, most=9, **keys) for seed in range(80)) - {"cpsat"}
