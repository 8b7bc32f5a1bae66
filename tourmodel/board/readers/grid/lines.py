"""The lines of a text, on their way to being the rows of a grid."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tourmodel.board.readers.grid.sizes import StatedSize

CELL = re.compile(r'[^\s,;|"]+')
EMPTY = ' \t,;"'  # all that a spreadsheet's empty row holds


class TextLine(NamedTuple):
    line: int
    text: str


@dataclass
class Body:
    """The rows of a grid. `layers` is the shape of a box's leading axes. `remarks` say what was skipped."""

    rows: list[TextLine]
    layers: tuple[int, ...] = ()
    remarks: list[str] = field(default_factory=list)
    sizes: list[StatedSize] = field(default_factory=list)
    is_flat: bool = False  # one list, whose lines need not be its rows
    spare_rows: int = 0  # blank lines above and below
