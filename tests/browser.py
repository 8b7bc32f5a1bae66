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


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "pages are tested in chromium, which is not on PATH"
        )
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_page(browser):
    """Open a file on a screen of some size. It must raise no error and ask for no other file."""
    pages, errors = [], []

    def open_page(path, screen=DESK):
        pages.append(page := browser.new_page(viewport=screen, has_touch=screen is PHONE))
        own = ("data:", path.as_uri())
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(own) or errors.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors
