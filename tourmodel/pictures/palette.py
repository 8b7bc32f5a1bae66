"""The colours. Those that must be told apart differ in lightness too."""

import numpy as np
from PIL import ImageColor

PAPER, TEXT, FAINT, BLACK = "#ffffff", "#23212b", "#726c62", "#000000"
LIGHT, DARK, PLAIN, EDGE = "#f6f1e6", "#e2d9c5", "#ebe4d4", "#a59c89"
CLUE, GIVEN, ALERT = "#ffe07a", "#fff3c9", "#c62828"  # a clue is paler on white squares
HOLE = "#8d8a93"  # among white squares
LEFT_OUT, SPARE = "#00897b", "#8ff0dc"  # a square left out, among lines and in a colour map
IDLE = "#d5f1ea"  # the same, where most squares are
STRONG, PALE = "#1f3f77", "#cfe0fb"  # a positive weight, on a dark square and on a light one
DEEP, MILD = "#7a4310", "#ffdfa3"  # a negative weight likewise
GREYS = "#9aa3b2", "#b0a79b"  # either weight, on a hexagon of the third shade
RINGS = (  # each with its tint
    ("#0b63c5", "#d9e9fd"),
    ("#1b7f3b", "#d9f2df"),
    ("#8a3ab9", "#eedff8"),
    ("#9a5b00", "#fbe8c8"),
)
ARROW, TAG, GLOW = "#00707a", "#e4f3f1", "#ffa8a0"  # a one-way move, a move's label, and a move in a clash
TILES = {"light": LIGHT, "dark": DARK}  # by the name of a tiling's shade. A third is PLAIN
BORDERS = (TEXT, "#0b8fc5", "#1b7f3b")  # of the regions of each map in turn
TINTS = ("#d9e6fc", "#ffe3c0", "#d3f0d9", "#f0daf6", "#ffd6d6", "#cdf2f2", "#eef2b8", "#e2dfdb")  # of marks
PROVED = "#7f9bc9"
LOOP = "#cc3f6b"  # a tour that has no start or direction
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


def named(name: str) -> str:
    """From any form that CSS has to "#rrggbb"."""
    return f"#{bytes(ImageColor.getrgb(name)[:3]).hex()}"


def pen_on(ground: str) -> str:
    """The colour of text that can be read there."""
    return TEXT if rgba(ground)[:3] @ [0.3, 0.59, 0.11] > 140 else PAPER


def rgba(colour: str) -> np.ndarray:
    return np.array([*ImageColor.getrgb(colour), 255], np.uint8)
