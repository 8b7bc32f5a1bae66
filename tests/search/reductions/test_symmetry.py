import itertools

import numpy as np
import pytest

import tourmodel as tm
from tests.search.reductions.reducing import outcome_of
from tourmodel.answer.check_tour import tour_faults
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.search.job import Job
from tourmodel.search.reductions.symmetry import in_quotient, in_sector

HALF, QUARTER, MIRROR = ({"symmetry": kind} for kind in ("half-turn", "quarter-turn", "mirror"))
ROW, COLUMN = np.ogrid[-19.5:20, -19.5:20]
RING = (ROW**2 + COLUMN**2 < 400) & (ROW**2 + COLUMN**2 > 50)
MODELS = {
    "half-turn": tm.Model("40x40", **HALF),
    "half-turn, an odd side": tm.Model("31x34", **HALF),
    "half-turn, open": tm.Model("31x31", closed=False, **HALF),
    "half-turn, open, to an end": tm.Model("31x31", closed=False, end="a1", **HALF),
    "half-turn, open, both ends": tm.Model("31x31", closed=False, start="a1", end=(0, 30), **HALF),
    "quarter-turn": tm.Model("42x42", **QUARTER),
    "quarter-turn, zebra": tm.Model("62x62", piece="zebra", **QUARTER),
    "quarter-turn, no centre": tm.Model("21x21", piece="king", holes=[(10, 10)], **QUARTER),
    "mirror": tm.Model("31x34", **MIRROR),
    "mirror, about two moves": tm.Model("20x20", piece="wazir", **MIRROR),
    "mirror, open": tm.Model("20x20", piece="king", closed=False, **MIRROR),
    "holes": tm.Model("40x40", holes=[(5, 5), (5, 6), (34, 34), (34, 33)], **HALF),
    "a ring": tm.Model(RING, **HALF),
    "torus": tm.Model("20x20", wrap="torus", **HALF),
    "given moves": tm.Model("40x40", require=[((30, 5), (31, 7))], forbid=[((3, 3), (4, 5))], **HALF),
}


@pytest.mark.parametrize("search", [in_sector, in_quotient])
@pytest.mark.parametrize("name", MODELS)
def test_a_folded_board_gives_a_symmetric_tour(name, search):
    assert tour_faults(outcome_of(search, MODELS[name])) == []


def test_required_moves_across_the_fold_need_the_quotient():
    model = tm.Model("40x40", require=[((19, 10), (21, 11)), ((18, 30), (20, 31))], **HALF)
    assert outcome_of(in_sector, model) is None
    assert tour_faults(outcome_of(in_quotient, model)) == []


def test_a_board_too_large_for_cpsat_gets_a_tour_or_the_reason():
    assert tm.solve(tm.Model("302x302", **QUARTER), time_limit=None).status == "tour"
    reason = tm.solve(tm.Model("4000x4000", **QUARTER), time_limit=None).reason
    assert "4,000,000 moves from (0,0) end on the same colour, but its image has the other" in reason.text


@pytest.mark.parametrize("piece", ["knight", "king", "wazir", [[1, 1], [0, 3]]])
@pytest.mark.parametrize("wrap", ["none", "cylinder", "torus", "mobius"])
@pytest.mark.parametrize("keys", [HALF, MIRROR])
def test_the_pivots_are_all_found(keys, wrap, piece):
    for board in ("3x4", "5x15", "6x16"):
        ways = SymmetryCases(model := tm.Model(board, piece=piece, wrap=wrap, **keys))
        cells, moves = model.board.cells, model.moves.pairs()
        assert ways.fixed_cells.tolist() == cells[ways.image(cells) == cells].tolist()
        assert ways.fixed_moves.tolist() == sorted(moves[ways.image(moves[:, 0]) == moves[:, 1]].tolist())


def test_a_few_one_way_moves_are_avoided():
    model = tm.Model("40x40", symmetry="half-turn")
    squares = tm.solve(model, time_limit=None).tour.squares
    inner = [move for move in itertools.pairwise(squares) if all(5 < side < 15 for side in move[0])]
    one_way = [*inner[:30:6], *(move[::-1] for move in inner[3:30:6])]
    assert tm.solve(model.replace(one_way=one_way), time_limit=None).strategy in ("weave", "sat")


def test_a_lifted_tour_without_the_start_is_not_taken():
    model = tm.Model("10x10", piece="camel", objective="longest", start="a1", **HALF)
    assert outcome_of(in_sector, model, job := Job()) is None
    assert job.best is None or job.best.squares[0] == (9, 0)


def test_two_required_moves_that_fold_into_one():
    model = tm.Model("16x16", piece="king", require=[((7, 7), (7, 8)), ((7, 7), (8, 7))], **HALF)
    assert outcome_of(in_sector, model) is None


@pytest.mark.parametrize(("board", "keys"), [("15x15", HALF), ("12x12", QUARTER)])
def test_a_symmetric_loop_on_a_board_with_no_full_symmetric_tour(board, keys):
    assert tm.solve(tm.Model(board, visit=[], **keys), time_limit=None).status == "tour"
