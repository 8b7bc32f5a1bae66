"""Play a tour as an animated GIF."""

import itertools
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from tourmodel.pictures import png
from tourmodel.pictures.layout import Viewport
from tourmodel.pictures.scene import Animation, Scene
from tourmodel.runtime.memory import reserve

MOST_FRAMES = 256
SIDE = 800  # the most pixels along the longer side
VIEWPORT = Viewport(640, 640, most_places=100_000, map_side=640)
FINER = 2  # how many times larger a frame is drawn
PLAYING, SLOWEST, FASTEST, LAST = 12_000, 400, 50, 3000  # milliseconds: the whole tour, and one frame


def draw(scene: Scene, file: BinaryIO) -> None:
    """One frame, for a picture in which nothing moves."""
    png.image_of(scene, _scale(scene)).save(file, "GIF", comment=scene.description.encode())


def play(animation: Animation, file: BinaryIO) -> None:
    """A frame for each move, or for an equal share of the moves if they are too many."""
    count, scale = min(animation.length, MOST_FRAMES), _scale(animation.background)
    last = png.image_of(animation.still(), scale)
    reserve(2 * count * last.width * last.height, "drawing the frames")
    palette = _palette(
        Image.fromarray(np.hstack([np.array(last), np.array(png.image_of(animation.background, scale))]))
    )
    frames = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in _frames(animation, count)
    )
    delay = int(np.clip(round(PLAYING / count, -1), FASTEST, SLOWEST))
    next(frames).save(
        file,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=[delay] * (count - 1) + [LAST] if count > 1 else LAST,
        loop=0,
        optimize=False,
        comment=animation.background.description.encode(),
    )


def _frames(animation: Animation, count: int) -> Iterator[Image.Image]:
    """Lines gather on one canvas, and marks on a clear one above it."""
    below, above = (
        png.Canvas(animation.background, _scale(animation.background), FINER, clear)
        for clear in (False, True)
    )
    below.paint(animation.background.shapes)
    above.paint(animation.overlay)
    for start, stop in itertools.pairwise(animation.length * frame // count for frame in range(count + 1)):
        below.paint(animation.lines(start, stop))
        above.paint(animation.marks(start, stop))
        frame = below.image.copy()
        frame.paste(above.image, mask=above.image)
        yield frame.reduce(FINER)


def _palette(sample: Image.Image) -> Image.Image:
    """The commonest colours that differ. One palette for all frames lets the file store only what changes.

    Pillow's own palettes hold near twins, and its coarse look-up then turns white paper grey.
    """
    colours = np.array([colour for _, colour in sorted(sample.getcolors(1 << 24) or [], reverse=True)])
    chosen: list[int] = []
    while len(colours) and len(chosen) < 3 * 255:
        chosen += colours[0].tolist()
        colours = colours[abs(colours - colours[0]).max(axis=1) > 8]
    palette = Image.new("P", (1, 1))
    palette.putpalette(chosen)
    return palette


def _scale(scene: Scene) -> float:
    return min(1.25 * scene.pitch, SIDE / max(scene.size))
