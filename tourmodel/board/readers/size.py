"""A board that is given by its size."""

import re

from tourmodel.board.board import Board
from tourmodel.board.reading import Reading

SIZE = re.compile(r"[0-9]{1,30}(?:\s*(?:[x×*]|by)\s*[0-9]{1,30})*", re.IGNORECASE)


def read_size(text: str) -> Reading:
    """One number is a square board."""
    sides = [int(side) for side in re.findall("[0-9]+", text)]
    return Reading(Board.solid(sides * 2 if len(sides) == 1 else sides))
