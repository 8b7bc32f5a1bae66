"""Decide which marks of a map are squares, and refuse to guess where people disagree."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.readers.files import plain
from tourmodel.board.readers.grid.table import BLANK, Table, read_table
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.words import listed, plural

UNNUMBERED = frozenset("._?·")  # among step numbers, these are squares still to fill
HOLES = frozenset(["#", "-1"])
MOST_MARKS = 8  # that a message lists


def read_map(text: str, squares: str | None = None) -> Reading:
    if squares is None and (mask := _clean_mask(text)) is not None:
        board = Board(mask)
        return Reading(board, described(board, "'.'", "'#'"))
    return read_marks(
        read_table(plain(text), marks="" if squares in (None, "blank") else str(squares)), squares
    )


def read_marks(whole: Table, squares: str | None = None) -> Reading:
    whole = whole if squares else _counted_from_one(whole)
    table = whole.trimmed()
    marks, steps, ends = _survey(table)
    if squares is None:
        chosen = _usual_squares(table, marks, steps, ends)
        if not len(steps):
            _refuse_empty_frames(whole, marks)
    else:
        chosen = _named_squares(table, marks, plain(squares), bool(len(steps) or ends))
    if (
        BLANK in chosen
        and table.cells.shape != whole.cells.shape
        and (squares or _needs_margin(whole, table, marks, chosen))
    ):
        table = whole
        marks, steps, ends = _survey(table)
    mask = np.isin(table.cells, [*chosen, *ends.values()])
    if len(steps):
        mask |= table.cells > 0
    board, flat = Board(mask), table.cells.ravel()
    start, end = (int(np.argmax(flat == ends[mark])) if mark in ends else None for mark in "SE")
    clued = np.flatnonzero(flat > 0) if len(steps) else np.empty(0, int)
    clues = dict(zip(clued.tolist(), flat[clued].tolist(), strict=True))

    parts = [described(board, *(_names(table, codes) for codes in (chosen, marks.keys() - chosen)))]
    parts += [plural(len(clues), "clue")] * bool(clues)
    parts += [f"{key} {board.name(at)}" for key, at in (("start", start), ("end", end)) if at is not None]
    return Reading(board, "; ".join([", ".join(parts), *table.remarks]), None, start, end, clues)


def described(board: Board, squares: str = "", holes: str = "") -> str:
    """Such as "8x8, 36 squares ('.'), 28 holes ('#')"."""
    kinds = [(board.size, "square", squares), (board.mask.size - board.size, "hole", holes)]
    counted = [plural(count, noun) + f" ({marks})" * bool(marks) for count, noun, marks in kinds if count]
    return ", ".join([board.dimensions, *counted])


def _clean_mask(text: str) -> np.ndarray | None:
    """The mask of a map of nothing but . and # in equal rows, which is how answers store a board."""
    if not text.isascii() or "." not in text:
        return None
    data = (text.strip("\n") + "\n").encode()
    width = data.index(b"\n") + 1
    if data.translate(None, b".#\n") or data.count(b"\n") * width != len(data):
        return None
    rows = np.frombuffer(data, np.uint8).reshape(-1, width)
    return rows[:, :-1] == ord(".") if (rows[:, -1] == ord("\n")).all() else None


def _needs_margin(whole: Table, inner: Table, marks: Counter[int], chosen: set[int]) -> bool:
    """Whether a puzzle's blank outer rows and columns are squares. A spreadsheet adds such rows unasked."""
    holes, last = sum(marks[code] for code in marks.keys() - chosen), int(whole.cells.max())
    if whole.is_ruled or last == whole.cells.size - holes:
        return True
    if last == inner.cells.size - holes:
        return False
    raise InputError(
        "the grid has wholly blank rows or columns. If they are squares, say so with --squares blank; "
        "if not, remove them"
    )


def _counted_from_one(table: Table) -> Table:
    """A lone 0 is a step if it is as far from 1 as 1 is from 2."""
    cells = table.cells
    if cells.max() < 2 or any(np.count_nonzero(cells == step) != 1 for step in range(3)):
        return table
    leaps = np.sort(abs(np.diff([np.argwhere(cells == step)[0] for step in range(3)], axis=0)))
    if (leaps[0] != leaps[1]).any():
        return table
    return replace(table, cells=cells + (cells >= 0), remarks=[*table.remarks, "took 0 for the first step"])


def _survey(table: Table) -> tuple[Counter[int], np.ndarray, dict[str, int]]:
    """The count of each mark, the step numbers in order, and the codes of S and E."""
    cells = table.cells.ravel()
    tally = np.bincount(1 - cells[cells <= 1])
    marks = Counter({1 - at: count for at, count in enumerate(tally.tolist()) if count})
    ends = _take_ends(table, marks)
    steps, uses = np.unique(cells[cells > 1], return_counts=True)
    if marks[1] > 2 or (uses > 2).any() or (not len(steps) and (marks[1] != 1 or marks.keys() <= {0, 1})):
        marks.update(dict(zip(steps.tolist(), uses.tolist(), strict=True)))
        return marks, steps[:0], ends
    if ones := marks.pop(1, 0):
        steps, uses = np.append(1, steps), np.append(ones, uses)
    if uses.max() > 1:
        twice = int(steps[uses.argmax()])
        raise InputError(f"{table.place(twice)}: step {twice} appears twice")
    return marks, steps, ends


