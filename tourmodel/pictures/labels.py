"""Cut a text into the letters or syllables that lie along a tour."""

import re
import unicodedata

from tourmodel.errors import InputError

MOST_LABELLED = 9999  # squares that take a label or a number
LONGEST_TEXT = 200_000


def labels_along(text: str | tuple[str, ...], squares: int) -> list[str]:
    """A label for each step. The text is cut whichever way comes nearer to that, and may stop short.

    >>> labels_along("Hi, you", 6)
    ['H', 'i', ',', 'y', 'o', 'u']
    >>> labels_along("a wan-der-ing knight", 6)
    ['a', 'wan', 'der', 'ing', 'knight', '']
    """
    if squares > MOST_LABELLED:
        raise InputError(f"labels: they fit on at most {MOST_LABELLED:,} squares, not {squares:,}")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"labels: the text is longer than {LONGEST_TEXT:,} characters")
    if isinstance(text, str):
        text = re.sub(r"(?<=\w)[-\xad]+(?=\w)", " ", unicodedata.normalize("NFC", text))
        syllables, letters = text.split(), _characters(text)
        if len(letters) > squares:
            letters = [letter for letter in letters if letter[0].isalnum()] or letters
        labels = min(letters, syllables, key=lambda cut: abs(len(cut) - squares))
        counts = f"{len(letters):,} letters, or {len(syllables):,} words and syllables,"
    else:
        labels, counts = list(text), f"{len(text):,} labels"
    if not labels:
        raise InputError("labels: the text is empty")
    if len(labels) > squares:
        raise InputError(f"labels: there are {counts} for {squares:,} squares")
    return labels + [""] * (squares - len(labels))


def _characters(text: str) -> list[str]:
    """Each with its accents, and without the spaces."""
    characters: list[str] = []
    for mark in "".join(text.split()):
        if characters and unicodedata.category(mark).startswith("M"):
            characters[-1] += mark
        else:
            characters.append(mark)
    return characters
