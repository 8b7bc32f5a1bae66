"""The colours and the typeface. Colours that must be told apart differ in lightness too."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ImageColor, ImageFont

PAPER, TEXT, FAINT, BLACK = "#ffffff", "#23212b", "#726c62", "#000000"
LIGHT, DARK, PLAIN, EDGE = "#f6f1e6", "#e2d9c5", "#ebe4d4", "#a59c89"
CLUE, GIVEN, ALERT = "#ffe07a", "#fff3c9", "#c62828"  # a clue is paler on white squares
HOLE = "#8d8a93"  # among white squares
LEFT_OUT, SPARE = "#00897b", "#8ff0dc"  # a square left out, among lines and in a colour map
IDLE = "#d5f1ea"  # the same, where most squares are
STRONG, PALE = "#1f3f77", "#cfe0fb"  # a positive weight, on a dark square and on a light one
DEEP, MILD = "#7a4310", "#ffdfa3"  # a negative weight likewise
GREYS = "#9aa3b2", "#b0a79b"  # either weight, on a hexagon of the third shade
RINGS = (
    ("#0b63c5", "#d9e9fd"),
    ("#1b7f3b", "#d9f2df"),
    ("#8a3ab9", "#eedff8"),
    ("#9a5b00", "#fbe8c8"),
)  # and tints
ARROW, TAG, GLOW = "#00707a", "#e4f3f1", "#ffa8a0"  # a one-way move, a move's label, and a move in a clash
TILES = {"light": LIGHT, "dark": DARK}  # by the name of a tiling's shade. A third is PLAIN
PROVED = "#7f9bc9"
STOPS = ("#1c2670", "#53279b", "#962a94", "#cc3f6b", "#e96a3a", "#f2a007")  # from the first step to the last
SHADES = 256

SCALE = np.stack(
    [
        np.interp(np.linspace(0, len(STOPS) - 1, SHADES), range(len(STOPS)), channel)
        for channel in [*zip(*map(ImageColor.getrgb, STOPS), strict=True), [255] * len(STOPS)]
    ],
    axis=1,
).astype(np.uint8)  # a row of RGBA for each shade
COLOURS = [f"#{bytes(shade[:3]).hex()}" for shade in SCALE]


def scale(colour: str | None) -> np.ndarray:
    """The shades of a colour map: from a chosen colour to its pale tint, or else the usual ones."""
    if colour is None:
        return SCALE
    return (rgba(colour) + np.linspace(0, 0.85, SHADES)[:, None] * (255 - rgba(colour))).astype(np.uint8)


def line_colours(colour: str | None) -> list[str]:
    return COLOURS if colour is None else [colour] * SHADES


def shades(steps: np.ndarray, last: int) -> np.ndarray:
    """The place on the scale of each step from 1 to `last`."""
    return ((steps - 1) * ((SHADES - 1) / max(1, last - 1))).round().clip(0, SHADES - 1).astype(np.uint8)


def rgba(colour: str) -> np.ndarray:
    return np.array([*ImageColor.getrgb(colour), 255], np.uint8)


def font_file() -> Path:
    """DejaVu Sans, which comes with matplotlib. Importing that takes longer than drawing most pictures."""
    spec = find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("pictures take their typeface from matplotlib, which is not installed")
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


@lru_cache(64)
def font(pixels: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(), pixels, layout_engine=ImageFont.Layout.BASIC)


def text_width(text: str) -> float:
    """In units of the text's size."""
    return font(256).getlength(text) / 256


def legible(text: str, most: int) -> str:
    """A user's text on one line, without the codes that XML forbids, and cut short after `most` marks."""
    words = "".join(mark if mark.isprintable() else " " for mark in text[: most + 1])
    return " ".join((words if len(text) <= most else words[: most - 1] + "…").split())
