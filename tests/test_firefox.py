"""Each kind of page in a second browser. The tests beside pictures and puzzles cover them in Chromium."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import tourmodel as tm
from tests.browser import NEXT_FRAME, PATIENCE, PHONE, SIDEWAYS, TEXTS_DRAWN, firefox  # noqa: F401
from tourmodel.pictures import palette

HIDATO = {"piece": "king", "closed": False}


@pytest.fixture
def show(firefox, tmp_path):  # noqa: F811
    def show(subject, screen):
        tm.save(subject, path := tmp_path / "page.html")
        turn(firefox, screen)
        firefox.get(path.as_uri())
        firefox.execute_script(f"window.setTimeout = () => 0; return {NEXT_FRAME}")  # no pause ends a number
        return firefox

    return show


def turn(page, screen):
    page.browsing_context.set_viewport(page.current_window_handle, viewport=screen)
    page.execute_script(f"return {NEXT_FRAME}")


def find(page, selector):
    return page.find_element("css selector", selector)


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def cell(page, name):
    return find(page, f"[aria-label^='{name}: ']")


def numbers_drawn(page):
    page.execute_script(f"return {NEXT_FRAME}")
    return {text for text, pixels in page.execute_script(f"return {TEXTS_DRAWN}") if pixels >= 9}


def blanks_of(made):
    """The name and the number of each empty square."""
    board, steps = made.model.board, enumerate(made.solution.cells.tolist(), 1)
    return [(board.name(at), str(step)) for step, at in steps if at not in made.model.clue_steps]


def test_a_box_shows_its_numbers_and_the_piece_on_a_phone_held_either_way(show):
    page = show(tm.solve(tm.Model("6x6x6")), SIDEWAYS)
    for screen in (SIDEWAYS, PHONE):
        turn(page, screen)
        assert "216" in numbers_drawn(page)
        controls = page.find_elements("css selector", "button, select, label, #scrub")
        assert min(min(control.size.values()) for control in controls) >= 44
    press(page, Keys.HOME, Keys.RIGHT)
    assert find(page, "#status").text.startswith("Step 2 of 216")


def test_clues_and_marks_show_before_the_piece_reaches_them(show):
    page = show(
        tm.solve(tm.Model("5x5", **HIDATO, clues={"c3": 17}, maps={"room": "x x y y y\n" * 5})), PHONE
    )
    press(page, Keys.HOME)
    assert numbers_drawn(page) & {"16", "17"} == {"17"}
    pixels = np.array(Image.open(io.BytesIO(find(page, "canvas").screenshot_as_png)).convert("RGB"))
    assert (pixels == ImageColor.getrgb(palette.TINTS[1])).all(axis=2).sum() > 200


def test_follow_slows_down(show):
    page = show(tm.solve(tm.Model("20x20")), PHONE)
    assert find(page, "#speed").get_property("value") == "30"
    press(page, "f+")
    assert find(page, "#speed").get_property("value") == "10"


def test_a_proof_fits_a_phone(show):
    page = show(tm.solve(tm.Model("4x8")), PHONE)
    assert "Can a knight visit" in find(page, "header").text
    assert "score the weights" in find(page, "section").text
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_puzzle_is_solved_in_two_tabs(show):
    page = show(tm.puzzle(tm.Model("4x4", **HIDATO)), PHONE)
    older, address = page.current_window_handle, page.current_url
    page.switch_to.new_window("tab")
    page.get(address)
    page.execute_script("window.setTimeout = () => 0")
    find(page, "[aria-label$=empty]").click()
    find(page, "#digits button").click()
    press(page, Keys.ENTER)
    assert find(page, "[aria-current=true]").text == "1"
    press(page, "45")
    assert find(page, "[aria-current=true]").text == "1"
    press(page, Keys.DELETE, "hh")
    written = find(page, "[aria-current=true]").get_attribute("aria-label")
    page.close()
    page.switch_to.window(older)
    WebDriverWait(page, PATIENCE / 1000).until(lambda page: find(page, f"[aria-label='{written}']"))
    press(page, "hh" * 16)
    page.refresh()
    assert find(page, "#message").text == "Solved."


def test_mistakes_are_marked_and_named_and_hints_use_what_is_written(show):
    made = tm.puzzle(tm.Model("5x5", **HIDATO), level="hard")
    page, ((name, number), (other, its_number), *rest) = show(made, PHONE), blanks_of(made)
    ActionChains(page).double_click(find(page, "#hint")).perform()
    assert not find(page, "#undo").is_enabled()
    for square, typed in ((name, its_number), (other, f"{number}c"), (name, number)):
        cell(page, square).click()
        press(page, typed)
    assert find(page, ".wrong") == cell(page, other)
    for square, typed in reversed(rest):
        page.execute_script("arguments[0].click()", cell(page, square))
        press(page, typed, Keys.ENTER)
    assert find(page, "#message").text == f"{number} is written more than once, and {its_number} is missing."
    cell(page, other).click()
    press(page, Keys.DELETE, "h")
    assert find(page, "#message").text.startswith(f"{its_number} goes on {other}. No other empty")


def test_down_goes_through_every_row_of_hexagons(show):
    page = show(tm.puzzle(tm.Model("4x4", tiling="hex", piece="wazir", closed=False), level="easy"), PHONE)
    cell(page, "b4").click()
    for row in "321":
        press(page, Keys.DOWN)
        assert find(page, "[aria-current=true]").get_attribute("aria-label")[1] == row
