"""Marks that mean the same in every picture, and their entries in the key."""

import numpy as np

from tourmodel.pictures import palette, typeface
from tourmodel.pictures.figure import Key
from tourmodel.pictures.scene import Boxes, Discs, Lines, Shape, Text, crosses, dashed, squares


def start_mark(centre: np.ndarray, radius: float) -> list[Shape]:
    return [Discs(centre, 1.22 * radius, palette.PAPER), Discs(centre, radius, palette.COLOURS[0])]


def end_mark(centre: np.ndarray, radius: float) -> list[Shape]:
    layers = ((1.1, palette.PAPER), (0.92, palette.TEXT), (0.8, palette.COLOURS[-1]))
    return [squares(centre, share * radius, colour) for share, colour in layers]


START = Key(lambda at, em: start_mark(at, 0.5 * em), "start")
END = Key(lambda at, em: end_mark(at, 0.5 * em), "end")
LEFT_OUT = Key(lambda at, em: [crosses(at, 0.35 * em, palette.LEFT_OUT)], "left out")


def tour_keys(length: int, scale: np.ndarray | None) -> list[Key]:
    """The start and the end, with the colours of the steps between them if they have a `scale`."""
    if length == 1:
        return [START]
    if scale is None:
        return [START, END]
    slices = scale[4::8]

    def draw(at: np.ndarray, em: float) -> list[Shape]:
        """Each slice runs under all the later ones, so that no seam shows."""
        boxes = (np.array([-3.3 + 6 * place / len(slices), -0.2, 2.7, 0.2]) for place in range(len(slices)))
        colours = (f"#{bytes(shade[:3]).hex()}" for shade in slices)
        return [Boxes(np.tile(at, 2) + box * em, colour) for box, colour in zip(boxes, colours, strict=True)]

    return [START, Key(draw, "", 6), END]


def swatch(colour: str, meaning: str, sign: str = "", sign_colour: str = palette.TEXT) -> Key:
    def draw(at: np.ndarray, em: float) -> list[Shape]:
        box = tiles(at, 0.55 * em, colour)
        return [*box, *centred_words(at, [sign], em, sign_colour)] if sign else box

    return Key(draw, meaning)


def stroke(colour: str, meaning: str, width: float, share: float = 1) -> Key:
    """The key to a line `width` text sizes wide, whose dashes cover `share` of it."""

    def draw(at: np.ndarray, em: float) -> list[Shape]:
        ends = np.tile(at, 2) + np.array([-0.8, 0, 0.8, 0]) * em
        return [Lines(dashed(ends, 0.55 * em, share), width * em, colour)]

    return Key(draw, meaning, 1.8)


def tiles(centres: np.ndarray, radius: float, colour: str) -> list[Shape]:
    return [squares(centres, radius, palette.TEXT), squares(centres, 0.9 * radius, colour)]


def tags(centres: np.ndarray, words: list[str], size: float, colour: str, ground: str) -> list[Shape]:
    """Each word that is not empty, on a rounded ground."""
    said = [(x, y, word) for (x, y), word in zip(centres.tolist(), words, strict=True) if word]
    reaches = [size * max(0.02, typeface.text_width(word) / 2 - 0.35) for *_, word in said]
    ends = np.array([[x - reach, y, x + reach, y] for (x, y, _), reach in zip(said, reaches, strict=True)])
    return [Lines(ends.reshape(-1, 4), 1.25 * size, ground), *(Text(*at, size, colour) for at in said)]


def centred_words(centres: np.ndarray, words: list[str], room: float, colour: str) -> list[Text]:
    """A word at each centre, all of one size, at which the widest fits a square of side `room`."""
    longest = max(dict.fromkeys(words), key=typeface.text_width, default="")
    size = room * min(0.9, 1 / max(1.5 * (len(longest) > 1), typeface.text_width(longest), 1))
    return [Text(x, y, word, size, colour) for (x, y), word in zip(centres.tolist(), words, strict=True)]
