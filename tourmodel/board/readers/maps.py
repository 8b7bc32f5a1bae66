"""Decide which marks of a map are squares, and refuse to guess where people disagree."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.readers.files import plain
from tourmodel.board.readers.grid.cells import BLANK, MarkGrid
from tourmodel.board.readers.grid.sizes import disagreeing, size_refusal
from tourmodel.board.reading import Reading, described
from tourmodel.errors import InputError, shown
from tourmodel.runtime.words import listed, plural

UNNUMBERED = frozenset("._?·")  # among step numbers, these are squares still to fill
HOLES = frozenset(["#", "-1"])
NO_CODES = "for the start, the end or a wall, write S, E and #, or use --squares, --start and --end"
MOST_MARKS = 8  # that a message lists


def read_marks(whole: MarkGrid, squares: str | None = None, is_order: bool = False) -> Reading:
    """`is_order` says that the numbers are squares to visit in order, and not steps."""
    whole = whole if squares or is_order else _counted_from_one(whole)
    grid = whole.trimmed()
    marks, steps, ends = _survey(grid)
    if squares is None:
        chosen = _usual_squares(grid, marks, steps, ends, is_order)
        if len(steps) and not chosen:
            _refuse_codes(grid, marks, steps, is_order)
        if not len(steps):
            _refuse_empty_frames(whole, marks)
    else:
        chosen = _named_squares(grid, marks, plain(squares), bool(len(steps) or ends))
    has_margin = BLANK in chosen and grid.cells.shape != whole.cells.shape
    if has_margin and (squares or _needs_margin(whole, grid, marks, chosen)):
        grid = whole
        marks, steps, ends = _survey(grid)
    mask = np.isin(grid.cells, [*chosen, *ends.values()])
    if len(steps):
        mask |= grid.cells > 0
    board, flat = Board(mask), grid.cells.ravel()
    _check_size(whole, board, [board.size, len(steps)], blanks_are_holes=BLANK in marks.keys() - chosen)
    start, end = (int(np.argmax(flat == ends[mark])) if mark in ends else None for mark in "SE")
    numbered = np.flatnonzero(flat > 0) if len(steps) else np.empty(0, int)
    clues = dict(zip(numbered.tolist(), flat[numbered].tolist(), strict=True))
    reading = Reading(board, start=start, end=end, clues=clues)
    reading = _in_order(reading) if is_order else reading

    parts = [described(board, *(_names(grid, codes) for codes in (chosen, marks.keys() - chosen)))]
    if clues:
        parts.append(f"{len(clues):,} of them to visit in order" if is_order else plural(len(clues), "clue"))
    drawn = {"start": reading.start, "end": reading.end}
    parts += [f"{key} {board.name(cell)}" for key, cell in drawn.items() if cell is not None]
    reading = replace(reading, note=", ".join(parts)).remarking(*grid.remarks)
    are_first_few = len(steps) > 1 and steps[-1] == len(steps) and 2 * len(steps) <= grid.cells.size
    if are_first_few and not is_order:
        return reading.remarking("if the numbers are only an order, as in Zip, add --read order")
    return reading


def _in_order(reading: Reading) -> Reading:
    """The first number is the start and the last the end, unless S and E are."""
    numbers = reading.clues
    if not numbers:
        raise InputError("read: 'order' is for a map with the numbers 1, 2, 3 and so on in it, each once")
    if missing := next((at for at, number in enumerate(sorted(numbers.values()), 1) if at != number), None):
        raise InputError(f"read: the order runs to {max(numbers.values())}, but {missing} is missing")
    order = tuple(sorted(numbers, key=numbers.__getitem__))
    start = order[0] if reading.start is None else reading.start
    end = order[-1] if reading.end is None and order[-1] != start else reading.end
    return replace(reading, clues={}, order=order, start=start, end=end)


def _check_size(whole: MarkGrid, board: Board, counts: list[int], blanks_are_holes: bool) -> None:
    spare_rows = whole.spare_rows if blanks_are_holes else None
    size = disagreeing(whole.sizes, board.shape, counts, spare_rows)
    if size and disagreeing(whole.sizes, whole.cells.shape, counts, spare_rows):
        raise size_refusal(size, board.shape)


def clean_mask(text: str) -> np.ndarray | None:
    """The mask of a map of nothing but . and # in equal rows, which is how answers store a board."""
    if not text.isascii() or "." not in text:
        return None
    data = (text.strip("\n") + "\n").encode()
    width = data.index(b"\n") + 1
    if data.translate(None, b".#\n") or data.count(b"\n") * width != len(data):
        return None
    rows = np.frombuffer(data, np.uint8).reshape(-1, width)
    return rows[:, :-1] == ord(".") if (rows[:, -1] == ord("\n")).all() else None


