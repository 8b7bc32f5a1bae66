"""Read an answer: our JSON, or anyone's tour."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tourmodel.answer.answer import Answer, Status
from tourmodel.answer.proof import KINDS, Group, Proof, Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.readers import files
from tourmodel.board.readers.forms import is_declared
from tourmodel.board.readers.picture import is_picture
from tourmodel.board.readers.workbook import is_workbook, read_workbook
from tourmodel.errors import InputError, did_you_mean, located, shown
from tourmodel.io import square_runs
from tourmodel.io.certificate import read_certificate
from tourmodel.io.huge_grids import read_huge_grid
from tourmodel.io.model_file import (
    BOARD_KEY,
    check_format,
    is_json_object,
    known_keys,
    load,
    read_json,
    read_own_json,
    stored_model,
)
from tourmodel.io.moving import located_cells, moved, moved_cells, score_alike
from tourmodel.io.other_tours import tour_from_array, tour_from_list, tour_from_text
from tourmodel.io.placing import Flags, MisfitError, ParsedAnswer, cells_at
from tourmodel.io.square_runs import SquareRun
from tourmodel.model.model import Model
from tourmodel.rules.objectives import Score

CellsOf = Callable[[list[Any], str], np.ndarray]
ALSO: dict[type, Any] = {float: int | float, list: list | SquareRun}
TYPE_NAMES = {int: "a whole number", float: "a number", str: "text", list: "a list", dict: "a table"}


def find_answer(source: Any, model: Any, flags: Flags) -> ParsedAnswer:
    """Read a path, text, an Answer, a grid or a list of squares. The answer is not checked.

    It is put on `model` if there is one, else on its own, else on a board inferred from the tour.
    `flags` are keys of a model, which win over all of those.
    """
    flags = known_keys(flags)
    if isinstance(model, Model):
        model = model.replace(**flags) if flags else model
    elif model is not None:
        model = load(model, **flags)
    if isinstance(source, Tour):
        source = Answer(source.model, source)
    if isinstance(source, Answer):
        return ParsedAnswer(
            moved(source, model or (source.model.replace(**flags) if flags else source.model))
        )
    if _is_path(source):
        return _from_file(source, model, flags)
    if isinstance(source, str):
        return _from_text(files.with_plain_ends(source), model, flags)
    if isinstance(source, np.ndarray) and source.dtype.kind != "U":
        return tour_from_array(source, model, flags, is_exact=True)
    if isinstance(source, Mapping):
        return _from_fields(source, model, flags)
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        return tour_from_list(list(source), model, flags, is_exact=True)
    raise InputError(f"{shown(source)} is not an answer, a file, text, a grid or a list of squares")


def _is_path(source: Any) -> bool:
    """One line of text is a file's name if there is such a file, or if it looks like nothing else."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    if "\n" in source or not source.strip() or len(source) > 4096:
        return False
    looks_named = re.search(r"\.[A-Za-z]\w{2,3}$|[/\\]", source) or not re.search("[0-9]", source)
    return os.path.lexists(source) or bool(looks_named and not is_json_object(source))


def _from_file(path: str | Path, model: Model | None, flags: Flags) -> ParsedAnswer:
    with files.opened(path) as file:
        if is_picture(file):
            raise InputError("a tour cannot be read from a picture; give its numbers or its squares as text")
        titled = {"title": files.file_name(path)} | flags
        if files.is_npy(file):
            return tour_from_array(files.read_npy(file), model, titled, is_exact=False)
        if is_workbook(file):
            text, remarks = read_workbook(file)
            return _from_text(text, model, titled).remarking(*remarks)
        if square_runs.is_ours(file):
            return _from_fields(read_own_json(file), model, flags)
        if files.size_of(file) > files.MAX_BYTES:
            return tour_from_array(read_huge_grid(file), model, titled, is_exact=False)
        text = files.read_text(file)
        if is_json_object(text):
            return _from_fields(read_json(text), model, flags)
        return _from_text(text, model, titled, files.suffix(path) == ".csv")


def _from_text(text: str, model: Model | None, flags: Flags, is_csv: bool = False) -> ParsedAnswer:
    if is_json_object(text):
        return _from_fields(read_json(text), model, flags)
    if _is_model(text[:4096]):
        raise InputError("this is a model, not an answer. The answer comes first: verify ANSWER MODEL")
    if re.match(r"No (closed|open) tour on |Undecided on ", text):
        raise InputError("this is an answer in words, which cannot be checked; save it with -o answer.json")
    return tour_from_text(text, model, flags, is_csv)


def _is_model(head: str) -> bool:
    """`board = [[1, 4], ...` is a program's tour, and so are a lone 1 and a TSPLIB tour."""
    if key := BOARD_KEY.search(head):
        return not head[key.end() :].lstrip().startswith("[")
    return is_declared(head) and head.strip() != "1" and "TOUR_SECTION" not in head.upper()


