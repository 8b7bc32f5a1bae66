"""A long JSON list from an array of whole numbers, without a Python object for each."""

from collections.abc import Iterable, Iterator

import numpy as np

BATCH = 1 << 14  # rows at a time


def json_list(tables: Iterable[tuple[str, np.ndarray]]) -> Iterator[str]:
    """The text in pieces. Each row of an array fills the `%d` of its template. No number is negative."""
    yield "["
    skipped = len(", ")
    for template, rows in tables:
        for at in range(0, len(rows), BATCH):
            yield _filled(f", {template}", rows[at : at + BATCH])[skipped:]
            skipped = 0
    yield "]"


def _filled(template: str, rows: np.ndarray) -> str:
    blocks = []
    for column, words in enumerate(template.split("%d")):
        blocks.append(np.tile(np.frombuffer(words.encode(), np.uint8), (len(rows), 1)))
        if column < rows.shape[1]:
            blocks.append(_digits(rows[:, column]))
    return np.hstack(blocks).tobytes().translate(None, b"\0").decode()


def _digits(numbers: np.ndarray) -> np.ndarray:
    """A row of characters for each number, padded with bytes of 0."""
    powers = 10 ** np.arange(len(str(numbers.max())))[::-1]
    heads = numbers[:, None] // powers
    return np.where((heads > 0) | (powers == 1), heads % 10 + ord("0"), 0).astype(np.uint8)
