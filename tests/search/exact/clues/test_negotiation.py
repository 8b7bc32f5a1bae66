import networkx as nx
import pytest

import tourmodel as tm
from tests.search.exact.clues.puzzles import cut_from_a_tour
from tourmodel.answer.check_tour import tour_faults
from tourmodel.errors import OutOfTimeError
from tourmodel.model.steps import possible_steps
from tourmodel.search.exact.clues.negotiation import Negotiation
from tourmodel.search.job import Job

AMPLE = 10**9
SQUARES = [step**2 for step in range(1, 9)]


def tours(model, work=AMPLE, job=None):
    return Negotiation(model, possible_steps(model), job or Job()).tours(work)


@pytest.mark.parametrize(
    "model",
    [
        tm.Model("10x10"),
        tm.Model("10x10", closed=False),
        tm.Model("12x12", piece="king", closed=False, holes=["c3", "d9"]),
        tm.Model("8x8", piece="wazir", wrap="torus"),
        tm.Model("4x4x4"),
        tm.Model(nx.complete_graph(80), closed=False),
    ],
    ids=str,
)
def test_a_tour_keeps_the_clues(model):
    assert not tour_faults(next(tours(cut_from_a_tour(model, 7))))


@pytest.mark.parametrize(("closed", "steps"), [(False, SQUARES), (True, SQUARES[1:])])
def test_no_step_need_be_settled(closed, steps):
    figured = tm.Model("8x8", closed=closed, clues=dict.fromkeys(["c4", "d4", "e4", "f4"], steps))
    assert not tour_faults(next(tours(figured)))


@pytest.mark.parametrize("rule", ["require", "one_way"])
def test_given_moves_are_kept(rule):
    model = tm.Model("10x10", piece="king")
    squares = tm.solve(model, time_limit=None).tour.squares
    moves = [squares[step : step + 2] for step in range(2, 98, 5)]
    puzzle = model.replace(clues={squares[step]: step + 1 for step in range(0, 100, 9)}, **{rule: moves})
    for _, tour in zip(range(5), tours(puzzle), strict=False):
        assert not tour_faults(tour)
    assert tour.model is puzzle


def test_the_seed_alone_chooses_the_tour():
    puzzle = cut_from_a_tour(tm.Model("10x10", piece="king"), 12)
    one, same, other = (next(tours(puzzle, job=Job(seed=seed))).squares for seed in (1, 1, 2))
    assert one == same != other


def test_without_a_tour_it_gives_up_or_is_stopped():
    puzzle, job = tm.Model("4x8", clues={"a1": 1}), Job()
    assert not list(tours(puzzle, 3_000_000))
    job.halt[0] = 1
    with pytest.raises(OutOfTimeError):
        next(tours(puzzle, job=job))