def _from_fields(fields: Mapping[str, Any], model: Model | None, flags: Flags) -> ParsedAnswer:
    check_format(fields)
    if "model" not in fields and (model is None or "status" not in fields):
        fields = {key: item.tolist() if isinstance(item, SquareRun) else item for key, item in fields.items()}
        lists = [value for value in fields.values() if isinstance(value, list)]
        if not isinstance(tour := fields.get("tour", lists[0] if len(lists) == 1 else None), list):
            raise InputError("the JSON has neither a model nor a tour; for a proof, give its MODEL too")
        return tour_from_list(tour, model, flags, is_exact=False)
    own = stored_model(fields["model"], {}) if "model" in fields else None
    model = model or (own if own and not flags else stored_model(fields["model"], flags))
    tour = reason = None

    def cells(squares: list[Any], noun: str) -> np.ndarray:
        """A node is stored as its place in the answer's own graph, and is matched by its label."""
        if own is None or not (own.is_graph or model.is_graph):
            return _cells(squares, model.board, noun)
        return moved_cells(_cells(squares, own.board, noun), own.board, model.board, noun)

    status = _field(fields, "status", str).strip().lower()
    if status not in tuple(Status):
        raise InputError(f"status: unknown value {shown(status)}. {did_you_mean(status, map(str, Status))}")
    for key, owner in (("tour", Status.TOUR), ("reason", Status.IMPOSSIBLE)):
        if fields.get(key) and status != owner:
            raise InputError(f"the status is {status!r}, but there is a {key}")
    if status == Status.TOUR:
        tour = Tour(model, cells(_field(fields, "tour", list), "step"))
    elif status == Status.IMPOSSIBLE:
        reason = _reason(_field(fields, "reason", dict), cells)
    claim, bound = (_score(fields, key, own or model) for key in ("objective", "bound"))
    if own and not score_alike(own, model):
        claim = bound = None
    strategy, note = (_field(fields, key, str, "") for key in ("strategy", "note"))
    seconds, cross_check = _field(fields, "seconds", float, 0.0), _field(fields, "cross_check", str, None)
    return ParsedAnswer(Answer(model, tour, reason, bound, strategy, seconds, note, cross_check), claim=claim)


def _field(fields: Mapping[str, Any], key: str, kind: type, *default: Any) -> Any:
    if (value := fields.get(key)) is None:
        if not default:
            raise InputError(f"{key} is missing")
        return default[0]
    if not isinstance(value, ALSO.get(kind, kind)) or isinstance(value, bool):
        raise InputError(f"{key}: {shown(value)} is not {TYPE_NAMES[kind]}")
    return value


def _score(fields: Mapping[str, Any], key: str, model: Model) -> Score | None:
    if not isinstance(model.objective, tuple):
        return _field(fields, key, int, None)
    values = _field(fields, key, list, None)
    if values is not None and (
        isinstance(values, SquareRun) or list(map(type, values)) != [int] * len(model.goals)
    ):
        raise InputError(f"{key}: {shown(values)} does not have a whole number for each objective")
    return values


def _reason(fields: dict[str, Any], cells: CellsOf) -> Reason:
    kind, text, hint = (
        _field(fields, "kind", str).lower(),
        *(_field(fields, k, str, "") for k in ("text", "hint")),
    )
    if kind not in KINDS:
        raise InputError(f"kind: unknown value {shown(kind)}. {did_you_mean(kind, KINDS)}")
    if (proof := _field(fields, "proof", dict, None)) is None:
        certificate = read_certificate(fields.get("certificate"), lambda squares: cells(squares, "square"))
        return Reason(kind, text, None, hint, certificate=certificate)
    with located("proof"):
        weights, regions = (_groups(_field(proof, key, list), cells) for key in ("weights", "regions"))
        return Reason(kind, text, Proof(weights, regions, _field(proof, "ends", int)), hint)


def _groups(given: list[Any], cells: CellsOf) -> tuple[Group, ...]:
    for group in given:
        if not isinstance(group, dict):
            raise InputError(f"{shown(group)} is not a table of a weight and its squares")
    return tuple(
        Group(_field(group, "weight", int), cells(_field(group, "squares", list), "square"))
        for group in given
    )


def _cells(squares: list[Any] | SquareRun, board: Board, noun: str) -> np.ndarray:
    """The cells of a JSON list of squares. `noun` is what a message calls a place in the list."""
    parts, done = [], 0
    for piece in squares.pieces() if isinstance(squares, SquareRun) else [squares]:
        parts.append(_piece_cells(piece, board, noun, done))
        done += len(piece)
    return np.concatenate(parts)


def _piece_cells(squares: Any, board: Board, noun: str, before: int) -> np.ndarray:
    def name(at: int) -> str:
        square = squares[at].tolist() if isinstance(squares, np.ndarray) else squares[at]
        return f"{noun} {before + at + 1}, {shown(square)},"

    if not len(squares):
        return np.empty(0, np.int32)
    if isinstance(board, GraphBoard) and all(type(square) in (int, str) for square in squares):
        return located_cells(squares, board, noun)
    if all(isinstance(square, str) for square in squares):
        return np.array([board.locate(square) for square in squares], np.int32)
    width = len(squares[0]) if isinstance(squares[0], list | tuple | np.ndarray) else 0
    if not isinstance(squares, np.ndarray):
        for at, square in enumerate(squares):
            if type(square) not in (list, tuple) or len(square) != width or {*map(type, square)} != {int}:
                raise InputError(f"{name(at)} is not a square such as [0, 0]")
    if width != len(board.shape):
        raise MisfitError(f"the squares have {width} coordinates, but the board is {board}")
    points = np.asarray(squares)
    return cells_at(points if points.dtype.kind == "i" else np.array(squares, object), board, name)
