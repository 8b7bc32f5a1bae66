"""Draw a scene as SVG. Text stays text, and the file carries the letters that it uses."""

import base64
import html
import io
import itertools
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from tourmodel.answer.answer import Answer
from tourmodel.pictures import ink
from tourmodel.pictures.composing import scene_of
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Scene, Shape, Text

UNIT = 100  # a square's side in the file, in which coordinates are whole numbers
FAMILY = "'Tourmodel Sans','DejaVu Sans',Verdana,sans-serif"


def write(answer: Answer, file: BinaryIO) -> None:
    draw(scene_of(answer), file)


def draw(scene: Scene, file: BinaryIO) -> None:
    file.writelines(f"{line}\n".encode() for line in markup(scene))


def markup(scene: Scene) -> Iterator[str]:
    left, top, right, bottom = scene.corners
    width, height = right - left, bottom - top
    x, y, across, down = _whole(np.array([left, top, width, height]))
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{width * scene.pitch:.0f}" height="{height * scene.pitch:.0f}" '
        f'viewBox="{x} {y} {across} {down}" font-family="{FAMILY}" stroke-linecap="round" '
        f'stroke-linejoin="round" text-rendering="geometricPrecision">'
    )
    yield f"<title>{html.escape(scene.description, quote=False)}</title>"
    letters = "".join(shape.text for shape in scene.shapes if isinstance(shape, Text))
    yield f"<style>{font_face(letters)}</style>"
    yield f'<rect x="{x}" y="{y}" width="{across}" height="{down}" fill="{ink.PAPER}"/>'
    for style, shapes in itertools.groupby(scene.shapes, _style):
        elements = "".join(map(_element, shapes))
        yield f"<g {style}>{elements}</g>" if style else elements
    yield "</svg>"


def png_address(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _style(shape: Shape) -> str:
    """The attributes that neighbouring shapes may share."""
    match shape:
        case Lines():
            return f'fill="none" stroke-width="{shape.width * UNIT:.1f}"'
        case Text():
            return f'font-size="{shape.size * UNIT:.1f}" fill="{shape.colour}" text-anchor="{shape.anchor}"'
    return ""


def _element(shape: Shape) -> str:
    match shape:
        case Boxes(corners, colour):
            path = "".join(f"M{x} {y}H{right}V{bottom}H{x}z" for x, y, right, bottom in _whole(corners))
            return f'<path fill="{colour}" d="{path}"/>'
        case Discs(centres, radius, colour):
            circles = (f'<circle cx="{x}" cy="{y}" r="{radius * UNIT:.1f}"/>' for x, y in _whole(centres))
            return f'<g fill="{colour}">{"".join(circles)}</g>'
        case Lines(ends, _, colour):
            return f'<path stroke="{colour}" d="{"".join(_strokes(ends))}"/>'
        case Text():
            x, y = _whole(np.array([shape.x, shape.baseline]))
            return f'<text x="{x}" y="{y}">{html.escape(shape.text, quote=False)}</text>'
        case Bitmap(corners, image):
            x, y, right, bottom = _whole(np.array(corners))
            return (
                f'<image x="{x}" y="{y}" width="{right - x}" height="{bottom - y}" '
                'preserveAspectRatio="none" style="image-rendering:pixelated" '
                f'xlink:href="{png_address(image)}"/>'
            )


def _strokes(ends: np.ndarray) -> Iterator[str]:
    """Path commands. The pen stays down where a line begins at the end of the one before."""
    pen = None
    for x, y, to_x, to_y in _whole(ends):
        yield f"{' ' if pen == (x, y) else f'M{x} {y}l'}{to_x - x} {to_y - y}"
        pen = (to_x, to_y)


def _whole(lengths: np.ndarray) -> list:
    return np.rint(lengths * UNIT).astype(np.int64).tolist()


def font_face(letters: str) -> str:
    """The style rule that holds the typeface, cut down to these letters."""
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    unused = ["GSUB", "GPOS", "GDEF", "MATH", "FFTM", "kern"]
    cutter = subset.Subsetter(subset.Options(hinting=False, drop_tables=unused))
    cutter.populate(text=letters)
    with ttLib.TTFont(ink.font_file(), recalcTimestamp=False, lazy=True) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(buffer := io.BytesIO())
    address = f"data:font/woff;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    return f"@font-face{{font-family:'Tourmodel Sans';src:url({address})}}"
