"""Write a puzzle as a model file, a text grid, a picture or a page, and several as a booklet."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError
from tourmodel.io.model_toml import toml_text
from tourmodel.io.step_grid import mark_parts
from tourmodel.model.model import Model
from tourmodel.pictures import limits, typeface
from tourmodel.pictures.options import Options
from tourmodel.rules.maps import BoardMap
from tourmodel.runtime.atomic import check_not_input, check_writable, replacing
from tourmodel.runtime.words import listed

SUFFIXES = (".toml", ".json", ".txt", ".svg", ".png", ".pdf", ".html")
IN_A_HEADING = {"start", "end", "clues", "symmetry", "uncrossed"}  # rules that a text grid holds, or names
LONGEST_LINE = 80


def check_output(model: Model, path: Path, options: Options, is_book: bool = False) -> None:
    """Raise now, before the long work, if a puzzle on `model` could not be written so."""
    check_writable(path, SUFFIXES)
    check_not_input(path, model.sources)
    if options != Options(paper=options.paper):
        raise InputError("a puzzle's picture has no tour to shape, and takes only the option paper")
    suffix = path.suffix.lower()
    limits.check_drawable(model, suffix, Options("grid") if is_book and suffix == ".pdf" else options)
    if suffix == ".txt" and (lost := lost_in_grid(model)):
        raise InputError(f"cannot write {path}: a text grid cannot hold {lost}. A .toml holds any puzzle")


def book_paths(path: Path, number: int) -> list[Path]:
    """The files of so many puzzles. A .pdf holds them all; in any other format each has a numbered one."""
    if number == 1 or path.suffix.lower() == ".pdf":
        return [path]
    return [path.with_stem(f"{path.stem}-{place:0{len(str(number))}}") for place in range(1, number + 1)]


def write_puzzle(solution: Tour, kind: str, to_json: Callable[[], str], path: Path, options: Options) -> None:
    model, suffix = solution.model, path.suffix.lower()
    check_output(model, path, options)
    with replacing(path) as file:
        if suffix == ".toml":
            file.write(f"# {kind.capitalize()} puzzle, with one solution.\n{toml_text(model)}".encode())
        elif suffix == ".json":
            file.write(f"{to_json()}\n".encode())
        elif suffix == ".txt":
            file.write(f"{_heading(model)}{grid_text(model)}".encode())
        elif suffix == ".html":
            from tourmodel.puzzles.page import page_of

            file.write(page_of(solution, kind).encode())
        else:
            from tourmodel.pictures.formats import write

            write(model, suffix, file, options)


def write_booklet(puzzles: Sequence[tuple[Tour, str]], path: Path, options: Options) -> None:
    """Each puzzle is its solution and the name of its level."""
    from tourmodel.puzzles.booklet import draw_booklet

    check_output(puzzles[0][0].model, path, options, is_book=True)
    with replacing(path) as file:
        draw_booklet(puzzles, file, options.paper)


def lost_in_grid(model: Model) -> str:
    """What a text grid could not tell of the model, in words."""
    has = {
        "a graph": model.is_graph,
        "maps": bool(model.maps),
        "a box": len(model.board.shape) > 2,
        "a clue with several steps": any(len(steps) > 1 for steps in model.clue_steps.values()),
    }
    lost = [name for name in has if has[name]]
    return listed([*lost, *(f"the rule {key}" for key in model.rules if key not in IN_A_HEADING)])


def grid_text(model: Model) -> str:
    """The clues, with a dot for each square to fill and # for each hole. A graph's are a list."""
    board = model.board
    words = {cell: "/".join(map(str, steps)) for cell, steps in model.clue_steps.items()}
    if model.is_graph:
        in_order = sorted(words, key=lambda cell: model.clue_steps[cell])
        return "".join(f"{words[cell]}: {board.name(cell)}\n" for cell in in_order)
    marks = np.where(board.mask, ".", "#").astype(object)
    marks.flat[list(words)] = list(words.values())
    return "".join(mark_parts(marks.astype(str), model.tiling == "hex"))


def map_text(marks: BoardMap) -> str:
    """As a grid if it has that form, and else as a list."""
    if isinstance(grid := marks.spec(), str):
        return grid
    lines = (f"{marks.board.name(cell)}: {mark}" for cell, mark in marks.by_cell.items())
    return "".join(f"{typeface.legible(line, LONGEST_LINE)}\n" for line in lines)


def _heading(model: Model) -> str:
    """A line with the flags for what the grid cannot show, unless it is a plain closed knight's tour."""
    keys = model.spec()
    flags = [f"--{key} {shlex.quote(keys[key])}" for key in ("wrap", "tiling", "symmetry") if key in keys]
    if not model.closed:
        flags.append("--open")
    if "uncrossed" in keys:
        flags.append("--uncrossed")
    if piece := keys.get("piece"):
        leaps = piece if isinstance(piece, str) else " ".join(",".join(map(str, leap)) for leap in piece)
        flags.insert(0, f"--piece {shlex.quote(leaps)}")
    return f"Read this puzzle with the flags {' '.join(flags)}\n\n" if flags else ""
