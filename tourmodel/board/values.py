"""Read the values of a model's keys as people give them."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.geometry import Geometry
from tourmodel.errors import InputError, did_you_mean, shown

Move = tuple[int, int]  # two cells


def read_flag(value: Any) -> bool:
    words = {"true": True, "yes": True, "false": False, "no": False}
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str) and value.strip().lower() in words:
        return words[value.strip().lower()]
    raise InputError(f"{shown(value)} is neither true nor false")


def read_choice(value: Any, options: Sequence[str]) -> str:
    word = re.sub(r"[\s_]+", "-", str(value).strip().lower()).replace("ö", "o")
    if word not in options:
        raise InputError(f"unknown value {shown(value)}. {did_you_mean(word, options)}")
    return word


def read_list(value: Any, example: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{shown(value)} is not a list such as {example}")
    return list(value)


def read_squares(board: Board, value: Any) -> list[int]:
    """The cells of a list of squares, in which none comes twice."""
    cells: dict[int, None] = {}
    squares = [square for item in read_list(value, '["a1", "h8"]') for square in _nodes_in(board, item)]
    for cell in map(board.cell, squares):
        if cell in cells:
            raise InputError(f"{board.name(cell)} is given twice")
        cells[cell] = None
    return list(cells)


def _nodes_in(board: Board, item: Any) -> list[Any]:
    """On a graph, "1,5,3" is three nodes unless it is the name of one."""
    is_several = isinstance(board, GraphBoard) and isinstance(item, str) and board.find(item) is None
    return item.split(",") if is_several else [item]


def read_move(board: Board, value: Any) -> Move:
    """From a pair of squares, or from text such as "a1-b3" or "a1>b3"."""
    pair = re.split("->|>" if ">" in value else "-", value) if isinstance(value, str) else value
    if not isinstance(pair, list | tuple | np.ndarray) or len(pair) != 2:
        raise InputError(f'{shown(value)} is not a move: write two squares, as "a1-b3" or ["a1", "b3"]')
    return board.cell(pair[0]), board.cell(pair[1])


def read_move_array(board: Board, moves: list[Any]) -> np.ndarray:
    """A row of two cells for each move. Long lists as files have them are read in bulk."""
    if set(map(type, moves)) <= {list, tuple} and set(map(len, moves)) == {2}:
        squares = list(itertools.chain.from_iterable(moves))
        kinds = set(map(type, squares))
        if kinds == {str} or kinds == {int}:
            return np.fromiter(map(cache(board.cell), squares), np.int64).reshape(-1, 2)
        if kinds == {list} and (cells := _cells_at(board, squares)) is not None:
            return cells.reshape(-1, 2)
    return np.array([read_move(board, move) for move in moves], np.int64).reshape(-1, 2)


def _cells_at(board: Board, points: list[list[Any]]) -> np.ndarray | None:
    """None unless each is the coordinates of a square."""
    numbers = list(itertools.chain.from_iterable(points))
    if set(map(len, points)) == {len(board.shape)} and set(map(type, numbers)) == {int}:
        with suppress(ValueError, OverflowError):
            axes = np.array(numbers, np.int64).reshape(len(points), -1).T
            cells = np.asarray(np.ravel_multi_index(tuple(axes), board.shape))
            return cells if board.holds(cells).all() else None
    return None


def read_moves(board: Board, value: Any, stated: np.ndarray | None) -> list[Move]:
    """The moves of a list, which may be None, after those that the board's file `stated`."""
    given = [] if value is None else read_list(value, '[["a1", "b3"]]')
    moves = [] if stated is None else [(a, b) for a, b in stated.tolist()]
    return moves + [read_move(board, move) for move in given]


def check_moves(geometry: Geometry, moves: Sequence[Move] | np.ndarray) -> None:
    if len(moves) and not (joined := geometry.joins(*np.array(moves).T)).all():
        a, b = map(geometry.board.name, moves[int(joined.argmin())])
        raise InputError(f"{a} to {b} is not {geometry.a_move}")
