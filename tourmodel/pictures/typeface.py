"""The typeface, and users' text made ready to be set in it."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PIL import ImageFont

JOINERS = "\u200c\u200d"  # unprintable, but part of the spelling of Persian


def font_file() -> Path:
    """DejaVu Sans, which comes with matplotlib. Importing that takes longer than drawing most pictures."""
    spec = find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("pictures take their typeface from matplotlib, which is not installed")
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


@lru_cache(64)
def font(pixels: float) -> ImageFont.FreeTypeFont:
    """Pillow's other layout engine needs a system library, and so would draw differently on each machine."""
    return ImageFont.truetype(font_file(), pixels, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4096)
def text_width(text: str) -> float:
    """In units of the text's size."""
    return font(256).getlength(in_visual_order(text)) / 256


def legible(text: str, most: int) -> str:
    """A user's text on one line, without the codes that XML forbids, and cut short after `most` marks."""
    if len(text) > most:
        text = text[: most - 1] + "…"
    return " ".join("".join(mark if mark.isprintable() or mark in JOINERS else " " for mark in text).split())


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(mark) in ("R", "AL") for mark in text)


def in_visual_order(line: str) -> str:
    """For writers that set letters from left to right: Arabic joined, and right-to-left runs reversed."""
    if not has_right_to_left(line):
        return line
    from bidi import get_display

    return str(get_display(_arabic_shaper().reshape(line)))


@cache
def _arabic_shaper() -> Any:
    from arabic_reshaper import ArabicReshaper

    # DejaVu has no glyph for that ligature.
    return ArabicReshaper({"delete_harakat": False, "ARABIC LIGATURE ALLAH": False})
