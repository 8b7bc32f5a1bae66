import networkx as nx
import pytest

import tourmodel as tm


def listing(*nodes):
    return "TYPE : TOUR\nTOUR_SECTION\n" + "".join(f"{node}\n" for node in nodes) + "-1\nEOF\n"


def test_nodes_that_run_from_one_keep_their_numbers(tmp_path):
    model = tm.Model(nx.cycle_graph([3, 1, 4, 2]))
    tm.save(tm.Tour(model, range(4)), path := tmp_path / "ring.tour")
    assert path.read_text() == "NAME : tour\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n3\n1\n4\n2\n-1\nEOF\n"


def test_squares_are_numbered_as_in_the_exported_graph(tmp_path):
    model = tm.Model("3x3", holes=["b2"])
    tm.save(tm.solve(model, strategy="backtrack"), path := tmp_path / "ring.tour")
    tm.export(model, graph := tmp_path / "ring.hcp")
    assert tm.verify(path, model).valid
    assert tm.verify(path, graph).valid


@pytest.mark.parametrize("labels", [range(4), "abcd"])
def test_another_programs_tour_counts_from_one(labels):
    model = tm.Model(nx.cycle_graph(labels))
    assert tm.verify(listing(1, 2, 3, 4), model).valid
    assert tm.verify(listing(*labels), model).valid
    assert tm.verify(listing(1, 3, 2, 4), model).valid is False


def test_the_verdict_gives_the_cost():
    model = tm.Model([(1, 2, 700), (2, 3, 500), (3, 1, 34)], read="edges", objective="cheapest")
    assert tm.verify(listing(1, 2, 3), model).text.endswith("It costs 1,234.")


def test_a_number_past_the_board_is_wrong():
    assert tm.verify(listing(1, 2, 5), "2x2").faults == ("step 3, '5', is not a number from 1 to 4",)


@pytest.mark.parametrize(
    ("text", "model", "message"),
    [
        (listing(1, 2, 3), None, "Give its graph or board as MODEL"),
        (listing(), "3x3", "line 2: the TOUR_SECTION is empty"),
        ("DIMENSION : 9\nTOUR_SECTION\n1\n2\n", "3x3", "cut short"),
    ],
)
def test_what_cannot_be_judged_is_refused(text, model, message):
    with pytest.raises(tm.InputError, match=message):
        tm.verify(text, model)
