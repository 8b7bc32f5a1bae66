"""The lines of a text, on their way to being the rows of a grid."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

CELL = re.compile(r'[^\s,;|"]+')
EMPTY = ' \t,;"'  # all that a spreadsheet's empty row holds


class Row(NamedTuple):
    line: int
    text: str


@dataclass
class Body:
    """The rows of a grid. `layers` is the shape of a box's leading axes. `remarks` say what was skipped."""

    rows: list[Row]
    layers: tuple[int, ...] = ()
    remarks: list[str] = field(default_factory=list)
