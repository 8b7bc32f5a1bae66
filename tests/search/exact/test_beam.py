import pytest

import tourmodel as tm
from tourmodel.search.exact import beam
from tourmodel.search.job import Job

LONGEST = {"uncrossed": True, "objective": "longest"}


def searched(model):
    beam.offer_longest(model, job := Job())
    return job


@pytest.mark.parametrize(
    ("board", "closed", "squares"),
    [("5x5", False, 11), ("6x6", False, 18), ("5x5", True, 8), ("6x6", True, 12)],  # A003192 and A157416
)
def test_published_optima_are_proven(board, closed, squares):
    job = searched(tm.Model(board, closed=closed, **LONGEST))
    assert job.best.value == job.bound == squares


@pytest.mark.parametrize(("closed", "squares"), [(False, 36), (True, 32)])
def test_a_beam_that_drops_paths_finds_the_optimum_of_8x8_and_claims_no_bound(monkeypatch, closed, squares):
    monkeypatch.setattr(beam, "MOST_WORK", 64 * 3000)
    job = searched(tm.Model("8x8", closed=closed, **LONGEST))
    assert (job.best.value, job.bound) == (squares, None)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("4x5", {"start": "b2"}),
        ("4x5", {"end": "a1"}),
        ("4x5", {"start": "a1", "end": "c2"}),
        ("5x5", {"holes": ["b3"], "forbid": ["a1-c2"]}),
        ("3x3", {"piece": "king", "holes": ["a2"]}),
        ("4x4", {"piece": [[1, 1], [0, 2]]}),
        ("4x4", {"tiling": "hex"}),
        ("2x3", {}),
        ("1x1", {}),
    ],
)
def test_the_oracle_agrees(board, keys, closed):
    model = tm.Model(board, closed=closed, **keys, **LONGEST)
    ours, oracle = (tm.solve(model, strategy=name, time_limit=None) for name in ("cpsat", "backtrack"))
    assert (ours.status, ours.objective, ours.bound) == (oracle.status, oracle.objective, oracle.objective)


def test_a_piece_that_seldom_crosses_is_left_to_cpsat_for_the_proof():
    answer = tm.solve(tm.Model("9x9", piece="wazir", **LONGEST), time_limit=None)
    assert answer.objective == answer.bound == 80
