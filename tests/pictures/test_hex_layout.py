import pickle

import numpy as np
import pytest
from PIL import ImageColor

import tourmodel as tm
from tourmodel.pictures import palette, png
from tourmodel.pictures.figure import grid_layout_of, lay_out
from tourmodel.pictures.hex_layout import TIP, HexLayout
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.subjects import scene_of


def hexagons(board, **keys):
    return tm.Model(board, tiling="hex", piece="wazir", **keys)


@pytest.mark.parametrize(
    ("size", "window"), [("5x6", None), ("3x100", None), ("100x3", None), ("50x50", (range(7, 17), range(9)))]
)
def test_neighbours_lie_one_apart_or_are_joined_by_stubs_that_point_their_way(size, window):
    model = hexagons(size)
    sheet = grid_layout_of(model, DESK, window)
    ends, moves = sheet.segments(*model.moves.pairs().T)
    spans = ends[:, 2:] - ends[:, :2]
    assert np.sin(3 * np.arctan2(spans[:, 1], spans[:, 0])) == pytest.approx(0, abs=1e-9)
    assert np.median(np.hypot(*spans.T)) == pytest.approx(1)
    assert window or len(set(moves)) == len(model.moves.pairs())


@pytest.mark.parametrize("inset", [0, 0.1])
def test_an_outline_joins_up(inset):
    ends = lay_out(hexagons("4x4")).outline(np.array([0, 1, 4, 9]), inset).round(6)
    assert len(ends) == 24 - 2 * 4
    assert sorted(ends[:, :2].tolist()) == sorted(ends[:, 2:].tolist())


@pytest.mark.parametrize("kind", ["chequered", "plain", "ruled", "bitmap"])
def test_a_hole_is_a_regular_hexagon(kind):
    viewport = {"plain": Viewport(40, 40), "bitmap": Viewport(960, 960, 1, 600)}.get(kind, DESK)
    sheet = lay_out(hexagons("7x7", holes=[(3, 3)]), viewport)
    scene = Scene(sheet.backdrop(kind == "ruled"), (0, 0, sheet.width, sheet.height), 80, 80, "")
    hole = ImageColor.getrgb(palette.HOLE if kind == "ruled" else palette.PAPER)
    image = png.image_of(scene, 80)
    for turn in range(12):
        reach, angle = TIP if turn % 2 else 0.5, np.radians(30 * turn)
        for share in (0.85, 1.15):
            at = sheet.centres(np.array([24]))[0] + share * reach * np.array([np.cos(angle), np.sin(angle)])
            assert (image.getpixel(tuple((80 * at).astype(int).tolist())) == hole) == (share < 1)


def test_a_large_board_has_no_gaps():
    sheet = lay_out(hexagons("9x9", holes=[(4, 4)]), Viewport(40, 40))
    plain, whole = (
        np.array(png.image_of(Scene(shapes, (0, 0, sheet.width, sheet.height), 40, 40, ""), 40), int)
        for shapes in (sheet.backdrop(), [sheet.shade(sheet.board.cells, palette.PLAIN)])
    )
    assert abs(plain - whole).max() < 20


def test_each_number_is_in_its_hexagon():
    answer = tm.solve(hexagons("4x5"))
    written = {
        s.text: (s.x, s.y)
        for s in scene_of(answer).shapes
        if getattr(s, "colour", "") != palette.FAINT and hasattr(s, "text")
    }
    for step, (row, column) in enumerate(answer.tour, 1):
        assert written[str(step)] == pytest.approx((column + 0.5 + row % 2 / 2, TIP + row * 3**0.5 / 2))


def test_a_copied_model_keeps_its_shape():
    for tiling in ("square", "hex"):
        layout = lay_out(pickle.loads(pickle.dumps(tm.Model("4x4", tiling=tiling))))
        assert isinstance(layout, HexLayout) == (tiling == "hex")