def _needs_margin(whole: MarkGrid, inner: MarkGrid, marks: Counter[int], chosen: set[int]) -> bool:
    """Whether a puzzle's blank outer rows and columns are squares. A spreadsheet adds such rows unasked."""
    holes, last = sum(marks[code] for code in marks.keys() - chosen), int(whole.cells.max())
    fits = [not disagreeing(whole.sizes, grid.cells.shape) for grid in (whole, inner)]
    if fits[0] != fits[1]:
        return fits[0]
    if whole.is_ruled or last == whole.cells.size - holes:
        return True
    if last == inner.cells.size - holes:
        return False
    raise InputError(
        "the grid has wholly blank rows or columns. If they are squares, say so with --squares blank; "
        "if not, remove them"
    )


def _counted_from_one(grid: MarkGrid) -> MarkGrid:
    """A lone 0 is a step if it is as far from 1 as 1 is from 2."""
    cells = grid.cells
    if cells.max() < 2 or any(np.count_nonzero(cells == step) != 1 for step in range(3)):
        return grid
    leaps = np.sort(abs(np.diff([np.argwhere(cells == step)[0] for step in range(3)], axis=0)))
    if (leaps[0] != leaps[1]).any():
        return grid
    return replace(grid, cells=cells + (cells >= 0), remarks=[*grid.remarks, "took 0 for the first step"])


def _survey(grid: MarkGrid) -> tuple[Counter[int], np.ndarray, dict[str, int]]:
    """The count of each mark, the step numbers in order, and the codes of S and E."""
    cells = grid.cells.ravel()
    tally = np.bincount(1 - cells[cells <= 1])
    marks = Counter({1 - at: count for at, count in enumerate(tally.tolist()) if count})
    ends = _take_ends(grid, marks)
    steps, uses = np.unique(cells[cells > 1], return_counts=True)
    are_repeated = marks[1] > 2 or (uses > 2).any()
    is_lone_first_step = marks[1] == 1 and not marks.keys() <= {0, 1}
    if are_repeated or not (len(steps) or is_lone_first_step):  # the digits are marks like any other
        marks.update(dict(zip(steps.tolist(), uses.tolist(), strict=True)))
        return marks, steps[:0], ends
    if ones := marks.pop(1, 0):
        steps, uses = np.append(1, steps), np.append(ones, uses)
    if uses.max() > 1:
        twice = int(steps[uses.argmax()])
        advice = f". If the numbers stand {NO_CODES}" if steps[-1] < 10 else ""
        raise InputError(f"{grid.place(twice)}: step {twice} appears twice{advice}")
    return marks, steps, ends


def _take_ends(grid: MarkGrid, marks: Counter[int]) -> dict[str, int]:
    """A letter that appears more than once is an ordinary mark."""
    ends = {}
    for letter in "SE":
        codes = [code for code in marks if grid.mark(code).upper() == letter]
        if len(codes) == 1 and marks[codes[0]] == 1:
            ends[letter] = codes[0]
            del marks[codes[0]]
    return ends


def _usual_squares(
    grid: MarkGrid, marks: Counter[int], steps: np.ndarray, ends: dict[str, int], is_order: bool
) -> set[int]:
    names = {code: grid.mark(code) for code in marks}
    if len(steps) or len({len(name) for name in names.values() if name}) == 1:
        names = {code: name[0] if len(set(name)) == 1 else name for code, name in names.items()}  # __ is _
    if len(steps):
        chosen = _among_steps(set(names.values()), complete=steps[-1] == len(steps) and not is_order)
    else:
        chosen = _without_steps(grid, set(names.values()), bool(ends))
    if chosen is None:
        _refuse_two_ends(grid, marks)
        raise InputError(_doubt(grid, marks))
    return {code for code, name in names.items() if name in chosen}


def _refuse_two_ends(grid: MarkGrid, marks: Counter[int]) -> None:
    for letter, end in (("S", "start"), ("E", "end")):
        codes = [code for code in marks if grid.mark(code).upper() == letter]
        count = sum(marks[code] for code in codes)
        if 1 < count <= marks.total() / 2 and count <= 4:
            rows = np.flatnonzero(np.isin(grid.cells, codes)) // grid.cells.shape[-1]
            places = listed(list(dict.fromkeys(map(grid.row_name, rows.tolist()))))
            raise InputError(f"the map has {count} {letter!r}, on {places}, but a tour has one {end}")


