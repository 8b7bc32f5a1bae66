"""Fixtures that open a page in a real browser. A conftest imports them."""

import os
import shutil

import pytest

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]
PATIENCE = 120_000  # milliseconds, for a loaded machine
DESK, PHONE = {"width": 900, "height": 700}, {"width": 360, "height": 640}
SIDEWAYS = {"width": 844, "height": 340}
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"

# The texts that one frame of the player puts wholly on its canvas, each with its size in pixels.
TEXTS_DRAWN = """(() => {
  const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d"), texts = [];
  pen.fillText = (text, x, y) => {
    const size = parseFloat(pen.font);
    if (x > 0 && x < canvas.width && y > size && y < canvas.height) texts.push([text, size]);
  };
  window.draw();
  delete pen.fillText;
  return texts;
})()"""


def program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"pages are tested with {names[0]}, which is not on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = program("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_page(browser):
    """Open a file on a screen of some size, or in a tab `beside` another page.

    It must raise no error and ask for no other file.
    """
    contexts, errors = [], []

    def open_page(path, screen=DESK, beside=None):
        if not beside:
            contexts.append(browser.new_context(viewport=screen, has_touch=screen is not DESK))
        page = (beside.context if beside else contexts[-1]).new_page()
        own = ("data:", path.as_uri())
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(own) or errors.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="module")
def firefox():
    """Playwright drives only its own build of Firefox, and Selenium drives the system's."""
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.enable_bidi = True
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


def sizes_of(page, selector):
    """The shorter side of each of these elements, in pixels."""
    boxes = page.eval_on_selector_all(selector, "all => all.map(one => one.getBoundingClientRect().toJSON())")
    return [min(box["width"], box["height"]) for box in boxes]
