"""The puzzle's page, played in a real browser."""

import re

import networkx as nx
import pytest

import tourmodel as tm
from tests.browser import DESK, PHONE


@pytest.fixture(scope="module")
def made():
    return tm.puzzle(tm.Model("5x5", piece="king", closed=False, title="<b>Mine</b> $x"))


@pytest.fixture
def play(open_page, tmp_path, made):
    def play(screen=DESK, puzzle=made):
        tm.save(puzzle, path := tmp_path / "puzzle.html")
        return open_page(path, screen)

    return play


@pytest.fixture
def blanks(made):
    """The name and the number of each empty square, the highest first."""
    board, clues = made.model.board, made.model.clues
    steps = enumerate(made.solution, 1)
    return [(board.name(board.cell(square)), str(step)) for step, square in steps if square not in clues][
        ::-1
    ]


def cell(page, name):
    return page.get_by_label(re.compile(f"^{name}: "))


def message(page):
    return page.inner_text("#message")


def test_it_is_solved_by_keyboard(play, blanks):
    page = play()
    assert page.inner_text("h1") == "<b>Mine</b> $x medium"
    numbers = dict(blanks)
    for key in ["ArrowUp"] * 4 + ["ArrowLeft"] * 4:
        page.keyboard.press(key)
    for rank in "54321":
        for file in "abcde" if rank in "531" else "edcba":
            page.keyboard.type(numbers.get(file + rank, "7"))  # a clue cannot be written over
            page.keyboard.press("ArrowRight" if rank in "531" else "ArrowLeft")
        page.keyboard.press("ArrowDown")
    assert message(page) == "Solved."


def test_a_number_is_entered_by_touch(play, blanks, made):
    page, (name, number) = play(PHONE), blanks[0]
    cell(page, name).tap()
    for digit in number:
        page.locator("#digits").get_by_text(digit).tap()
    assert cell(page, name).inner_text() == number
    page.tap("#erase")
    assert cell(page, name).inner_text() == ""
    page.locator("#offers").get_by_text(number, exact=True).tap()  # the next number is a clue beside it
    assert cell(page, name).inner_text() == number


def test_undo_takes_back_a_whole_number_and_a_reload_loses_nothing(play, blanks):
    page, (name, number) = play(), blanks[0]
    cell(page, name).click()
    page.keyboard.type("13\n" + number)
    page.reload()
    assert cell(page, name).inner_text() == number
    page.click("#restart")
    for button, shown in [("#undo", number), ("#undo", "13"), ("#undo", ""), ("#redo", "13")]:
        page.click(button)
        assert cell(page, name).inner_text() == shown
    page.keyboard.press("Control+z")
    assert page.is_disabled("#undo")


def test_a_reload_loses_nothing_without_storage(play, blanks):
    page, (name, number) = play(), blanks[0]
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw Error(); } })")
    page.reload()
    cell(page, name).click()
    page.keyboard.type(number)
    page.reload()
    assert cell(page, name).inner_text() == number


def test_check_and_hint_point_at_a_mistake(play, blanks):
    page, (name, number), (other, wrong) = play(), *blanks[:2]
    cell(page, name).click()
    page.keyboard.type(f"{number}c")
    assert message(page) == f"All right so far: {len(blanks) - 1} to go."
    cell(page, other).click()
    page.keyboard.type(f"{int(wrong) - 1}c")
    assert message(page) == "1 number is wrong."
    assert page.locator(".wrong").get_attribute("aria-label").startswith(other)
    page.click("#hint")
    assert f"does not go on {other}" in message(page)


def test_hints_give_reasons_all_the_way(play, blanks):
    page, named = play(), set()
    for _ in blanks:
        page.keyboard.press("h")
        number, name = re.fullmatch(r"(\d+) goes on (\w+)\. .{20,}", message(page)).groups()
        assert cell(page, name).inner_text() == ""
        named.add((name, number))
        page.keyboard.press("h")
    assert (named, message(page)) == (set(blanks), "Solved.")


@pytest.mark.parametrize(
    "model",
    [tm.Model("15x15", piece="king", closed=False), tm.Model("3x4x4"), tm.Model(nx.dodecahedral_graph())],
    ids=str,
)
def test_it_fits_a_phone(play, model):
    page = play(PHONE, tm.puzzle(model, level="easy"))
    boxes = page.eval_on_selector_all("button", "all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert all(
        0 <= box["left"] < box["right"] <= 360 and 0 <= box["top"] < box["bottom"] <= 640 for box in boxes
    )
    assert min(box["width"] for box in boxes) >= 20
    assert page.evaluate("document.documentElement.scrollWidth") == 360
