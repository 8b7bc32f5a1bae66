"""Read the values of a model's keys as people give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import Board, is_integer
from tourmodel.errors import InputError, did_you_mean, shown

Move = tuple[int, int]  # two cells, the lower first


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


def read_move(board: Board, value: Any) -> Move:
    """From a pair of squares, or from text such as "a1-b3"."""
    pair = value.split("-") if isinstance(value, str) else value
    if not isinstance(pair, list | tuple | np.ndarray) or len(pair) != 2:
        raise InputError(f'{shown(value)} is not a move: write two squares, as "a1-b3" or ["a1", "b3"]')
    a, b = sorted(map(board.cell, pair))
    return a, b


def read_clues(board: Board, value: Any) -> dict[int, tuple[int, ...]]:
    """Each clued cell, with the steps allowed there."""
    if not isinstance(value, Mapping):
        raise InputError(f"{shown(value)} is not a table from square to step, such as {{ c3 = 10 }}")
    clues: dict[int, tuple[int, ...]] = {}
    for square, given in value.items():
        cell = board.cell(square)
        steps = list(given) if isinstance(given, list | tuple | set | range) else [given]
        if not steps or not all(map(is_integer, steps)):
            raise InputError(f"{board.name(cell)} needs a step or a list of steps, not {shown(given)}")
        for step in steps:
            if not 1 <= step <= board.size:
                raise InputError(f"{board.name(cell)} has step {step}, but steps run from 1 to {board.size}")
        if cell in clues:
            raise InputError(f"{board.name(cell)} is given twice")
        clues[cell] = tuple(sorted(set(map(int, steps))))
    return clues