def _take_ends(table: Table, marks: Counter[int]) -> dict[str, int]:
    """A letter that appears more than once is an ordinary mark."""
    ends = {}
    for letter in "SE":
        codes = [code for code in marks if table.mark(code).upper() == letter]
        if len(codes) == 1 and marks[codes[0]] == 1:
            ends[letter] = codes[0]
            del marks[codes[0]]
    return ends


def _usual_squares(table: Table, marks: Counter[int], steps: np.ndarray, ends: dict[str, int]) -> set[int]:
    names = {code: table.mark(code) for code in marks}
    if len(steps) or len({len(name) for name in names.values() if name}) == 1:
        names = {code: name[0] if len(set(name)) == 1 else name for code, name in names.items()}  # __ is _
    if len(steps):
        chosen = _among_steps(set(names.values()), steps)
    else:
        chosen = _without_steps(table, set(names.values()), bool(ends))
    if chosen is None:
        raise InputError(_doubt(table, marks))
    return {code for code, name in names.items() if name in chosen}


def _refuse_empty_frames(table: Table, marks: Counter[int]) -> None:
    """In a ruled diagram of mostly empty cells, the few marks are as likely to be the holes."""
    blanks = int(np.count_nonzero(table.cells == BLANK))
    if table.is_ruled and 2 * blanks > table.cells.size:
        raise InputError(_doubt(table, marks | Counter({BLANK: blanks})))


def _without_steps(table: Table, names: set[str], has_ends: bool) -> set[str] | None:
    ink = names - {""}
    if ink == {"1", "0"} or (ink == {".", "#"} and not _has_inner_blanks(table.cells)):
        return {".", "1"}
    if names in ({"#"}, {"0"}):
        return set() if has_ends else None
    if ("" in names or len(ink) == 1) and len(set("".join(ink).lower())) == 1:
        return ink
    return set() if not ink and has_ends else None


def _among_steps(names: set[str], steps: np.ndarray) -> set[str] | None:
    complete, others = steps[-1] == len(steps), names - HOLES
    if any(len(name) > 1 for name in others):
        return None
    if len(others) == 2 and "" in others:
        return others - {""} if others - {""} <= UNNUMBERED | {"0"} else None
    if len(others) > 1:
        return None
    return set() if complete and not others & UNNUMBERED else others


def _has_inner_blanks(cells: np.ndarray) -> bool:
    """Blanks around a map are holes. Among . and # they are a third mark."""
    filled = cells != BLANK
    runs = (filled[..., 1:] & ~filled[..., :-1]).sum(axis=-1) + filled[..., 0]
    return bool(runs.max() > 1)


def _named_squares(table: Table, marks: Counter[int], squares: str, has_others: bool) -> set[int]:
    """`squares` is a run of marks, a cell's text, or "blank". Case matters only if nothing else does."""
    names = {code: table.mark(code) for code in [*marks, BLANK]}
    whole = squares.strip().lower()
    if whole == "blank" or (squares and not whole):
        return {BLANK}
    chosen = {code for code, name in names.items() if len(name) > 1 and name.lower() == whole}
    for mark in set() if chosen else set(squares.strip()):
        alike = {code for code, name in names.items() if set(name.lower()) == {mark.lower()}}
        exact = {code for code in alike if set(names[code]) == {mark}}
        chosen |= exact if exact and alike == marks.keys() else alike
    if not chosen and not (has_others and re.fullmatch(r"[0-9sSeE]+", whole)):
        raise InputError(f"squares: the map has no {shown(squares)}. It has {_inventory(table, marks)}")
    return chosen


def _doubt(table: Table, marks: Counter[int]) -> str:
    if not marks or marks.keys() == {BLANK}:
        return "the map is empty: it has only blanks. If they are squares, say so with --squares blank"
    flags = " or ".join(f"--squares {_name(table, code)}" for code, _ in marks.most_common(3))
    rare, count = marks.most_common()[-1]
    stray = f" ({_name(table, rare)} is on {table.place(rare)})" if count < 3 < marks.total() - count else ""
    lead = "the board looks empty, with no squares: it" if len(marks) == 1 else "which are the squares? It"
    return f"{lead} has {_inventory(table, marks)}{stray}. Name the squares with {flags}"


def _inventory(table: Table, marks: Mapping[int, int]) -> str:
    common = Counter(marks).most_common(MOST_MARKS)
    more = [plural(len(marks) - MOST_MARKS, "other mark")] * (len(marks) > MOST_MARKS)
    return listed([*(f"{count:,} {_name(table, code)}" for code, count in common), *more]) or "only numbers"


def _name(table: Table, code: int) -> str:
    return "blank" if code == BLANK else shown(table.mark(code))


def _names(table: Table, codes: Collection[int]) -> str:
    names = sorted(_name(table, code) for code in codes)
    return ", ".join(names[:MOST_MARKS] + ["..."] * (len(names) > MOST_MARKS))
