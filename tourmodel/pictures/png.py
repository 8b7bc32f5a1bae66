"""Draw a scene as PNG. Pillow's shapes have hard edges, so they are drawn large and then reduced."""

import math
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from tourmodel.pictures import palette, typeface
from tourmodel.pictures.paper import INCH
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Polygons, Scene, Shape, Text
from tourmodel.runtime.memory import reserve

SMALL = 2_500_000  # pixels, up to which a picture is drawn four times as large, and not just twice
DOTS, MOST_PRINTED = 300, 18_000_000  # on paper: the pixels to an inch, and the most in all
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
BATCH = 1 << 16


def draw(scene: Scene, file: BinaryIO) -> None:
    scale, dpi = scene.detail, None
    if paper := scene.paper:
        dots = min(DOTS, INCH * math.sqrt(MOST_PRINTED / math.prod(paper)))
        scale, dpi = dots * paper.width / INCH / scene.size[0], (dots, dots)
    image, notes = image_of(scene, scale), PngImagePlugin.PngInfo()
    notes.add_text("Description", scene.description)
    image.save(file, "PNG", pnginfo=notes, dpi=dpi, compress_level=6 if math.prod(image.size) <= SMALL else 2)


def image_of(scene: Scene, scale: float, factor: int | None = None) -> Image.Image:
    """The picture, with `scale` pixels to a square. It is drawn `factor` times as large, and reduced."""
    pixels = math.ceil(math.prod(scene.size) * scale**2)
    factor = factor or (4 if pixels <= SMALL else 2)
    reserve(4 * (factor**2 + 2) * pixels, "drawing the picture")
    canvas = Canvas(scene, scale, factor)
    canvas.paint(scene.shapes)
    return canvas.image.reduce(factor)


class Canvas:
    """The scene's empty paper, or a `clear` sheet of its size, at `factor` times `scale` pixels a square."""

    def __init__(self, scene: Scene, scale: float, factor: int, clear: bool = False) -> None:
        # The paper begins on a whole pixel, so that the squares' edges are sharp.
        self.origin = [math.floor(edge * scale) * factor for edge in scene.corners[:2]]
        width, height = (max(1, round(side * scale)) * factor for side in scene.size)
        self.image = Image.new("RGBA" if clear else "RGB", (width, height), 0 if clear else palette.PAPER)
        self.pen, self.scale = ImageDraw.Draw(self.image), scale * factor

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            self._paint(shape)

    def _paint(self, shape: Shape) -> None:
        match shape:
            case Boxes(corners, colour):
                for left, top, right, bottom in self._pixels(corners):
                    self.pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)
            case Polygons(points, colour):
                for polygon in self._pixels(points.reshape(-1, 2 * points.shape[1]) - 0.5 / self.scale):
                    self.pen.polygon(polygon, colour)
            case Discs(centres, radius, colour):
                for left, top, right, bottom in self._pixels(np.hstack([centres - radius, centres + radius])):
                    self.pen.ellipse((left, top, max(left, right - 1), max(top, bottom - 1)), colour)
            case Lines(ends, width, colour):
                thickness = max(1, round(width * self.scale))
                for line in self._pixels(ends - 0.5 / self.scale):
                    self.pen.line(line, colour, thickness)
                if thickness > 4:
                    self._paint(Discs(ends.reshape(-1, 2), thickness / 2 / self.scale, colour))
            case Text(x, _, text, size, colour, anchor):
                [(x, y)] = self._pixels(np.array([[x, shape.baseline]]))
                font = typeface.font(max(1, size * self.scale))
                self.pen.text((x, y), typeface.in_visual_order(text), colour, font, ANCHORS[anchor])
            case Bitmap(corners, image):
                [(left, top, right, bottom)] = self._pixels(np.array([corners]))
                image = image.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.NEAREST)
                self.image.paste(image, (left, top), image)

    def _pixels(self, points: np.ndarray) -> Iterable[list[int]]:
        """Rows of x, y, x, y and so on, from squares to pixels."""
        origin = np.tile(self.origin, points.shape[1] // 2)
        for at in range(0, len(points), BATCH):
            yield from np.floor(points[at : at + BATCH] * self.scale - origin + 0.5).astype(int).tolist()
