"""The theorems on which boards have a knight's tour, and that each "no" comes with a proof."""

import itertools

import networkx as nx
import pytest

import tourmodel as tm
from benchmarks.random_models import random_model


def has_tour(board, **keys):
    answer = tm.solve(tm.Model(board, **keys), time_limit=None)
    assert answer.tour or answer.reason.proof, (board, keys)
    return answer.status == "tour"


def rectangles(most):
    return itertools.combinations_with_replacement(range(1, most + 1), 2)


def test_schwenks_theorem():
    for m, n in rectangles(12):
        none = m * n % 2 or m in (1, 2, 4) or (m, n) in ((3, 4), (3, 6), (3, 8))
        assert has_tour(f"{m}x{n}") == has_tour(f"{n}x{m}") == (not none), (m, n)


def test_the_open_tour_theorem():
    for m, n in rectangles(12):
        none = (m == 1 and n > 1) or m == 2 or (m, n) in ((3, 3), (3, 5), (3, 6), (4, 4))
        assert has_tour(f"{m}x{n}", closed=False) == (not none), (m, n)


@pytest.mark.parametrize("wrap", ["torus", "klein"])
def test_watkins_on_the_torus_and_the_klein_bottle(wrap):
    for m, n in itertools.product(range(1, 7), range(1, 9)):
        assert has_tour(f"{m}x{n}", wrap=wrap) == (m * n >= 3), (m, n)


def test_watkins_on_the_cylinder():
    for m, n in itertools.product(range(1, 7), range(1, 9)):
        none = m == 1 or (m in (2, 4) and n % 2 == 0) or m * n < 3
        assert has_tour(f"{m}x{n}", wrap="cylinder") == (not none), (m, n)


def test_demaio_on_boxes():
    for a, b, c in itertools.combinations_with_replacement(range(2, 6), 3):
        none = a * b * c % 2 or a == b == 2 or (a, b, c) == (2, 3, 3)
        assert has_tour(f"{a}x{b}x{c}") == (not none), (a, b, c)


def test_5x5_without_one_square_needs_it_to_be_a_corner():
    toured = {square for square in itertools.product(range(5), repeat=2) if has_tour("5x5", holes=[square])}
    assert toured == {(0, 0), (0, 4), (4, 0), (4, 4)}


def test_a_no_without_a_proof_says_that_the_search_was_exhaustive():
    reason = tm.solve(tm.Model(nx.petersen_graph())).reason
    assert (reason.kind, reason.proof) == ("search", None)
    assert "exhaustive" in reason.text


def test_a_slice_of_the_benchmark_is_decided():
    for number in range(120):
        assert tm.solve(random_model(number, most=5000), time_limit=300).status != "unknown", number


def test_a_slice_of_the_benchmark_agrees_with_the_oracle():
    models = [model for number in range(150) if (model := random_model(number, most=18)).board.size <= 18]
    verdicts = [tm.solve(model, cross_check=True, time_limit=300).cross_check for model in models]
    assert len(verdicts) > 100 and set(verdicts) == {"agreed"}


@pytest.mark.parametrize(
    ("board", "keys"),
    [("51x51", {"constraints": ["False"], "objective": "longest"}), ("24x24", {"clues": {"a1": 1, "b3": 3}})],
)
def test_a_plain_contradiction_is_refuted_on_a_large_board(board, keys):
    assert tm.solve(tm.Model(board, **keys), time_limit=None).status == "impossible"


def test_a_comment_in_a_list_of_objectives():
    model = tm.Model("3x4", closed=False, objective=["minimize step(a1)  # soon", "fewest-turns"])
    answer, oracle = (tm.solve(model, strategy=name, time_limit=None) for name in ("auto", "backtrack"))
    assert answer.objective == answer.bound == oracle.objective
