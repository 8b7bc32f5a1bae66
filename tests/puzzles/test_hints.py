"""The hints, as the page's script finds them."""

import re

import pytest

import tourmodel as tm

HIDATO = tm.Model("7x7", piece="king", closed=False)
REASONS = {
    "easy": ["No other empty"],
    "medium": ["The tour can pass", "Through empty"],
    "hard": ["That square needs"],
    "minimal": ["It could also reach"],
}
ALL_HINTS = """(written) => {
  const numbers = [...state.numbers];
  for (const square of written) numbers[square] = solution[square];
  const hints = [];
  while (solution.some((number, square) => number !== numbers[square])) {
    hints.push(nextHint(numbers, hints.at(-1)?.number ?? 1));
    numbers[hints.at(-1).square] = solution[hints.at(-1).square];
  }
  return hints;
}"""


@pytest.fixture
def hints(open_page, tmp_path):
    """Every hint in turn, once the nodes `written` hold their numbers. Each is checked to be right."""
    page = None

    def hints(made, written=()):
        nonlocal page
        tm.save(made, path := tmp_path / "puzzle.html")
        if page:
            page.reload()
        else:
            page = open_page(path)
        found = page.evaluate(ALL_HINTS, list(written))
        steps = made.solution.grid.ravel()[made.model.board.cells]
        assert [hint["number"] for hint in found] == [steps[hint["square"]] for hint in found]
        return found

    return hints


@pytest.mark.parametrize("level", REASONS)
def test_a_level_needs_its_own_reasons_and_none_harder(level, hints):
    given = [hint["reason"] for made in tm.puzzle(HIDATO, level=level, number=3) for hint in hints(made)]
    levels = list(REASONS)
    allowed = [reason for lower in levels[: levels.index(level) + 1] for reason in REASONS[lower]]
    assert all(reason.startswith(tuple(allowed)) for reason in given)
    assert any(reason.startswith(tuple(REASONS[level])) for reason in given)


def test_hints_are_right_under_own_rules_and_point_to_them(hints):
    rule = "all(step(s) % 2 == (s.row + s.col) % 2 for s in squares)"
    made = tm.puzzle(tm.Model("4x4", piece="king", closed=False, constraints=[rule]), level="minimal")
    assert any("the puzzle's other rules" in hint["reason"] for hint in hints(made))


def test_what_an_easy_hint_says_is_true(hints):
    made = tm.puzzle(HIDATO, level="easy")
    graph, written = made.model.graph, {step: square for square, step in made.model.clues.items()}
    for hint in hints(made):
        named = [written[int(number)] for number in re.findall(r"\d+", hint["reason"])]
        empty = [square for square in graph if square not in written.values()]
        written[hint["number"]] = square = made.model.board.square(hint["square"])
        assert [one for one in empty if all(at in graph[one] for at in named)] == [square]


def test_hints_argue_from_right_numbers_written_out_of_order(hints):
    made = tm.puzzle(HIDATO, level="minimal")
    first = hints(made)
    hardest = next(hint for hint in first if not hint["reason"].startswith("No other empty"))
    (only,) = hints(made, [hint["square"] for hint in first if hint is not hardest])
    assert only["reason"].startswith("No other empty")


@pytest.mark.parametrize(
    "rules",
    [
        {"require": ["b2-c3", "d2-d3", "b4-c4", "c2-c1"]},
        {"one_way": ["b2-c3", "d2-d3", "c4-b4", "c2-c1", "a1-a2", "e5-d4"]},
        {"visit": ["a1", "e5", "c3", "a5"]},
    ],
    ids=lambda rules: next(iter(rules)),
)
def test_hints_use_the_rules_that_the_levels_do(rules, hints):
    book = tm.puzzle(tm.Model("5x5", piece="king", closed=False, **rules), level="medium", number=1)
    given = [hint["reason"] for made in book for hint in hints(made)]
    assert all(reason.startswith(("No other", "The tour", "Through", "The move")) for reason in given)
