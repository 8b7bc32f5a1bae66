import itertools

import numpy as np
import pytest
from PIL import Image, ImageSequence

import tourmodel as tm
from tourmodel.pictures import gif, png
from tourmodel.pictures.options import Options
from tourmodel.pictures.subjects import scene_of


def frames_of(subject, tmp_path, **options):
    tm.save(subject, tmp_path / "tour.gif", **options)
    with Image.open(tmp_path / "tour.gif") as animation:
        return [np.array(frame.convert("RGB"), np.int16) for frame in ImageSequence.Iterator(animation)]


@pytest.mark.parametrize("style", ["board", "line", "grid"])
def test_each_frame_adds_a_move_and_the_last_is_the_picture(style, tmp_path):
    answer = tm.solve(tm.Model("3x4", closed=False))
    frames = frames_of(answer, tmp_path, style=style)
    assert len(frames) == 12
    scene = scene_of(answer, Options(style), viewport=gif.VIEWPORT)
    scale = frames[0].shape[1] / scene.size[0]
    for (before, after), (row, column) in zip(
        itertools.pairwise(frames), answer.tour.squares[1:], strict=True
    ):
        x, y = np.rint((np.array([column, row]) + 0.5 - scene.corners[:2]) * scale).astype(int)
        assert (before != after)[y - 9 : y + 9, x - 9 : x + 9].any()
    still = np.array(png.image_of(scene, 1.25 * scene.pitch, gif.FINER))
    assert abs(frames[-1] - still).mean() < 1
    assert (frames[-1][0, 0] == 255).all()


@pytest.mark.parametrize("size", ["30x30", "400x400"])
def test_a_long_tour_keeps_to_the_limits(size, tmp_path, monkeypatch):
    monkeypatch.setattr(gif, "MOST_FRAMES", 5)
    frames = frames_of(tm.solve(tm.Model(size)), tmp_path)
    assert len(frames) == 5
    assert max(frames[0].shape) <= gif.SIDE
    assert (np.diff([np.count_nonzero(np.ptp(frame, axis=2) > 60) for frame in frames]) > 0).all()


@pytest.mark.parametrize("keys", [{"board": "5x5"}, {"board": "1x1", "closed": False}])
def test_where_nothing_moves_there_is_one_frame(keys, tmp_path):
    assert len(frames_of(tm.solve(tm.Model(**keys)), tmp_path)) == 1
