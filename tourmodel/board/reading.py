"""Turn whatever was given as `board` into a Board."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tourmodel.board.board import Board, GraphBoard


@dataclass(frozen=True)
class Reading:
    """A board, with what its map says beyond the squares, in cells."""

    board: Board
    note: str = ""  # what was read, for the user: "8x8, 36 squares ('.'), 28 holes ('#')"
    title: str | None = None
    start: int | None = None
    end: int | None = None
    clues: dict[int, int] = field(default_factory=dict)


def read_board(source: Any, squares: str | None = None, width: int | None = None) -> Reading:
    """Read a size, a map, a file's path, a boolean array, a networkx graph or a graph's JSON form."""
    if isinstance(source, Reading):
        return source
    if isinstance(source, Board):
        return Reading(source)
    if isinstance(source, np.ndarray):
        return Reading(Board(source.astype(bool)))
    if isinstance(source, dict):
        return Reading(GraphBoard(source["nodes"], np.array(source["edges"])))
    if hasattr(source, "adjacency"):
        place = {label: cell for cell, label in enumerate(source)}
        return Reading(GraphBoard(list(source), np.array([(place[a], place[b]) for a, b in source.edges()])))
    source = str(source)
    if re.fullmatch(r"\d+(x\d+)+", source):
        return Reading(Board.solid([int(side) for side in source.split("x")]))
    if source.endswith(".png"):
        from PIL import Image

        return Reading(Board(np.array(Image.open(source).convert("L")) < 128))
    if source.endswith(".asp"):
        text = Path(source).read_text()
        side = int(re.findall(r"size\((\d+)\)", text)[0])
        mask = np.ones((side, side), bool)
        for row, column in re.findall(r"forbidden\((\d+),(\d+)\)", text):
            mask[int(row) - 1, int(column) - 1] = False
        return Reading(Board(mask))
    return Reading(Board(np.array([[mark == "." for mark in row] for row in source.split()])))