def _refuse_codes(grid: MarkGrid, marks: Counter[int], steps: np.ndarray, is_order: bool) -> None:
    """Numbers that leave no square to fill are a finished tour, or else the map was misunderstood."""
    doubted = [code for code, _ in marks.most_common() if set(grid.mark(code)) != {"#"}]
    if not doubted:
        return
    if steps[-1] == len(steps) > 3 and not is_order:
        points = np.argwhere(grid.cells > 0)[np.argsort(grid.cells[grid.cells > 0])]
        leaps = np.unique(np.sort(abs(np.diff(points, axis=0))), axis=0)
        is_walk = len(steps) > 5 and len(leaps) <= 2
        if is_walk or len(steps) > sum(marks[code] for code in doubted):
            return
    name = _name(grid, doubted[0])
    raise InputError(
        f"is {name} a hole, so that the board is just its {plural(len(steps), 'number')}? Then write #. "
        f"If it is a square to fill, add --squares={name}, and if the numbers are an order, --read order. "
        f"If they stand {NO_CODES}"
    )


def _refuse_empty_frames(grid: MarkGrid, marks: Counter[int]) -> None:
    """In a ruled diagram of mostly empty cells, the few marks are as likely to be the holes."""
    blanks = int(np.count_nonzero(grid.cells == BLANK))
    if grid.is_ruled and 2 * blanks > grid.cells.size:
        raise InputError(_doubt(grid, marks | Counter({BLANK: blanks})))


def _without_steps(grid: MarkGrid, names: set[str], has_ends: bool) -> set[str] | None:
    ink = names - {""}
    if ink == {"1", "0"} or (ink == {".", "#"} and not _has_inner_blanks(grid.cells)):
        return {".", "1"}
    if names in ({"#"}, {"0"}):
        return set() if has_ends else None
    if grid.cells.size < 3 and not ink <= {".", "1"}:
        return None
    if ("" in names or len(ink) == 1) and len(set("".join(ink).lower())) == 1:
        return ink
    return set() if not ink and has_ends else None


def _among_steps(names: set[str], complete: bool) -> set[str] | None:
    others = names - HOLES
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


def _named_squares(grid: MarkGrid, marks: Counter[int], squares: str, has_others: bool) -> set[int]:
    """`squares` is a run of marks, a cell's text, or "blank". Case matters only if nothing else does."""
    names = {code: grid.mark(code) for code in [*marks, BLANK]}
    whole = squares.strip().lower()
    if whole == "blank" or (squares and not whole):
        return {BLANK}
    chosen = {code for code, name in names.items() if len(name) > 1 and name.lower() == whole}
    if chosen:
        return chosen
    for mark in set(squares.strip()):
        alike = {code for code, name in names.items() if set(name.lower()) == {mark.lower()}}
        exact = {code for code in alike if set(names[code]) == {mark}}
        chosen |= exact if exact and alike == marks.keys() else alike
    if not chosen and not (has_others and re.fullmatch(r"[0-9sSeE]+", whole)):
        raise InputError(f"squares: the map has no {shown(squares)}. It has {_inventory(grid, marks)}")
    return chosen


def _doubt(grid: MarkGrid, marks: Counter[int]) -> str:
    if not marks or marks.keys() == {BLANK}:
        return "the map is empty: it has only blanks. If they are squares, say so with --squares blank"
    flags = " or ".join(f"--squares {_name(grid, code)}" for code, _ in marks.most_common(3))
    rare, count = marks.most_common()[-1]
    is_stray = count <= 2 and marks.total() - count > 3
    stray = f" ({_name(grid, rare)} is on {grid.place(rare)})" if is_stray else ""
    lead = "the board looks empty, with no squares: it" if len(marks) == 1 else "which are the squares? It"
    codes = f". If the numbers stand {NO_CODES}" if max(marks) > 1 else ""
    return f"{lead} has {_inventory(grid, marks)}{stray}. Name the squares with {flags}{codes}"


def _inventory(grid: MarkGrid, marks: Mapping[int, int]) -> str:
    counted = [f"{count:,} {_name(grid, code)}" for code, count in Counter(marks).most_common(MOST_MARKS)]
    if len(marks) > MOST_MARKS:
        counted.append(plural(len(marks) - MOST_MARKS, "other mark"))
    return listed(counted) or "only numbers"


def _name(grid: MarkGrid, code: int) -> str:
    return "blank" if code == BLANK else shown(grid.mark(code))


def _names(grid: MarkGrid, codes: Collection[int]) -> str:
    names = sorted(_name(grid, code) for code in codes)
    return ", ".join([*names[:MOST_MARKS], "..."] if len(names) > MOST_MARKS else names)
