"""The puzzle's page, played in a real browser."""

import json
import re
from pathlib import Path

import networkx as nx
import pytest
from playwright.sync_api import expect

import tourmodel as tm
from tests.browser import DESK, PHONE, SIDEWAYS, sizes_of
from tourmodel.puzzles.result import Puzzle

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def made():
    return tm.puzzle(tm.Model("5x5", piece="king", closed=False, title="<b>Mine</b> $x"))


@pytest.fixture
def play(open_page, tmp_path, made):
    def play(screen=DESK, puzzle=made):
        """The page's clock stands still, so that only a test makes a pause between digits."""
        tm.save(puzzle, path := tmp_path / "puzzle.html")
        page = open_page(path, screen)
        page.clock.install(time=0)
        page.clock.pause_at(10_000)
        return page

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


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw Error('denied'); } })",
        "Storage.prototype.setItem = () => { throw Error('full'); }",
    ],
)
def test_a_reload_loses_nothing_without_storage(fault, play, blanks):
    page, (name, number) = play(), blanks[0]
    page.keyboard.type("hh")
    page.add_init_script(fault)
    page.reload()
    cell(page, name).click()
    page.keyboard.press("Delete")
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


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS])
def test_the_pad_is_large_enough_for_a_finger(screen, play):
    page = play(screen)
    page.tap("#hint")
    assert min(sizes_of(page, "footer button")) >= 44
    assert page.evaluate("document.documentElement.scrollHeight") == screen["height"]


@pytest.mark.parametrize("is_told", [True, False])
def test_an_older_tab_keeps_what_a_newer_one_wrote(is_told, play, open_page, tmp_path, blanks):
    older, (name, number), (other, its_number) = play(), *blanks[:2]
    if not is_told:  # a browser tells a frozen tab nothing
        older.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
        older.reload()
    newer = open_page(tmp_path / "puzzle.html", beside=older)
    cell(newer, name).click()
    newer.keyboard.type(number)
    stored = newer.evaluate("localStorage[puzzle.key]")
    older.wait_for_function("(text) => localStorage[puzzle.key] === text", arg=stored)
    cell(older, other).click()
    older.keyboard.type(its_number)
    for page in (older, newer):
        expect(cell(page, other)).to_have_text(its_number)
        page.reload()
        assert (cell(page, name).inner_text(), cell(page, other).inner_text()) == (number, its_number)


def test_progress_that_a_released_page_stored_still_opens(play):
    model = tm.load(STORED / "puzzle.json")
    page = play(puzzle=Puzzle(tm.solve(model).tour, "medium", "medium"))
    stored = json.loads((STORED / "local-storage.json").read_text("utf-8"))
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    page.reload()
    page.click("#redo")
    assert [cell(page, name).inner_text() for name in ("d1", "e2", "d4")] == ["3", "5", "7"]


def test_a_square_gets_the_number_that_was_typed_or_none(play):
    page = play(puzzle=tm.puzzle(tm.Model("11x11", piece="king", closed=False), level="easy"))
    page.locator("[aria-label$=empty]").first.click()
    for typed, shown in [
        ("13", "13"),
        ("118", "118"),
        ("145", "118"),
        ("1455", "118"),
        ("0", "118"),
        ("5", "5"),
    ]:
        page.keyboard.type(typed)
        assert page.inner_text("[aria-current=true]") == shown
        assert (f"{typed} was not written" in message(page)) == (typed != shown)
        page.clock.run_for(2000)
    page.click("#undo")
    assert page.inner_text("[aria-current=true]") == "118"


def test_enter_after_the_pad_ends_the_number(play, blanks):
    page, (name, _) = play(), blanks[0]
    cell(page, name).click()
    for digit in "12":
        page.locator("#digits").get_by_text(digit).click()
        page.keyboard.press("Enter")
        assert cell(page, name).inner_text() == digit


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS])
def test_a_double_tap_on_hint_writes_nothing(screen, play):
    page = play(screen)
    page.dblclick("#hint")
    number, name = re.match(r"(\d+) goes on (\w+)", message(page)).groups()
    assert page.is_disabled("#undo")
    page.tap("#write")
    assert cell(page, name).inner_text() == number


def test_a_full_grid_names_the_number_that_is_there_twice(play, blanks):
    page, (name, number) = play(), blanks[0]
    page.keyboard.type("hh" * len(blanks))
    cell(page, name).click()
    page.keyboard.type("1\n")
    assert message(page) == f"1 is written more than once, and {number} is missing."


def test_a_mark_of_check_stays_until_its_own_square_changes(play, blanks):
    page, (name, number), (other, its_number) = play(), *blanks[:2]
    for square, typed in ((name, its_number), (other, f"{number}c"), (name, number)):
        cell(page, square).click()
        page.keyboard.type(typed)
    assert page.locator(".wrong").get_attribute("aria-label").startswith(other)


def test_up_and_down_go_through_every_row_of_hexagons(play):
    page = play(puzzle=tm.puzzle(tm.Model("5x5", tiling="hex", piece="wazir", closed=False), level="easy"))
    for column in "ace":
        cell(page, f"{column}5").click()
        seen = []
        for key in ["ArrowDown"] * 4 + ["ArrowUp"] * 4:
            page.keyboard.press(key)
            seen.append(page.evaluate("document.activeElement.ariaLabel")[:2])
        assert "".join(name[1] for name in seen) == "43212345"
        assert seen[-1] == f"{column}5"
