"""Lengths in real units, and sizes of paper."""

import re
from typing import NamedTuple

from tourmodel.errors import InputError, did_you_mean, shown

INCH = 25.4
UNITS = {"mm": 1, "cm": 10, "in": INCH, "pt": INCH / 72, "px": INCH / 96}  # in millimetres
SIZES = {
    "a0": (841, 1189),
    "a1": (594, 841),
    "a2": (420, 594),
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "a6": (105, 148),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
MARGIN = 15
SMALLEST, LARGEST = 20, 5000  # sides of paper. PDF's own limit is 5,080 mm
NUMBER, UNIT = r"([0-9]{1,9}(?:[.,][0-9]{0,30})?|[.,][0-9]{1,30})", f"({'|'.join(UNITS)})?"


class Paper(NamedTuple):
    """A sheet, in millimetres."""

    width: float
    height: float

    @property
    def margin(self) -> float:
        return min(MARGIN, min(self) / 10)

    @staticmethod
    def read(value: object) -> "Paper":
        """From "a4", "a4-landscape", or a width and a height such as "300x200mm"."""
        text = re.sub(r"[\s_-]+", "", str(value).lower())
        if sides := re.fullmatch(f"{NUMBER}{UNIT}[x×]{NUMBER}{UNIT}", text):
            width, unit, height, last_unit = sides.groups("")
            paper = Paper(millimetres(width + (unit or last_unit)), millimetres(height + (last_unit or unit)))
            if not SMALLEST <= min(paper) <= max(paper) <= LARGEST:
                raise InputError(f"each side of {shown(value)} must be from {SMALLEST} to {LARGEST:,} mm")
            return paper
        name = text.removesuffix("landscape").removesuffix("portrait")
        if name not in SIZES:
            advice = "Add -landscape to turn it, or give the sides: 300x200mm."
            raise InputError(f"unknown size {shown(value)}. {did_you_mean(name, SIZES)} {advice}")
        short, long = SIZES[name]
        return Paper(long, short) if text.endswith("landscape") else Paper(short, long)


def millimetres(length: object) -> float:
    """A length such as "0.5mm" or "1pt". A bare number is in millimetres."""
    if not (parts := re.fullmatch(rf"{NUMBER}\s*{UNIT}", str(length).strip().lower())):
        raise InputError(f"{shown(length)} is not a length such as 0.5mm. The units are {', '.join(UNITS)}")
    return float(parts[1].replace(",", ".")) * UNITS[parts[2] or "mm"]
