import itertools

import numpy as np
import pytest

from tests.counting.models import oracle_tours, random_model
from tourmodel import Model, count
from tourmodel.model.orbits import symmetry_group

PUBLISHED = {
    True: {"6x6": 1245, "3x10": 6, "3x12": 44, "3x14": 396, "3x16": 3868, "3x18": 37070},  # Jelliss; A169769
    False: {"4x3": 3, "4x4": 0, "4x5": 22, "4x6": 186, "4x7": 1603, "4x8": 7772},  # A328341
}
SYMMETRIC = [
    Model("2x2", piece="wazir"),
    Model("2x2", piece="king", closed=False),
    Model("1x2", piece="wazir", closed=False),
    Model("1x3", piece="wazir", closed=False),
    Model("3x3", holes=["b2"]),
    Model("3x3", piece="king"),
    Model("3x3", piece="king", start="b2"),
    Model("3x3", piece="king", closed=False, start="a1", end="c3"),
    Model("3x3", piece="king", holes=["b2"], closed=False),
    Model("4x4", piece="wazir", closed=False),
    Model("4x4", piece="wazir", require=["b1-c1", "b4-c4"]),
    Model("4x4", piece="king", holes=["b2", "b3", "c2", "c3"]),
    Model("3x4", piece="wazir", wrap="torus"),
    Model("2x4", piece="wazir", wrap="mobius"),
    Model("2x2x2", piece="wazir"),
    Model("2x2x2", piece="wazir", closed=False),
    Model("2x2x3", piece="wazir"),
    Model("3x3", piece="wazir", visit=[]),
    Model("3x3", piece="wazir", closed=False, visit=[]),
    Model("3x3", piece="wazir", closed=False, visit=["b2"]),
    Model("3x3", piece="wazir", closed=False, start="a1", visit=[]),
    Model("4x4", visit=["a1", "d4"]),
    Model(np.array([[0, 1, 1], [1, 0, 1], [0, 1, 1]], bool), piece="wazir", tiling="hex"),
    Model(np.array([[0, 1, 1], [1, 0, 1], [0, 1, 1]], bool), piece="0,1 1,1", tiling="hex"),
    Model(np.array([[0, 1, 1], [1, 1, 1], [0, 1, 1]], bool), piece="wazir", tiling="hex", closed=False),
    Model("4x4", piece="wazir", symmetry="half-turn"),
    Model("3x3", piece="king", clues={"b2": 5}, closed=False),
    Model("3x3", piece="king", uncrossed=True),
]


def orbit(tour, group, directed):
    """Every image of the tour, as its squares and its moves."""
    kind = tuple if directed else frozenset
    lines = [to[tour.line].tolist() for to in group]
    return frozenset((frozenset(line), frozenset(map(kind, itertools.pairwise(line)))) for line in lines)


def check(model):
    tours, group = oracle_tours(model), symmetry_group(model)
    for directed in (False, True):
        expected = {orbit(tour, group, directed) for tour in tours}
        result = count(model, distinct=True, directed=directed, listing=True, time_limit=None)
        assert (result.count, result.complete, len(result.tours)) == (len(expected), True, len(expected))
        assert {orbit(tour, group, directed) for tour in result.tours} == expected
    return len(tours) > 0 and len(group) > 1


@pytest.mark.parametrize(
    ("board", "closed"), [(board, closed) for closed in PUBLISHED for board in PUBLISHED[closed]]
)
def test_published_counts(board, closed):
    result = count(Model(board, closed=closed), distinct=True, time_limit=None)
    assert (result.count, result.complete, result.distinct) == (PUBLISHED[closed][board], True, True)


def test_published_counts_of_the_wazir():
    """A209077: circuits of the square grid, which have every kind of symmetry but the diagonal."""
    counts = [count(Model(f"{n}x{n}", piece="wazir"), distinct=True, time_limit=None) for n in (4, 6, 8, 10)]
    assert [result.count for result in counts] == [2, 149, 580717, 58407763266]


@pytest.mark.parametrize("model", SYMMETRIC, ids=repr)
def test_symmetric_models_agree_with_the_backtracker(model):
    assert check(model)


def test_random_models_agree_with_the_backtracker():
    assert sum(check(random_model(seed, rules=seed % 3 == 0)) for seed in range(30)) >= 2


@pytest.mark.parametrize(("limit", "expected"), [(2, (2, False)), (3, (3, False)), (4, (3, True))])
@pytest.mark.parametrize("listing", [False, True])
def test_a_limit_counts_distinct_tours(limit, expected, listing):
    result = count(Model("5x6"), distinct=True, limit=limit, listing=listing, time_limit=None)
    assert (result.count, result.complete) == expected


def test_unique_up_to_symmetry():
    result = count(Model("2x3", piece="king", uncrossed=True), distinct=True, limit=2, time_limit=None)
    assert result.text.startswith(
        "1 distinct closed tour on 2x3 (king): the solution is unique, up to symmetry."
    )
