"""Draw a scene as SVG. Text stays text, and the file carries the letters that it uses."""

import base64
import html
import io
import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

import numpy as np
from PIL import Image

from tourmodel.pictures import palette, typeface
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Polygons, Scene, Shape, Text

UNIT = 100  # a square's side in the file, in which coordinates are whole numbers
BATCH = 1 << 16
FAMILY = "'Tourmodel Sans','DejaVu Sans',Verdana,sans-serif"


def draw(scene: Scene, file: BinaryIO) -> None:
    file.writelines(f"{line}\n".encode() for line in markup(scene))


def markup(scene: Scene, with_font: bool = True) -> Iterator[str]:
    """The lines of the file. A page that holds several pictures carries their letters itself."""
    x, y, across, down = (
        f"{length * UNIT:.2f}".removesuffix(".00") for length in (*scene.corners[:2], *scene.size)
    )
    width, height = (f"{side * scene.pitch:.0f}" for side in scene.size)
    if scene.paper:
        width, height = (f"{side:g}mm" for side in scene.paper)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{width}" height="{height}" '
        f'viewBox="{x} {y} {across} {down}" font-family="{FAMILY}" stroke-linecap="round" '
        f'stroke-linejoin="round" text-rendering="geometricPrecision">'
    )
    if scene.description:
        yield f"<title>{html.escape(scene.description, quote=False)}</title>"
    if with_font and letters(scene):
        yield f"<style>{font_face(letters(scene))}</style>"
    if not scene.is_bare:
        yield f'<rect x="{x}" y="{y}" width="{across}" height="{down}" fill="{palette.PAPER}"/>'
    for style, shapes in itertools.groupby(scene.shapes, _style):
        first, *others = map(_element, shapes)
        if style and others:
            yield f"<g {style}>{first}{''.join(others)}</g>"
        else:
            yield (first.replace(" ", f" {style} ", 1) if style else first) + "".join(others)
    yield "</svg>"


def letters(scene: Scene) -> str:
    return "".join(shape.text for shape in scene.shapes if isinstance(shape, Text))


def path_data(shape: Boxes | Polygons | Lines) -> str:
    match shape:
        case Boxes(corners):
            return "".join(f"M{x} {y}H{right}V{bottom}H{x}z" for x, y, right, bottom in _whole(corners))
        case Polygons(points):
            return "".join(f"M{' '.join(f'{x} {y}' for x, y in polygon)}z" for polygon in _whole(points))
    return "".join(_strokes(shape.ends))


def png_address(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _style(shape: Shape) -> str:
    """The attributes that neighbouring shapes may share."""
    match shape:
        case Lines():
            return f'fill="none" stroke-width="{shape.width * UNIT:.4g}"'
        case Text():
            return f'font-size="{shape.size * UNIT:.1f}" fill="{shape.colour}" text-anchor="{shape.anchor}"'
    return ""


def _element(shape: Shape) -> str:
    match shape:
        case Boxes() | Polygons():
            return f'<path fill="{shape.colour}" d="{path_data(shape)}"/>'
        case Discs(centres, radius, colour):
            circles = (f'<circle cx="{x}" cy="{y}" r="{radius * UNIT:.1f}"/>' for x, y in _whole(centres))
            return f'<g fill="{colour}">{"".join(circles)}</g>'
        case Lines():
            return f'<path stroke="{shape.colour}" d="{path_data(shape)}"/>'
        case Text():
            x, y = _whole(np.array([shape.x, shape.baseline]))
            text = html.escape(shape.text, quote=False)
            if typeface.has_right_to_left(text):  # an isolate runs the way that its first letter does
                text = f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
            return f'<text x="{x}" y="{y}">{text}</text>'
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
    for x, y, to_x, to_y in itertools.chain.from_iterable(
        map(_whole, np.split(ends, range(BATCH, len(ends), BATCH)))
    ):
        yield f"{' ' if pen == (x, y) else f'M{x} {y}l'}{to_x - x} {to_y - y}"
        pen = (to_x, to_y)


def _whole(lengths: np.ndarray) -> list:
    return np.rint(lengths * UNIT).astype(np.int64).tolist()


@lru_cache(8)
def font_face(letters: str) -> str:
    """The style rule that holds the typeface, cut down to these letters."""
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    unused = ["MATH", "FFTM", "kern"]
    if not typeface.has_right_to_left(letters):  # Arabic letters join by these tables
        unused += ["GSUB", "GPOS", "GDEF"]
    cutter = subset.Subsetter(subset.Options(hinting=False, drop_tables=unused))
    cutter.populate(text=letters)
    with ttLib.TTFont(typeface.font_file(), recalcTimestamp=False, lazy=True) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(buffer := io.BytesIO())
    address = f"data:font/woff;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    return f"@font-face{{font-family:'Tourmodel Sans';src:url({address})}}"
