"""Each kind of page in a second browser. The tests beside pictures and puzzles cover them in Chromium."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import tourmodel as tm
from tests.browser import NEXT_FRAME, PATIENCE, PHONE, SIDEWAYS, firefox  # noqa: F401
from tourmodel.pictures import palette


@pytest.fixture
def show(firefox, tmp_path):  # noqa: F811
    def show(subject, screen):
        tm.save(subject, path := tmp_path / "page.html")
        turn(firefox, screen)
        firefox.get(path.as_uri())
        firefox.execute_script(f"return {NEXT_FRAME}")
        return firefox

    return show


def turn(page, screen):
    page.browsing_context.set_viewport(page.current_window_handle, viewport=screen)
    page.execute_script(f"return {NEXT_FRAME}")


def find(page, selector):
    return page.find_element("css selector", selector)


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def count_of(page, colour):
    pixels = np.array(Image.open(io.BytesIO(find(page, "canvas").screenshot_as_png)).convert("RGB"))
    return (pixels == ImageColor.getrgb(colour)).all(axis=2).sum()


def test_a_box_is_played_on_a_phone_held_either_way(show):
    page = show(tm.solve(tm.Model("6x6x6")), SIDEWAYS)
    for screen in (SIDEWAYS, PHONE):
        turn(page, screen)
        assert count_of(page, palette.COLOURS[-1]) > 100  # the end, where the piece stands, is close up
        controls = page.find_elements("css selector", "button, select, label, #scrub")
        assert min(min(control.size.values()) for control in controls) >= 44
    press(page, Keys.HOME, Keys.RIGHT)
    assert find(page, "#status").text.startswith("Step 2 of 216")


def test_a_proof_fits_a_phone(show):
    page = show(tm.solve(tm.Model("4x8")), PHONE)
    assert "Can a knight visit" in find(page, "header").text
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_a_puzzle_is_solved_in_two_tabs(show):
    page = show(tm.puzzle(tm.Model("4x4", piece="king", closed=False)), PHONE)
    older, address = page.current_window_handle, page.current_url
    page.switch_to.new_window("tab")
    page.get(address)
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
