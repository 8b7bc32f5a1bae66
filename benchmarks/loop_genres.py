"""Genres of loop puzzles as models, from the text that SmilingWayne/puzzlekit-dataset has for a puzzle."""

import re
from typing import NamedTuple

import numpy as np

import tourmodel as tm

DEFINITIONS = {
    "arm(s, rows, cols)": "run(s, (rows, cols))",
    "arms(s)": "arm(s, -1, 0) + arm(s, 1, 0) + arm(s, 0, -1) + arm(s, 0, 1)",
    "doors(room)": "sum(uses(a, b) for a in room for b in near(a) if b not in room)",
    "arrow(s)": "{'n': (-1, 0), 'e': (0, 1), 's': (1, 0), 'w': (0, -1)}[letter[s]]",
}
SHADED_APART = "all(visited(s) or visited(t) for s, t in moves)"


class Genre(NamedTuple):
    """A clue's digits are in the map `digits`, and its letters in `letter`. `region` is the last grid."""

    constraints: list[str]
    covers_all: bool = False
    has_holes: bool = False  # the loop goes round the clues
    on_corners: bool = False


GENRES = {
    "Masyu": Genre(
        [
            "all(straight(s) for s in where(letter, 'w')) and all(turns(s) for s in where(letter, 'b'))",
            "all(any(uses(s, t) and turns(t) for t in near(s)) for s in where(letter, 'w'))",
            "all(straight(t) for s in where(letter, 'b') for t in near(s) if uses(s, t))",
        ]
    ),
    "Slitherlink": Genre(
        [
            "all(uses(s, s + (0, 1)) + uses(s + (0, 1), s + (1, 1)) + uses(s + (1, 1), s + (1, 0))"
            " + uses(s + (1, 0), s) == digits[s] for s in where(digits))"
        ],
        on_corners=True,
    ),
    "Yajilin": Genre(
        [
            SHADED_APART,
            "all(digits[s] == sum(1 - visited(t) for t in ray(s, arrow(s))) for s in where(digits))",
        ],
        has_holes=True,
    ),
    "CountryRoad": Genre(
        [
            "all(doors(room) == 2 for room in regions(region))",
            "all(digits[s] == sum(visited(t) for t in where(region, region[s])) for s in where(digits))",
            "all(visited(s) or visited(t) for s, t in moves if region[s] != region[t])",
        ]
    ),
    "Shingoki": Genre(
        [
            "all(straight(s) if letter[s] == 'w' else turns(s) for s in where(letter))",
            "all(arms(s) == digits[s] for s in where(digits))",
        ]
    ),
    "Detour": Genre(
        ["all(digits[s] == sum(turns(t) for t in where(region, region[s])) for s in where(digits))"],
        covers_all=True,
    ),
    "SimpleLoop": Genre([], covers_all=True, has_holes=True),
    "DoubleBack": Genre(["all(doors(room) == 4 for room in regions(region))"], covers_all=True),
    "Geradeweg": Genre(
        [
            "all(visited(s) for s in where(digits))",
            "all(arm(s, r, c) + arm(s, -r, -c) in (0, digits[s])"
            " for s in where(digits) for r, c in [(0, 1), (1, 0)])",
        ]
    ),
    "Linesweeper": Genre(
        [
            "all(digits[s] == sum(visited(s + (r, c)) for r in (-1, 0, 1) for c in (-1, 0, 1))"
            " for s in where(digits))"
        ],
        has_holes=True,
    ),
}


def model_of(genre: Genre, text: str) -> tm.Model:
    """The text is a line with the size, and then a grid of clues, a grid of regions, or both."""
    size, *lines = (line.split() for line in text.strip().splitlines())
    height = int(size[0])
    clues, regions = lines[:height], lines[-height:]
    if genre.on_corners:
        clues = [[*row, "-"] for row in [*clues, ["-"] * len(clues[0])]]
    maps = {
        "digits": _only(r"\d+", clues),
        "letter": _only("[a-z]+", clues),
        "region": _only(r"\w+", regions),
    }
    rules = " ".join(genre.constraints)
    define = {head: body for head, body in DEFINITIONS.items() if head.split("(")[0] in rules}
    rules += " ".join(define.values())
    is_square = np.array(clues) == "-" if genre.has_holes else np.array(clues) != "#"
    return tm.Model(
        is_square,
        piece="wazir",
        visit=None if genre.covers_all else [],
        maps={name: grid for name, grid in maps.items() if name in rules},
        define=define,
        constraints=genre.constraints,
    )


def _only(pattern: str, grid: list[list[str]]) -> str:
    return "\n".join(" ".join("".join(re.findall(pattern, mark)) or "-" for mark in row) for row in grid)
