"""Each kind of proof: that it is found, that it is small, and what it says."""

import shlex

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.problem.depth_first import find_blocks
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.linear import linear_proof
from tourmodel.runtime.budget import Budget
from tourmodel.search.heuristic.weave.windows import around


def reason_for(board, **keys):
    return tm.solve(tm.Model(board, **keys), time_limit=None).reason


def weighted(proof):
    return {group.weight: len(group.cells) for group in proof.weights}


@pytest.mark.parametrize(
    ("board", "keys", "kind", "words"),
    [
        ("5x7", {}, "colours", "18 dark and 17 light"),
        ("5x5", {"closed": False, "start": "b1"}, "colours", "But b1 is light"),
        ("8x8", {"closed": False, "start": "a1", "end": "h8"}, "colours", "a1 and h8 are both dark"),
        ("3x3x5", {"piece": "wazir"}, "colours", "23 dark and 22 light"),
        ("601x601", {}, "colours", "180,601 dark and 180,600 light"),
        ("3x3", {}, "dead-end", "No move leads to or from b2"),
        ("8x8", {"holes": ["b3"]}, "dead-end", "a1 has only one move, to c2"),
        (
            "8x8",
            {"holes": ["b3", "g3", "b6"], "closed": False},
            "dead-end",
            "a8, a1 and h1 have only one move",
        ),
        ("8x8", {"piece": "camel"}, "split", "2 parts"),
        ("20x20", {"piece": "antelope"}, "crowding", "need two moves each"),
        ("4x20", {}, "bottleneck", "squares in rows 2 and 3. That leaves no move to join these 40"),
        (".....#...\n.........\n.....#...", {"piece": "king"}, "bottleneck", "is through f2"),
        ("3x8", {}, "weights", "Any tour would score at least"),
    ],
)
def test_names_the_cause(board, keys, kind, words):
    reason = reason_for(board, **keys)
    assert reason.kind == kind
    assert words in reason.text


def test_colours_come_from_the_graph():
    assert tm.solve(tm.Model("5x5", wrap="cylinder")).status == "tour"


def test_posas_proof_weighs_half_the_board_by_one():
    proof = reason_for("4x3000").proof
    assert weighted(proof) == {1: 3000, -1: 3000}
    assert [len(region.cells) for region in proof.regions] == [6000]


def trapped_corner(side):
    """(0,0) and (3,3) reach only (1,2) and (2,1). Six holes elsewhere restore the balance of colours."""
    holes = [(1, 4), (2, 5), (4, 5), (5, 4), (5, 2), (4, 1)] + [(side // 2, 10 + 4 * n) for n in range(6)]
    return tm.Model(f"{side}x{side}", holes=holes)


def test_a_forced_loop_takes_four_squares_on_any_board():
    proof = tm.solve(trapped_corner(200), time_limit=None).reason.proof
    assert weighted(proof) == {1: 2, -1: 2}
    assert proof.regions[0].cells.tolist() == [0, 202, 401, 603]


def test_a_window_proves_the_whole_board():
    whole = TourGraph(trapped_corner(200))
    proof = linear_proof(whole, Budget(), around(whole.moves, np.array([0]), 60)).proof
    assert sum(weighted(proof).values()) <= 4


def test_a_window_far_from_the_trouble_proves_nothing():
    whole = TourGraph(trapped_corner(200))
    assert linear_proof(whole, Budget(), around(whole.moves, np.array([30_000]), 60)) is None


def test_three_pockets_need_three_ends():
    graph = nx.convert_node_labels_to_integers(tm.Model("30x30", piece="king").graph)
    for neck in (100, 400, 700):
        nx.add_cycle(graph, [neck, f"{neck}a", f"{neck}b"])
    assert "But it has only two ends." in reason_for(graph, closed=False).text
    graph.remove_nodes_from(["700a", "700b"])
    assert "and one is 5." in reason_for(graph, closed=False, start=5).text
    assert reason_for(graph, closed=False) is None


def test_hints():
    assert "try --open" in reason_for("4x20").hint
    assert "Removing one dark square" in reason_for("5x7").hint
    assert "--open" not in reason_for("8x8", piece="camel").hint
    assert "--objective longest" in reason_for("3x3").hint


def test_blocks_are_those_of_networkx():
    for seed in range(30):
        graph = nx.gnm_random_graph(30, 36, seed=seed)
        blocks = find_blocks(tm.Model(graph).moves)
        found = {frozenset(blocks.members(block).tolist()) for block in range(len(blocks.top))}
        assert found == set(map(frozenset, nx.biconnected_components(graph)))


@pytest.mark.parametrize("objective", ["fewest-turns", ["minimize step(a1)", "fewest-turns"]])
def test_the_hint_for_longest_keeps_the_objective(objective):
    hint = reason_for("3x3", objective=objective).hint
    flags = shlex.split(hint.partition("replace the objective with ")[2].removesuffix("."))
    assert flags[1::2] == ["longest", *([objective] if isinstance(objective, str) else objective)]
    assert tm.solve(tm.Model("3x3", objective=flags[1::2])).objective[0] == 8
