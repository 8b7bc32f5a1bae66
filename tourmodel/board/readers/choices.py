"""The keys of a model that say how its board is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tourmodel.board.board import is_integer
from tourmodel.board.values import read_choice
from tourmodel.errors import InputError, located, shown

READS = ("edges", "arcs", "adjacency", "order")


@dataclass(frozen=True)
class Choices:
    squares: str | None = None
    width: Any = None
    read: str | None = None
    is_hex: bool = False

    @staticmethod
    def from_keys(keys: Mapping[str, Any]) -> "Choices":
        with located("read"):
            read = None if keys.get("read") is None else read_choice(keys["read"], READS)
        return Choices(_marks(keys.get("squares")), keys.get("width"), read, names_hex(keys.get("tiling")))

    def refuse_squares(self) -> None:
        if self.squares is not None:
            raise InputError("squares: only a map or a picture has marks to choose from")

    def refuse_read(self, subject: str) -> None:
        if self.read is not None:
            needs = "a map with numbers in it" if self.read == "order" else "a bare list or matrix"
            raise InputError(f"read: {self.read!r} is for {needs}, and {subject} can be read in only one way")

    def refuse_any(self) -> None:
        """For a board whose form leaves no choice."""
        self.refuse_squares()
        self.refuse_read("this board")


def names_hex(tiling: Any) -> bool:
    return str(tiling).strip().lower() == "hex"


def _marks(squares: Any) -> str | None:
    if squares is None or isinstance(squares, str):
        return squares
    if is_integer(squares) and abs(squares) < 10**9:
        return str(squares)
    if isinstance(squares, list | tuple) and all(isinstance(mark, str) for mark in squares):
        return "".join(squares)
    raise InputError(f'squares: {shown(squares)} is not text such as "x"')
