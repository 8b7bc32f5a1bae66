"""Draw a scene as PNG. Pillow's shapes have hard edges, so they are drawn large and then reduced."""

import math
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from tourmodel.answer.answer import Answer
from tourmodel.memory import reserve
from tourmodel.pictures import ink
from tourmodel.pictures.composing import scene_of
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Scene, Shape, Text

SMALL = 2_500_000  # pixels, up to which a picture is drawn four times as large, and not just twice
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def write(answer: Answer, file: BinaryIO) -> None:
    draw(scene_of(answer), file)


def draw(scene: Scene, file: BinaryIO) -> None:
    # The paper begins on a whole pixel, so that the squares' edges are sharp.
    left, top, right, bottom = (math.floor(edge * scene.detail) for edge in scene.corners)
    width, height = right - left, bottom - top
    factor = 4 if width * height <= SMALL else 2
    reserve(4 * (factor**2 + 2) * width * height, "drawing the picture")
    canvas = Canvas((width * factor, height * factor), (left * factor, top * factor), scene.detail * factor)
    for shape in scene.shapes:
        canvas.paint(shape)
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Description", scene.description)
    canvas.image.reduce(factor).save(file, "PNG", pnginfo=notes, compress_level=6 if factor == 4 else 2)


class Canvas:
    """An image of `size` whose top left is at the pixel `origin`, with `scale` pixels to a square."""

    def __init__(self, size: tuple[int, int], origin: tuple[int, int], scale: float) -> None:
        self.image = Image.new("RGB", size, ink.PAPER)
        self.pen, self.origin, self.scale = ImageDraw.Draw(self.image), origin, scale

    def paint(self, shape: Shape) -> None:
        match shape:
            case Boxes(corners, colour):
                for left, top, right, bottom in self._pixels(corners):
                    self.pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)
            case Discs(centres, radius, colour):
                for left, top, right, bottom in self._pixels(np.hstack([centres - radius, centres + radius])):
                    self.pen.ellipse((left, top, max(left, right - 1), max(top, bottom - 1)), colour)
            case Lines(ends, width, colour):
                thickness = max(1, round(width * self.scale))
                for line in self._pixels(ends - 0.5 / self.scale):
                    self.pen.line(line, colour, thickness)
                if thickness > 4:
                    self.paint(Discs(ends.reshape(-1, 2), thickness / 2 / self.scale, colour))
            case Text(x, _, text, size, colour, anchor):
                x, y = self._pixels(np.array([[x, shape.baseline]]))[0]
                self.pen.text((x, y), text, colour, ink.font(size * self.scale), ANCHORS[anchor])
            case Bitmap(corners, image):
                left, top, right, bottom = self._pixels(np.array([corners]))[0]
                image = image.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.NEAREST)
                self.image.paste(image, (left, top), image)

    def _pixels(self, points: np.ndarray) -> list[list[int]]:
        """Rows of x, y, x, y and so on, from squares to pixels."""
        origin = np.tile(self.origin, points.shape[1] // 2)
        return np.floor(points * self.scale - origin + 0.5).astype(int).tolist()
