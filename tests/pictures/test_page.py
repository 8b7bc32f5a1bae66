"""The page, in a real browser."""

import io
import os
import shutil

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect, sync_playwright

import tourmodel as tm
from tourmodel.pictures import ink

NASTY = '</script><b>A & B"<!--$script'
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PATIENCE = 120_000  # milliseconds, for a loaded machine


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the page is tested in chromium, which is not on PATH"
        )
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = [*OFFLINE, "--disable-gpu", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Open an answer's page. It must raise no error and ask for no other file."""
    page, errors, path = browser.new_page(viewport={"width": 900, "height": 700}), [], tmp_path / "tour.html"
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on(
        "request", lambda asked: asked.url.startswith(("data:", path.as_uri())) or errors.append(asked.url)
    )

    def show(answer):
        tm.save(answer, path)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not errors


def seen(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return np.array(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB")).astype(int)


def coloured(pixels):
    return np.count_nonzero(np.ptp(pixels, axis=2) > 60)


def status(answer, step):
    name = answer.model.board.name(answer.tour.cells[step - 1])
    return f"Step {step:,} of {len(answer.tour):,}: {name}"


def test_every_answer_has_a_page(answer, show):
    page = show(answer)
    if answer.tour is None:
        assert page.locator("svg title").text_content().endswith(answer.text)
    else:
        assert answer.text in page.inner_text("header")
        expect(page.locator("#status")).to_have_text(status(answer, len(answer.tour)))
        assert (seen(page) == ImageColor.getrgb(ink.COLOURS[0])).all(axis=2).any()


def test_the_keys_the_slider_and_the_buttons_step(show):
    answer = tm.solve(tm.Model("6x30"))
    page = show(answer)
    for key, step in (("ArrowRight", 180), ("PageUp", 170), ("Home", 1), ("ArrowLeft", 1), ("ArrowRight", 2)):
        page.keyboard.press(key)
        assert page.inner_text("#status") == status(answer, step)
    page.locator("#scrub").fill("90")
    page.keyboard.press("ArrowRight")
    page.click("#forward")
    assert page.inner_text("#status") == status(answer, 92)


def test_it_plays_pauses_and_stops_at_the_end(show):
    answer = tm.solve(tm.Model("20x20"))
    page = show(answer)
    page.select_option("#speed", "1")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#scrub")).not_to_have_value("1")
    page.click("#play")
    paused = seen(page)
    page.wait_for_timeout(1200)
    assert (seen(page) == paused).all()
    page.select_option("#speed", "300")
    page.click("#play")
    expect(page.locator("#status")).to_have_text(status(answer, 400))
    expect(page.locator("#play")).to_have_text("Play")


def test_a_click_finds_its_square_after_a_drag_and_a_zoom(show):
    answer = tm.solve(tm.Model("5x5", closed=False))
    page = show(answer)
    whole, box = seen(page), page.locator("canvas").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 150, y)
    page.mouse.up()
    page.mouse.wheel(0, 150)
    assert (seen(page) != whole).any()
    page.mouse.click(x + 150, y)
    assert page.inner_text("#status") == status(answer, answer.tour.grid[2, 2])
    page.keyboard.press("0")
    page.keyboard.press("End")
    assert (seen(page) == whole).all()


def test_a_hundred_thousand_squares_scrub_and_zoom(show):
    # A snake fills whole rows. A solver's tour may scatter its first steps, which then blur into the board.
    cells = np.arange(316 * 318).reshape(316, 318)
    cells[1::2] = cells[1::2, ::-1].copy()
    model = tm.Model("316x318", piece="wazir", closed=False)
    page = show(tm.Answer(model, tm.Tour(model, cells.ravel())))
    whole = seen(page)
    page.locator("#scrub").fill("25000")
    assert 0.2 < coloured(seen(page)) / coloured(whole) < 0.3
    page.keyboard.press("End")
    page.keyboard.press("f")
    for _ in range(10):
        page.keyboard.press("+")
    close_up = seen(page)
    assert (close_up == ImageColor.getrgb(ink.DARK)).all(axis=2).mean() > 0.05
    assert coloured(close_up) > 1000


@pytest.mark.parametrize("graph", [nx.cycle_graph, nx.path_graph])
def test_titles_and_labels_stay_text(graph, show):
    answer = tm.solve(tm.Model(graph([NASTY, "<b>", "</svg><b>"]), title=NASTY))
    page = show(answer)
    assert page.title() == NASTY
    assert NASTY in page.inner_text("body")
    assert page.locator("b").count() == 0
    if answer.tour:
        page.keyboard.press("Home")
        assert page.inner_text("#status") == status(answer, 1)
