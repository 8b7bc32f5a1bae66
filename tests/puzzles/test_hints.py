import re

import pytest

import tourmodel as tm
from tourmodel.puzzles.hints import hints

HIDATO = tm.Model("7x7", piece="king", closed=False)
REASONS = {
    "easy": ["No other empty"],
    "medium": ["The tour can pass", "Through empty"],
    "hard": ["That square needs"],
    "minimal": ["It could also reach"],
}


def reasons(level, model=HIDATO):
    return [
        hint.text.split(". ", 1)[1]
        for one in tm.puzzle(model, level=level, number=4)
        for hint in hints(one.solution)
    ]


@pytest.mark.parametrize("level", REASONS)
def test_hints_fill_the_grid_in(level):
    made = tm.puzzle(HIDATO, level=level)
    found = {made.model.board.square(hint.node): hint.number for hint in hints(made.solution)}
    assert not found.keys() & made.model.clues.keys()
    assert found | dict(made.model.clues) == {square: step for step, square in enumerate(made.solution, 1)}


@pytest.mark.parametrize("level", REASONS)
def test_a_level_needs_its_own_reasons_and_none_harder(level):
    given, levels = reasons(level), list(REASONS)
    allowed = [reason for lower in levels[: levels.index(level) + 1] for reason in REASONS[lower]]
    assert all(reason.startswith(tuple(allowed)) for reason in given)
    assert any(reason.startswith(tuple(REASONS[level])) for reason in given)


def test_what_an_easy_hint_says_is_true():
    made = tm.puzzle(HIDATO, level="easy")
    graph, written = made.model.graph, {step: square for square, step in made.model.clues.items()}
    for hint in hints(made.solution):
        named = [written[int(number)] for number in re.findall(r"\d+", hint.text.split("from")[1])]
        empty = [square for square in graph if square not in written.values()]
        written[hint.number] = made.model.board.square(hint.node)
        assert [square for square in empty if all(at in graph[square] for at in named)] == [
            written[hint.number]
        ]


def test_a_required_move_is_a_reason():
    model = tm.Model("5x5", piece="king", closed=False, require=["b2-c3", "d2-d3", "b4-c4", "c2-c1"])
    assert any("is required" in reason for reason in reasons("medium", model))
