import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.check_grid import is_numbered_by_leaps
from tourmodel.answer.check_tour import tour_faults

RING = [0, 1, 2, 5, 4, 3]  # a king's way round 2x3


@pytest.mark.parametrize(
    ("cells", "keys", "fault"),
    [
        ([], {}, "empty"),
        ([*RING[:-1], 6], {}, "leaves the board"),
        (RING[:-1], {}, "a1 is never visited"),
        ([*RING, 0], {}, "a2 is visited more than once, at steps 1 and 7"),
        (RING, {"holes": ["a1"]}, "step 6 is on a1, which is a hole"),
        ([0, 2, 1, 5, 4, 3], {}, "1 to 2, a2 to c2, is not a king's move"),
        ([0, 3, 1, 4, 2, 5], {}, "not closed: 6 to 1, c1 to a2"),
        ([0, 1], {"objective": "longest"}, "at least 3 squares"),
        (RING, {"start": "b2"}, "starts on a2, not on b2"),
        (RING, {"end": "b2"}, "ends on a1, not on b2"),
        (RING, {"require": ["a2-b1"]}, "required move a2 to b1 is not made"),
        (RING, {"require": ["a2-a1"], "closed": False}, "required move a2 to a1 is not made"),
        (RING, {"forbid": ["a2-a1"]}, "forbidden move a2 to a1 is made"),
        (RING, {"clues": {"c1": [2, 3]}}, "c1 holds 4, but its clue is 2 or 3"),
        ([0, 4, 2, 5, 1, 3], {"uncrossed": True}, "crosses itself 2 times"),
        ([0, 1, 5, 2, 4, 3], {"symmetry": "mirror"}, "but not its mirror image"),
    ],
)
def test_each_fault_is_named(cells, keys, fault):
    assert fault in tour_faults(tm.Tour(tm.Model("2x3", piece="king", **keys), cells))[0]


def test_a_sound_tour_has_no_faults():
    model = tm.Model(
        "2x3", piece="king", symmetry="half-turn", uncrossed=True, require=["a1-a2"], clues={"c1": 4}
    )
    assert tour_faults(tm.Tour(model, RING)) == []


def test_a_move_does_not_run_off_one_row_into_the_next():
    assert tour_faults(tm.Tour(tm.Model("2x3", piece="wazir", closed=False), range(6)))


def test_a_mistyped_grid_names_both_numbers():
    faults = tour_faults(tm.Tour(tm.Model("2x3", piece="king"), grid=np.array([[1, 2, 3], [6, 2, 4]])))
    assert faults == ["2 appears twice (b2, b1) and 5 is missing"]


def test_faults_on_a_wide_board_give_coordinates():
    grid = np.arange(1, 61).reshape(1, 60)
    grid[0, [3, 8, 9]] = 1, 99, -5
    assert tour_faults(tm.Tour(tm.Model("1x60", piece="wazir", closed=False), grid=grid)) == [
        "1 appears twice at (0,0), (0,3); 99 at (0,8) and -5 at (0,9) are not steps from 1 to 60; "
        "4, 9 and 10 are missing"
    ]


@pytest.mark.parametrize("board", ["1500x1400", "70x64x66"])
def test_the_quick_path_rejects_every_damage_to_a_huge_grid(board):
    model = tm.Model(board)
    grid = tm.solve(model, time_limit=None).tour.grid
    assert is_numbered_by_leaps(tm.Tour(model, grid=grid))
    rng = np.random.default_rng(0)
    places = [int(grid.argmin()), int(grid.argmax()), 0, grid.size - 1, *rng.integers(grid.size, size=6)]
    for place in places:
        for wrong in (0, -1, 1, grid.size, grid.size + 1, grid.flat[place] + 2):
            damaged = grid.copy()
            damaged.flat[place] = wrong
            assert is_numbered_by_leaps(tm.Tour(model, grid=damaged)) == (wrong == grid.flat[place])
    for shifted in (grid + 1, grid - 1):
        assert not is_numbered_by_leaps(tm.Tour(model, grid=shifted))
    elsewhere = model.replace(start=np.unravel_index((grid == 9).argmax(), grid.shape))
    assert "starts on" in tour_faults(tm.Tour(elsewhere, grid=grid))[0]


def test_the_quick_path_knows_holes_and_wraps():
    mask = np.ones((501, 503), bool)
    mask[100, 100] = mask[200, 201] = False
    model = tm.Model(mask, wrap="torus")
    grid = tm.solve(model, time_limit=None).tour.grid
    assert is_numbered_by_leaps(tm.Tour(model, grid=grid))
    assert is_numbered_by_leaps(tm.Tour(tm.Model("501x503", wrap="torus", objective="longest"), grid=grid))
    for other in (
        tm.Model("501x503", wrap="torus"),
        tm.Model(mask[::-1], wrap="torus"),
        tm.Model(mask[::-1], wrap="torus", objective="longest"),
        tm.Model(mask),
    ):
        assert tour_faults(tm.Tour(other, grid=grid))
