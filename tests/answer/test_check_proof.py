import dataclasses

import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_proof import proof_faults, totals
from tourmodel.answer.proof import Group, Proof


def group(weight, *cells):
    return Group(weight, np.array(cells, int))


def by_definition(model, proof):
    """The sums of docs/proofs.md, move by move, on the networkx graph."""
    board = model.board
    weight = {cell: g.weight for g in proof.weights for cell in g.cells} | {None: proof.ends}
    moves = [tuple(sorted(map(board.cell, edge))) for edge in model.graph.edges]
    fixed = set(model.fixed_moves)
    if not model.closed:
        moves += [(cell, None) for cell in (model.given_ends if len(model.given_ends) == 2 else board.cells)]
        fixed |= {(cell, None) for cell in model.given_ends}
    supplied = 0
    for a, b in moves:
        worth = weight.get(a, 0) + weight.get(b, 0)
        worth += sum(r.weight for r in proof.regions if (a in r.cells.tolist()) != (b in r.cells.tolist()))
        supplied += worth if (a, b) in fixed else max(worth, 0)
    listed = sum(weight.values()) - proof.ends * model.closed
    return 2 * (listed + sum(region.weight for region in proof.regions)), supplied


def test_the_sums_follow_the_definition():
    for seed in range(300):
        model, rng = small_model(seed), np.random.default_rng(seed)
        cells = model.board.cells
        weights = rng.integers(-2, 3, len(cells))
        regions = tuple(
            Group(int(rng.integers(1, 4)), cells[rng.random(len(cells)) < 0.4]) for _ in range(seed % 3)
        )
        proof = Proof(
            tuple(Group(w, cells[weights == w]) for w in range(-2, 3)), regions, int(rng.integers(-2, 3))
        )
        assert totals(model, proof) == by_definition(model, proof), repr(model)


def test_a_proof_fails_when_any_part_is_taken_away():
    model = tm.Model("4x6")
    proof = tm.solve(model).reason.proof
    assert proof_faults(model, proof) == []
    for damage in ({"regions": ()}, {"weights": proof.weights[:1]}, {"weights": proof.weights[1:]}):
        assert "the proof fails" in proof_faults(model, dataclasses.replace(proof, **damage))[0]
    assert "the proof fails" in proof_faults(model.replace(closed=False), proof)[0]


@pytest.mark.parametrize(
    ("proof", "keys", "fault"),
    [
        (Proof(regions=(group(1),)), {}, "region 1 is empty"),
        (Proof(regions=(group(1, *range(36)),)), {}, "the whole board"),
        (Proof(regions=(group(1, 0, *range(35)),)), {}, "lists a6 twice"),
        (Proof(regions=(group(-1, 14),)), {}, "not positive"),
        (Proof((group(1, 0), group(1, 0))), {}, "a6 is given a weight twice"),
        (Proof((group(1, 0),)), {"holes": ["a6"]}, "the hole a6"),
        (Proof((group(1, 36),)), {}, "off the board"),
        (Proof((group(2**31, 0),)), {}, "below 2**31"),
        (Proof((group(0.5, 0),)), {}, "whole number"),
        (Proof((group(1, 0),)), {"holes": ["b4"], "objective": "longest"}, "longest"),
    ],
)
def test_a_malformed_proof_is_rejected(proof, keys, fault):
    assert fault in proof_faults(tm.Model("6x6", **keys), proof)[0]


def test_one_square_is_an_open_tour_whatever_the_sums_say():
    assert proof_faults(tm.Model("1x1", closed=False), Proof((group(1, 0),)))
