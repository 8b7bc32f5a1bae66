"""Draw scenes as PDF: vector shapes, and text that stays text, in a typeface that the file carries."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import BinaryIO, NamedTuple

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from tourmodel.pictures import palette, typeface
from tourmodel.pictures.paper import UNITS, Paper
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Polygons, Scene, Shape, Text, polylines

POINTS = 1 / UNITS["pt"]  # to a millimetre
UNIT = 1000  # a square's side in the file, in which coordinates are whole numbers
GUTTER = 4  # millimetres between the scenes of a page
HEADING, FOLIO = 14, 9  # the sizes of a page's heading and of its number, in points
ANCHORS = {"start": 0, "middle": 0.5, "end": 1}


class Page(NamedTuple):
    """Scenes that fill a grid of `across` by `down` equal places, row by row."""

    scenes: Sequence[Scene]
    across: int = 1
    down: int = 1
    heading: str = ""


def draw(scene: Scene, file: BinaryIO) -> None:
    """One page, of the scene's own size."""
    width, height = (side * scene.pitch * UNITS["px"] * POINTS for side in scene.size)
    canvas = _canvas(file, width, height, scene.description)
    _place(canvas, scene, 0, 0, width, height)
    canvas.save()


def draw_pages(pages: Iterable[Page], file: BinaryIO, paper: Paper, title: str = "") -> None:
    """Numbered pages. Each scene is as large as its place allows."""
    width, height, margin, gutter = (length * POINTS for length in (*paper, paper.margin, GUTTER))
    canvas = _canvas(file, width, height, title)
    for number, page in enumerate(pages, 1):
        top = height - margin
        if heading := typeface.legible(page.heading, 100):
            size = min(HEADING, (width - 2 * margin) / typeface.text_width(heading))
            _write(canvas, width / 2, top - size, heading, size, palette.TEXT, "middle")
            top -= 2 * size
        _write(canvas, width / 2, 0.6 * margin, str(number), FOLIO, palette.FAINT, "middle")
        across, down = (width - 2 * margin + gutter) / page.across, (top - margin + gutter) / page.down
        for place, scene in enumerate(page.scenes):
            row, column = divmod(place, page.across)
            x, y = margin + column * across, top + gutter - (row + 1) * down
            _place(canvas, scene, x, y, across - gutter, down - gutter)
        canvas.showPage()
    canvas.save()


def _canvas(file: BinaryIO, width: float, height: float, title: str) -> Canvas:
    canvas = Canvas(file, (width, height), invariant=True, pageCompression=True, initialFontName=_font())
    canvas.setTitle(typeface.legible(title, 2000))
    canvas.setCreator("tourmodel")
    canvas.setAuthor("")
    canvas.setSubject("")
    return canvas


@cache
def _font() -> str:
    pdfmetrics.registerFont(font := ttfonts.TTFont("Tourmodel Sans", str(typeface.font_file())))
    return font.fontName


def _place(canvas: Canvas, scene: Scene, x: float, y: float, width: float, height: float) -> None:
    """Draw the scene in the middle of a box, whose bottom left is at (x, y) points."""
    left, top, right, bottom = scene.corners
    square = min(width / scene.size[0], height / scene.size[1])
    canvas.saveState()
    canvas.translate(x + (width - square * (left + right)) / 2, y + (height + square * (top + bottom)) / 2)
    canvas.scale(square / UNIT, square / UNIT)
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    for shape in scene.shapes:
        _paint(canvas, shape)
    canvas.restoreState()


def _paint(canvas: Canvas, shape: Shape) -> None:
    """Long paths are written as operators, since the canvas formats each number slowly."""
    match shape:
        case Boxes(corners, colour) if len(corners):
            canvas.setFillColor(colour)
            boxes = (f"{x} {y} {to_x - x} {to_y - y} re\n" for x, y, to_x, to_y in _whole(corners).tolist())
            canvas.addLiteral("".join(boxes) + "f")
        case Polygons(points, colour) if len(points):
            canvas.setFillColor(colour)
            canvas.addLiteral("".join(map(_path, _whole(points).tolist())) + "f")
        case Lines(ends, width, colour) if len(ends):
            canvas.setStrokeColor(colour)
            canvas.setLineWidth(width * UNIT)
            canvas.addLiteral("".join(map(_path, polylines(_whole(ends)))) + "S")
        case Discs(centres, radius, colour) if len(centres):
            canvas.setFillColor(colour)
            path = canvas.beginPath()
            for x, y in _whole(centres).tolist():
                path.circle(x, y, radius * UNIT)
            canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
        case Text(x, _, text, size, colour, anchor):
            _write(canvas, x * UNIT, -shape.baseline * UNIT, text, size * UNIT, colour, anchor)
        case Bitmap(corners, image):
            left, top, right, bottom = _whole(np.array(corners)).tolist()
            canvas.drawImage(ImageReader(image), left, bottom, right - left, top - bottom, mask="auto")


def _write(canvas: Canvas, x: float, y: float, text: str, size: float, colour: str, anchor: str) -> None:
    canvas.setFillColor(colour)
    canvas.setFont(_font(), size)
    text = typeface.in_visual_order(text)
    canvas.drawString(x - ANCHORS[anchor] * canvas.stringWidth(text), y, text)


def _path(points: list[list[int]]) -> str:
    return "".join(f"{x} {y} {'l' if place else 'm'}\n" for place, (x, y) in enumerate(points))


def _whole(points: np.ndarray) -> np.ndarray:
    """From rows of x, y, x, y and so on, to the file's units, in which y runs upward."""
    return np.rint(points * np.tile([UNIT, -UNIT], points.shape[-1] // 2)).astype(np.int64)
