import pytest

import tourmodel as tm
from tests.search.exact.clues.puzzles import cut_from_a_tour, move_set, numbered_tours, small_puzzle
from tourmodel.answer.check_tour import tour_faults
from tourmodel.counting.listing import numberings
from tourmodel.errors import UndecidedError
from tourmodel.model.steps import possible_steps
from tourmodel.search.exact.clues import searching
from tourmodel.search.exact.clues.searching import StepSearch
from tourmodel.search.job import Job


def listed(model, seed=0):
    search, tours = StepSearch(model, possible_steps(model), Job(seed=seed)), []
    while tour := search.find():
        assert not tour_faults(tour)
        search.exclude(tour)
        tours.append(move_set(tour))
    assert len(set(tours)) == len(tours)
    return set(tours)


@pytest.mark.parametrize("seed", range(60))
def test_it_finds_what_brute_force_finds(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(searching, "EASY", -1)
        monkeypatch.setattr(searching, "ARCS", 2_000_000)
    model = small_puzzle(seed)
    assert listed(model, seed) == set(map(move_set, numbered_tours(model)))


@pytest.mark.parametrize(
    ("size", "symmetry", "closed"), [("3x4", "half-turn", True), ("3x3", "half-turn", False)]
)
def test_it_keeps_a_symmetry(size, symmetry, closed):
    model = tm.Model(size, piece="king", closed=closed, symmetry=symmetry, clues={"a1": [1, 2], "b1": [3, 4]})
    unnumbered = tm.count(model.replace(clues=None), listing=True).tours
    expected = {move_set(tour) for tour in unnumbered if fits(model, tour)}
    assert expected and listed(model) == expected


def fits(model, tour):
    return any(any(numberings(model, cells)) for cells in (tour.cells, tour.cells[::-1]))


def test_running_out_of_turns_is_not_a_no(monkeypatch):
    for effort in ("CONFLICTS", "ARCS", "ARCS_A_STEP"):
        monkeypatch.setattr(searching, effort, 1)
    model = cut_from_a_tour(tm.Model("16x16", closed=False), 40)
    with pytest.raises(UndecidedError):
        StepSearch(model, possible_steps(model), Job()).find(turns=1)
