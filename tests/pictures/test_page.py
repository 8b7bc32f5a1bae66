"""The page, in a real browser."""

import html
import io

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

import tourmodel as tm
from tests.browser import DESK, NEXT_FRAME, PHONE, SIDEWAYS, TEXTS_DRAWN, sizes_of
from tests.pictures.conftest import solved
from tourmodel.pictures import palette

NASTY = '</script><b>A & B"<!--$script'


@pytest.fixture
def show(open_page, tmp_path):
    def show(answer, screen=DESK, **options):
        tm.save(answer, tmp_path / "tour.html", **options)
        return open_page(tmp_path / "tour.html", screen)

    return show


def seen(page):
    page.evaluate(NEXT_FRAME)
    return np.array(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB")).astype(int)


def coloured(pixels):
    return np.count_nonzero(np.ptp(pixels, axis=2) > 60)


def status(answer, step):
    name = answer.model.board.name(answer.tour.cells[step - 1])
    return f"Step {step:,} of {len(answer.tour):,}: {name}"


@pytest.mark.parametrize(
    "kind", ["holes", "one square", "klein bottle", "four axes", "wide strip", "large graph", "one node"]
)
def test_each_kind_of_layout_is_played(kind, show):
    answer = solved(kind)
    page = show(answer)
    assert answer.text in page.inner_text("header")
    assert page.inner_text("#status") == status(answer, len(answer.tour))
    assert (seen(page) == ImageColor.getrgb(palette.COLOURS[0])).all(axis=2).any()


def test_every_answer_has_a_page(answer, tmp_path):
    tm.save(answer, path := tmp_path / "tour.html")
    assert html.escape(answer.text) in path.read_text("utf-8")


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
    page.select_option("#speed", "10")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#scrub")).not_to_have_value("1")
    page.click("#play")
    assert page.evaluate("playing") is None
    page.locator("#scrub").fill("390")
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
    page.mouse.move(x + 90, y)
    page.mouse.up()
    page.mouse.wheel(0, 150)
    assert (seen(page) != whole).any()
    page.mouse.click(x + 90, y)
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
    assert (close_up == ImageColor.getrgb(palette.DARK)).all(axis=2).mean() > 0.05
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


def texts_drawn(page):
    page.evaluate(NEXT_FRAME)
    return page.evaluate(TEXTS_DRAWN)


def is_wider_than_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_phone_opens_a_box_with_its_numbers(show):
    page = show(tm.solve(tm.Model("4x4x4")), PHONE)
    assert len({text for text, pixels in texts_drawn(page) if text.isdigit() and pixels >= 9.5}) >= 64
    assert not is_wider_than_the_screen(page)
    assert page.locator("#fit").bounding_box()["y"] < PHONE["height"] - 30


def test_a_phone_opens_a_graph_with_its_labels(show):
    graph = nx.relabel_nodes(nx.dodecahedral_graph(), lambda node: chr(ord("A") + node))
    page = show(tm.solve(tm.Model(graph)), PHONE)
    assert {text for text, pixels in texts_drawn(page) if pixels >= 10} >= set(graph)


@pytest.mark.parametrize("board", ["4x30", "4x300", "3x3x3", nx.star_graph(5)])
def test_a_proof_fits_a_phone_with_words_that_can_be_read(board, show):
    answer = tm.solve(tm.Model(board))
    page = show(answer, PHONE)
    assert not is_wider_than_the_screen(page)
    assert answer.text in page.inner_text("header")
    heights = page.locator("figure:visible > svg text").evaluate_all(
        "all => all.map(text => text.getBoundingClientRect().height)"
    )
    assert min(heights) >= 9


def test_follow_does_not_undo_fit(show):
    page = show(tm.solve(tm.Model("20x20")))
    whole = seen(page)
    page.check("#follow")
    page.click("#in")
    page.keyboard.press("ArrowLeft")
    assert page.evaluate("view.x === xOf(step) && view.y === yOf(step)")
    page.click("#fit")
    page.keyboard.press("ArrowRight")
    assert (seen(page) == whole).all()


@pytest.mark.parametrize("by_wheel", [False, True])
def test_zooming_in_never_ends_in_a_hole(by_wheel, show):
    frame = np.ones((60, 60), bool)
    frame[6:-6, 6:-6] = False
    page = show(tm.solve(tm.Model(frame)))
    page.hover("canvas")
    for _ in range(8):
        if by_wheel:
            page.mouse.wheel(0, -150)
        else:
            page.keyboard.press("+")
    page.wait_for_function("() => view.scale > 100")
    assert coloured(seen(page)) > 1000


def test_after_back_the_slider_agrees_with_the_step(show):
    answer = tm.solve(tm.Model("6x6"))
    page = show(answer)
    page.locator("#scrub").fill("10")
    page.goto("about:blank")
    page.go_back()
    seen(page)
    assert page.inner_text("#status") == status(answer, int(page.input_value("#scrub")))


def test_space_plays_and_pauses_after_a_click(show):
    page = show(tm.solve(tm.Model("20x20")))
    page.select_option("#speed", "1")
    page.keyboard.press("Home")
    state = "[view.scale, element('follow').checked]"
    for control in ("#in", "#follow"):
        page.click(control)
        before = page.evaluate(state)
        for label in ("Pause", "Play"):
            page.keyboard.press("Space")
            assert page.inner_text("#play") == label
        assert page.evaluate(state) == before


def test_space_presses_a_control_that_tab_reached(show):
    page = show(tm.solve(tm.Model("6x6")))
    page.focus("#forward")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert page.is_checked("#follow")
    assert page.inner_text("#play") == "Play"


def test_the_key_explains_the_marks_that_are_drawn(show):
    page = show(tm.solve(tm.Model("6x6", clues={"a1": 1}, forbid=["c3-d5"])))
    meanings = set(page.locator(".key li").all_inner_texts())
    assert meanings == {"start", "", "end", "the piece", "clue", "forbidden"}
    for colour in (palette.CLUE, palette.ALERT):
        assert (seen(page) == ImageColor.getrgb(colour)).all(axis=2).any()


def test_the_player_takes_a_colour_and_labels(show):
    labels = [f"<{letter}>" for letter in "abcdefghijkl"]
    page = show(tm.solve(tm.Model("3x4", closed=False)), colour="#008000", labels=labels)
    assert [text for text, _ in texts_drawn(page) if "<" in text] == labels
    assert (seen(page) == (0, 128, 0)).all(axis=2).sum() > 1000


def test_the_player_draws_hexagons_and_every_kind_of_mark(show):
    keys = {"order": ["a1", "e5"], "one_way": [["c3", "d3"]], "costs": [{"move": ["a1", "b1"], "cost": 77}]}
    model = tm.Model("5x5", tiling="hex", piece="wazir", holes=[(2, 1)], objective="cheapest", **keys)
    page = show(tm.solve(model))
    page.keyboard.press("Home")
    pixels = seen(page)
    for colour in (palette.ARROW, *palette.RINGS[0], palette.LIGHT, palette.PLAIN, palette.DARK):
        assert (pixels == ImageColor.getrgb(colour)).all(axis=2).any()
    assert "77" in dict(texts_drawn(page))
    x, y, scale = page.evaluate("[view.x, view.y, view.scale]")
    hole = np.array([1.5 - x, 3**0.5 + 3**-0.5 - y]) * scale + np.array(pixels.shape[1::-1]) / 2
    for aside, is_paper in (((0, 0.53), True), ((0.42, 0.42), False)):  # the other way round for a square
        column, row = (hole + np.array(aside) * scale).astype(int)
        assert (pixels[row, column] == 255).all() == is_paper


def numbers_drawn(page):
    return {int(text) for text, pixels in texts_drawn(page) if text.isdigit() and pixels >= 9}


@pytest.mark.parametrize(
    ("size", "squares", "least"), [("8x8", 64, 64), ("3x18", 54, 54), ("6x6x6", 216, 36)]
)
def test_a_phone_shows_numbers_and_the_piece_however_it_is_turned(size, squares, least, show):
    page = show(tm.solve(tm.Model(size)), SIDEWAYS)
    for screen in (SIDEWAYS, PHONE, SIDEWAYS):
        page.set_viewport_size(screen)
        assert len(numbers_drawn(page)) >= least
        assert squares in numbers_drawn(page)
        assert min(sizes_of(page, "button, select, label, #scrub")) >= 44
        assert page.evaluate("document.documentElement.scrollHeight") == screen["height"]
    page.locator("#scrub").fill("50")
    assert 50 in numbers_drawn(page)


def test_clues_show_before_the_piece_reaches_them(show):
    page = show(tm.solve(tm.Model("5x5", piece="king", closed=False, clues={"c3": 17, "a1": [20, 22]})))
    page.keyboard.press("Home")
    assert {"17", "20,22"} <= set(dict(texts_drawn(page)))
    assert 16 not in numbers_drawn(page)


def test_the_player_shows_maps_and_own_rules(show):
    maps = {"stone": {"a4": "b"}, "room": "x x y y\n" * 4}
    rule = "all(turns(s) for s in where(stone, 'b'))"
    page = show(tm.solve(tm.Model("4x4", piece="wazir", maps=maps, constraints=[rule])), PHONE)
    assert page.inner_text(".rules") == "For each s whose stone is b, the tour turns at s."
    assert {"x", "y"} <= set(dict(texts_drawn(page)))
    pixels = seen(page)
    for colour in (palette.BLACK, *palette.TINTS[:2]):
        assert (pixels == ImageColor.getrgb(colour)).all(axis=2).sum() > 200


def test_follow_slows_to_a_speed_that_can_be_watched(show):
    page = show(tm.solve(tm.Model("60x60")))
    page.check("#follow")
    for control, speed in (
        ("#fit", "300"),
        ("#in", "10"),
        ("#fit", "300"),
        ("#in", "10"),
        ("#follow", "300"),
    ):
        page.click(control)
        assert page.input_value("#speed") == speed


def test_a_proof_reads_as_an_argument(show):
    text = show(tm.solve(tm.Model("4x8"))).inner_text("body")
    parts = [
        "Can a knight visit the 32 squares",
        "A knight's move is 2 squares one way and 1 at right angles",
        "No closed tour on 4x8",
        "region of weight 1",
        "score the weights written on its two squares",
        "any tour scores at least 2",
        "no tour scores more than 0",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
