import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_tour import tour_faults
from tourmodel.model import moves
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.gates import GATES
from tourmodel.search.heuristic.weave.longest import longest
from tourmodel.search.heuristic.weave.stamping import stamp
from tourmodel.search.job import Job

SCATTERED = [(40 + 23 * n, 30 + 2 * (89 * n % 220)) for n in range(20)]
FAR_APART = [(20 + 2 * n, 20) for n in range(12)] + [(480, 451 + 2 * n) for n in range(12)]  # in colour too
CLUSTER = [(row, column) for row in range(95, 130) for column in range(200, 250)]
AT_EDGES = [(0, 0), (0, 9), (499, 250), (250, 519), (499, 519), (1, 301)]


@pytest.fixture
def no_move_graph(monkeypatch):
    """Fail if the move graph of a large board is built."""
    build = moves.build_moves

    def only_small(geometry, forbidden):
        assert geometry.board.size < GATES.stamped_squares
        return build(geometry, forbidden)

    monkeypatch.setattr(moves, "build_moves", only_small)


def without(holes, shape=(500, 520)):
    mask = np.ones(shape, bool)
    mask[tuple(np.transpose(holes))] = False
    return mask


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("512x512", {}),
        ("501x602", {}),
        ("602x501", {"start": "a1"}),
        ("520x520", {"end": (255, 256)}),
        ("520x520", {"start": (31, 31), "end": (32, 33)}),
        ("501x503", {"closed": False}),
        ("501x503", {"closed": False, "end": (500, 502)}),
        ("501x503", {"closed": False, "start": (0, 0), "end": (250, 250)}),
        ("500x500", {"closed": False, "start": (0, 0), "end": (0, 1)}),
        ("14x20000", {}),
        ("20000x15", {"closed": False}),
        ("500x500", {"piece": "wazir"}),
        ("600x600", {"piece": "zebra"}),
        ("501x503", {"wrap": "torus"}),
        ("501x503", {"wrap": "mobius"}),
        ("500x503", {"wrap": "klein", "closed": False}),
        ("501x503", {"wrap": "torus", "start": (0, 0), "end": (500, 2)}),
        ("501x503", {"piece": "king", "start": (250, 250)}),
        ("500x500", {"piece": [[1, 2], [1, 3]]}),
        ("70x64x66", {}),
        ("65x67x69", {"closed": False}),
        ("520x520", {"require": [((9, 9), (10, 11)), ((10, 11), (12, 12)), ((300, 400), (302, 399))]}),
        ("520x520", {"forbid": [((0, 1), (2, 0)), ((300, 400), (302, 399))]}),
        (without(SCATTERED), {}),
        (without(SCATTERED), {"piece": "zebra"}),
        (without(SCATTERED), {"piece": "wazir"}),
        (without(SCATTERED), {"closed": False, "start": (3, 3), "end": (400, 7)}),
        (without(SCATTERED[1:]), {"closed": False}),
        (without(SCATTERED[1:]), {"piece": "king"}),
        (without(SCATTERED, (501, 521)), {"wrap": "torus"}),
        (without(FAR_APART), {}),
        (without(CLUSTER), {"start": "a1"}),
        (without(AT_EDGES), {}),
        (without([(9, 9, 9), (50, 50, 50)], (70, 64, 66)), {}),
    ],
)
def test_stamps_without_building_the_move_graph(board, keys, no_move_graph):
    model = tm.Model(board, **keys)
    tour = tm.solve(model, time_limit=None).tour
    assert tour_faults(tm.Tour(model, tour.cells)) == []


@pytest.mark.parametrize("keys", [{"piece": "king"}, {"wrap": "torus"}])
def test_a_start_that_stamping_cannot_take_is_no_proof(keys):
    assert tm.solve(tm.Model("501x501", start=(250, 251), **keys), time_limit=None).status == "tour"


def test_any_two_ends_of_the_right_colours(no_move_graph):
    rng = np.random.default_rng(0)
    for _ in range(12):
        shape = rng.integers(500, 560, 2)
        start, end = rng.integers(0, rng.choice([6, 40, 500]), (2, 2))
        if tuple(start) != tuple(end):
            model = tm.Model(np.ones(shape, bool), closed=False, start=start, end=end)
            fits = sum(start) % 2 == sum(end) % 2 == 0 if shape.prod() % 2 else sum(start + end) % 2 == 1
            assert tm.solve(model, time_limit=None).status == ("tour" if fits else "impossible")


def test_the_blocks_are_solved_afresh_for_each_seed():
    one, again, other = (
        tm.solve(tm.Model("500x500"), seed=seed, time_limit=None).tour.grid for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize(
    ("holes", "kind"),
    [(SCATTERED[1:], "colours"), ([(1, 2), (300, 300)], "dead-end")],
)
def test_a_proof_needs_no_move_graph_either(holes, kind, no_move_graph):
    model = tm.Model(without(holes, (1000, 1020)))
    assert tm.solve(model, time_limit=None).reason.kind == kind


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("holes", [FAR_APART[:15], [(1, 2), (2, 1), (497, 1), *CLUSTER[:-1]]])
def test_the_longest_tour_is_as_long_as_the_general_weave_finds(holes, closed):
    model = tm.Model(without(holes), closed=closed, objective="longest")
    tour = stamp(model, job := Job(None, 0))
    assert len(tour) == job.bound == len(longest(TourGraph(model), Job(None, 0))) < model.board.size
    assert tour_faults(tm.Tour(model, tour.cells)) == []


def test_the_longest_tour_takes_the_larger_piece(no_move_graph):
    mask = np.ones((600, 600), bool)
    mask[200:204] = False
    answer = tm.solve(tm.Model(mask, objective="longest"), time_limit=None)
    assert answer.objective == answer.bound == 396 * 600


def test_holes_everywhere_are_left_to_the_general_weave():
    mask = np.ones((600, 600), bool)
    mask[10::20, 10::20] = mask[10::20, 15::20] = False
    assert stamp(tm.Model(mask), Job(None, 0)) is None


def test_long_leaps_are_left_out_of_the_stamps(no_move_graph):
    assert tm.solve(tm.Model("600x600", piece="1,2 360,361"), time_limit=None).status == "tour"


@pytest.mark.parametrize(
    ("board", "piece"), [("500x500", "360,361"), ("64x64x64", "12,13"), ("1x300000", "knight")]
)
def test_a_board_too_small_for_its_piece_is_left_to_the_general_weave(board, piece):
    assert stamp(tm.Model(board, piece=piece), Job(None, 0)) is None


def test_the_bound_counts_a_square_that_only_a_long_leap_from_a_stamp_can_reach():
    mask = np.ones((520, 520), bool)
    mask[290:311, 290:311] = False
    mask[300, 300] = True
    answer = tm.solve(
        tm.Model(mask, piece="1,2 70,70", objective="longest"), strategy="weave", time_limit=None
    )
    assert answer.bound == answer.model.board.size
