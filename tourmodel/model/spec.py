"""A model's board and rules from the form that they have in files, and back."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.geometry import WRAPS, Geometry
from tourmodel.board.piece import Piece, note_on_signs
from tourmodel.board.readers.sources import read_board
from tourmodel.board.reading import Reading
from tourmodel.board.tiling import SQUARES, TILINGS
from tourmodel.board.values import read_choice, read_list
from tourmodel.errors import InputError, located
from tourmodel.rules.costs import Costs
from tourmodel.rules.rule import Rule


def read_geometry(
    source: Any, squares: Any, width: Any, read: Any, holes: Any, wrap: Any, tiling: Any, piece: Any
) -> tuple[Reading, Geometry]:
    """What the keys that make the move graph say."""
    with located("tiling"):
        tiling = TILINGS[read_choice(SQUARES.name if tiling is None else tiling, list(TILINGS))]
    reading = read_board(source, squares, width, read, tiling.name)
    board, is_graph = reading.board, isinstance(reading.board, GraphBoard)
    with located("holes"):
        removed = tuple(sorted({board.locate(hole) for hole in read_list(holes, '["a1", "b2"]')}))
        board = board.without(removed) if removed else board
    with located("wrap"):
        wrap = read_choice("none" if wrap is None else wrap, WRAPS)
        if wrap != "none" and is_graph:
            raise InputError("a graph has no edges of the board to join")
        if wrap not in ("none", "torus") and len(board.shape) != 2:
            raise InputError(f"a box can wrap only as a torus, not as a {wrap}")
        if wrap != "none" and tiling is not SQUARES:
            raise InputError("only a board of squares can wrap")
    if tiling is not SQUARES and len(board.shape) != 2:
        raise InputError("tiling: it needs a board of rows and columns")
    with located("piece"):
        geometry = Geometry(board, Piece.read(piece), wrap, tiling, removed)
        if is_graph and geometry.piece.spec != "knight":
            raise InputError("a graph's edges are its moves, so it takes no piece")
    return noted(reading, note_on_signs(piece, len(geometry.leaps))), geometry


def noted(reading: Reading, *notes: str) -> Reading:
    return dataclasses.replace(reading, note="; ".join(filter(None, [reading.note, *notes])))


def board_keys(read: Board, board: Board, in_bulk: bool = False) -> dict[str, Any]:
    """The key `board` for the board as it was `read`. A box, which has no map, lists all its `holes`."""
    if isinstance(read, GraphBoard):
        return {"board": read.spec(in_bulk)}
    if read.is_solid:
        return {"board": read.dimensions}
    if len(read.shape) > 2:
        return {"board": read.dimensions, "holes": np.argwhere(~board.mask).tolist()}
    marks = np.full((read.shape[0], read.shape[1] + 1), ord("\n"), np.uint8)
    marks[:, :-1] = np.where(read.mask, np.uint8(ord(".")), np.uint8(ord("#")))
    return {"board": marks.tobytes().decode()}


def named_value(value: Any) -> Any:
    """A copy of a key's value if it gives squares by their chess names, and else None."""
    if isinstance(value, str):
        return value if re.search(r"[A-Za-z] ?[0-9]", value) else None
    if not isinstance(value, Iterable) or not named_value(repr(list(itertools.islice(value, 1000)))):
        return None
    return dict(value) if isinstance(value, Mapping) else list(value)


def on_other_board(geometry: Geometry, rules: Mapping[str, Rule], named: Mapping[str, Any]) -> dict[str, Any]:
    """The holes and the rules as another board takes them: by label, by coordinates, or as `named`."""
    board = geometry.board
    keys = {"holes": named["holes"] or board.squares(geometry.removed)}
    for key, rule in rules.items():
        keys[key] = rule.value(board.square)
        with suppress(InputError):  # the rule may have changed since, or have parts from the board's file
            if named.get(key) and rule.read(named[key], geometry, Reading(board)) == rule:
                keys[key] = named[key]
    return keys


def in_file_form(rule: Rule, board: Board, in_bulk: bool = False) -> Any:
    """A rule's value in lists and tables. A square is its coordinates, and as a table's key their text."""
    if in_bulk and isinstance(rule, Costs):
        return rule.json_parts(board)

    def point(cell: int) -> tuple[int, ...]:
        lengths = []
        for side in reversed(board.shape):
            cell, length = divmod(cell, side)
            lengths.append(length)
        return tuple(lengths[::-1])

    def text(key: Any) -> str:
        return key if isinstance(key, str) else ",".join(map(str, key)) if len(key) > 1 else f"[{key[0]}]"

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {text(key): plain(item) for key, item in value.items()}
        return list(map(plain, value)) if isinstance(value, tuple) else value

    return plain(rule.value(point))
