import pytest

import tourmodel as tm


def text(model):
    return tm.solve(model, strategy="cpsat", time_limit=None).reason.text


def test_one_wrong_clue_among_many_is_named_with_one_other():
    squares = tm.solve(tm.Model("8x8"), strategy="cpsat").tour.squares
    clues = {squares[step - 1]: step for step in range(1, 64, 3)} | {squares[29]: 33}
    model = tm.Model("8x8", clues=clues)
    assert f"{model.board.name(model.board.cell(squares[29]))} = 33" in text(model)
    assert text(model).count(" = ") == 2


def test_a_conflict_that_takes_search_is_named_without_the_innocent_clues():
    model = tm.Model("5x5", closed=False, clues={"a1": 3, "c3": [1, 25], "a5": 5, "e5": 9})
    # Two corners that are not ends share a neighbour, so they are two steps apart.
    assert "the clues a5 = 5 and e5 = 9 together" in text(model)


def test_a_clue_can_conflict_alone():
    assert "the clue a1 = 2 or 4." in text(tm.Model("5x5", closed=False, clues={"a1": [2, 4], "c3": [1, 25]}))


def test_clues_are_not_blamed_for_a_board_without_tours():
    assert "clue" not in text(tm.Model("4x6", clues={"a1": 1}))


def test_clues_of_the_wrong_colours_are_named_on_a_large_board():
    assert "the clues a1 = 1 and b3 = 299 together" in text(tm.Model("24x24", clues={"a1": 1, "b3": 299}))


def test_a_puzzle_that_cannot_close_suggests_an_open_tour():
    puzzle = tm.Model("4x4", piece="king", clues={"a1": 1, "d4": 16})
    assert "--open" in tm.solve(puzzle).reason.hint
    assert not tm.solve(puzzle.replace(clues={"a1": 1, "d4": 2})).reason.hint


@pytest.mark.parametrize("strategy", ["auto", "cpsat"])
def test_an_order_that_goes_on_from_the_end_is_named(strategy):
    model = tm.Model("9x9", start="a1", end="b3", visit=["e5"], order=["b3", "e5"])
    reason = tm.solve(model, strategy=strategy, time_limit=None).reason
    assert reason.text == "The order puts b3 before e5, but b3 is the end, and so comes last."


@pytest.mark.parametrize("strategy", ["cpsat", "sat"])
def test_only_the_constraints_that_clash_are_named(strategy):
    clash = ["straight(b1)", "uses(b1, b2)"]
    model = tm.Model("6x6", piece="wazir", visit=[], constraints=["visited(f6)", *clash, "length > 8"])
    (rule,) = tm.solve(model, strategy=strategy, time_limit=None).reason.clash
    assert list(rule.parts) == clash
