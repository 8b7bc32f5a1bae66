import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.pictures import argument
from tourmodel.pictures.subjects import scene_of


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (tm.Model("8x8", piece="antelope"), "An antelope's move is 4 squares one way and 3 at right angles."),
        (tm.Model("3x3", piece="king"), "1 square along a row or column, or 1 square one way and 1 at right"),
        (tm.Model("4x4", tiling="hex"), "2 hexagons one way and 1 at 60 degrees to that"),
        (
            tm.Model(nx.star_graph(3), closed=False),
            "the 4 nodes of this graph exactly once each? That is an open",
        ),
        (tm.Model("5x5", start="b1"), "It must keep its start on b1."),
    ],
)
def test_the_question_names_the_piece_its_move_and_the_rules(model, words):
    assert words in argument.question(model)


def test_the_sum_of_an_open_tour_counts_its_ends():
    model = tm.Model("5x5", closed=False, start="b1")
    scoring, demand, supply, _ = argument.steps(model, tm.solve(model).reason.proof)
    assert "a place outside, which has weight −1" in scoring
    assert "The weights total 0" in demand  # 13 dark, 12 light, and the place outside
    assert "the moves that a tour has to make" in supply
    assert "They come to −2" in supply


def test_a_picture_explains_its_weights():
    words = " ".join(getattr(shape, "text", "") for shape in scene_of(tm.solve(tm.Model("4x8"))).shapes)
    assert "Let a knight's move score the weights" in words
