"""Read back a grid of steps that `save` wrote, however large. Other people's grids have a limit."""

import math
import re
from typing import BinaryIO

import numpy as np

from tourmodel.board.readers import files
from tourmodel.errors import InputError
from tourmodel.runtime.memory import in_words, reserve

PLAINLY = bytes.maketrans(b"#,", b"0 ")
LAYER = re.compile(rb"layer ([0-9,;]+)\s*")
FOOTER = re.compile(rb"\s*(?:\+-+|a[ a-z]*|)\s*")


def read_huge_grid(file: BinaryIO) -> np.ndarray:
    if not re.match(rb"[0-9 #,|]*[1-9][0-9 #,|]*(?:\r?\n|$)|layer |[ #,]{8}", file.read(4096)):
        raise _refusal(1)
    reserve(2 * files.size_of(file), "reading the grid")
    rows, layers, number = [], [], 0
    for number, line in enumerate(file, 1):
        if heading := LAYER.fullmatch(line):
            layers = [int(place) + 1 for place in re.split(b"[,;]", heading[1])]
        elif not FOOTER.fullmatch(line):
            steps = line.rpartition(b"|")[2].translate(PLAINLY)
            if steps.translate(None, b"0123456789 \r\n"):
                raise _refusal(number)
            rows.append(np.fromstring(steps, np.int64, sep=" ").clip(max=2**31 - 1).astype(np.int32))
            if len(rows[-1]) != len(rows[0]):
                raise _refusal(number)
    if not rows or len(rows) % math.prod(layers):
        raise _refusal(number)
    return np.stack(rows).reshape(*layers, -1, len(rows[0]))


def _refusal(line: int) -> InputError:
    limit = in_words(files.MAX_BYTES)
    return InputError(
        f"line {line}: past the limit of {limit}, a file must be as tourmodel wrote it, and whole"
    )
