"""Model files."""

import inspect
import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, BinaryIO

from tourmodel.answer.answer import FORMAT
from tourmodel.board.readers import files
from tourmodel.board.readers.choices import Choices
from tourmodel.board.readers.graphs.graph6 import is_graph6
from tourmodel.board.readers.sources import is_binary, names_file, read_file, read_source, read_value
from tourmodel.errors import InputError, located, shown
from tourmodel.io import square_runs
from tourmodel.io.long_toml import parse_toml
from tourmodel.io.square_runs import SquareRun
from tourmodel.model.model import Model, advice_on
from tourmodel.model.spec import noted
from tourmodel.runtime.memory import reserve

KEYS = tuple(inspect.signature(Model).parameters)
BOARD_KEY = re.compile(r"""^[ \t]*["']?board["']?[ \t]*=""", re.IGNORECASE | re.MULTILINE)
ANSWER_KEY = re.compile(r'"(?:format|status|tour)"\s*:')
DEEP_KEY = re.compile(r"""^[ \t]*+\[*+(?:[\w"' -]++\.){32}[^\n=\]]*+[=\]]""", re.MULTILINE)


def load(source: str | Path, **overrides: Any) -> Model:
    """Read a size, a model file, a board file, or "-" for standard input. `overrides` win over the file.

    A board file is a map, a CSV, a picture, ASP facts or a graph. An answer's JSON gives its model.

    >>> load("6 x 8", closed=False)
    Model('6x8', closed=False)
    """
    overrides = known_keys(overrides)
    if not names_file(source):
        return Model(overrides.pop("board", source), **overrides)
    with files.opened(source) as file:
        paths = [] if source == files.STANDARD_INPUT else [Path(source).absolute()]
        keys = _read_keys(file, Path(source), overrides, paths)
        if (name := files.file_name(source)) is not None:
            keys.setdefault("title", name)
        model = Model(**keys)
    vars(model).update(sources=(*paths, *model.sources))
    return model


def stored_model(fields: Any, overrides: Mapping[str, Any]) -> Model:
    """The model inside an answer. It is complete in itself, and cannot make us open a file."""
    return Model(**_stored_keys(fields, overrides))


def known_keys(given: Mapping[str, Any]) -> dict[str, Any]:
    """The same values under keys in lower case, each of which is one of the model's."""
    keys: dict[str, Any] = {}
    for typed, value in given.items():
        if (key := typed.strip().lower()) not in KEYS:
            raise InputError(f"unknown key {shown(typed)}. {advice_on(key)}")
        if key in keys:
            raise InputError(f"{key} is given twice")
        keys[key] = value
    return keys


def is_json_object(text: str) -> bool:
    """Whether the text is meant as one, even if it is broken."""
    return bool(re.match(r"""\s*\{\s*(?:["'“}/]|\w+\s*:|$)""", text) or ANSWER_KEY.search(text, 0, 1000))


def read_own_json(file: BinaryIO) -> dict[str, Any]:
    """An answer that `save` wrote, which only memory limits. Its long lists of squares stay unread."""
    rest, runs = square_runs.lifted(file)
    return read_json(files.decoded(rest).rstrip("\x1a"), runs)


def read_json(text: str, runs: Mapping[str, SquareRun] = MappingProxyType({})) -> dict[str, Any]:
    """A JSON object. If it is an answer, it is of a format that this release knows."""
    reserve(14 * len(text), "reading the JSON")

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return _once_each([(key, runs.get(item, item) if type(item) is str else item) for key, item in pairs])

    try:
        fields = json.loads(text, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        ending = "; the file may be cut short" if error.pos >= len(error.doc.rstrip()) else ""
        raise InputError(
            f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}{ending}"
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number has too many digits") from None
    if not isinstance(fields, dict):
        raise InputError("the JSON is not one object")
    fields = _once_each([(key.lower(), value) for key, value in fields.items()])
    check_format(fields)
    return fields


def check_format(fields: Mapping[str, Any]) -> None:
    number = fields.get("format", FORMAT)
    if type(number) is not int or number < 1:
        raise InputError(f"format: {shown(number)} is not the number of a format, such as {FORMAT}")
    if number > FORMAT:
        raise InputError(f"it has format {shown(number)}, which is newer than {FORMAT}: upgrade tourmodel")


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"{shown(key)} is given twice")
        fields[key] = value
    return fields


def _read_keys(file: BinaryIO, path: Path, overrides: dict[str, Any], paths: list[Path]) -> dict[str, Any]:
    """The model's arguments, with the board read. The path of a board file is added to `paths`."""
    choices, suffix = Choices.from_keys(overrides), files.suffix(path)
    if is_binary(file):
        return {"board": read_file(file, choices)} | overrides
    if square_runs.is_ours(file) and "model" in (keys := read_own_json(file)):
        return _stored_keys(keys["model"], overrides)
    text = files.read_text(file)
    if is_json_object(text) and not is_graph6(text):
        keys = read_json(text)
        if "model" in keys:
            return _stored_keys(keys["model"], overrides)
        if _are_neighbour_lists(keys):
            return {"board": read_value(text, choices, suffix)} | overrides
        keys = {"board": keys} if "nodes" in keys else keys
    elif suffix == ".toml" or BOARD_KEY.search(text, 0, files.SNIFFED):
        keys = _read_toml(text)
    else:
        return {"board": read_value(text, choices, suffix)} | overrides
    keys = known_keys(keys)
    for name, source in _map_files(keys).items():
        keys["maps"][name] = _beside(path, source)
    is_replaced = bool(keys.get("constraints")) and "constraints" in overrides
    keys = _with_board(overridden(keys, overrides))
    board = keys["board"]
    if names_file(board):
        board = board if "board" in overrides else _beside(path, board)
        paths.append(Path(board).absolute())
    reading = read_source(board, Choices.from_keys(keys))
    if is_replaced:
        reading = noted(reading, "the constraints given in place of the file's own, which are not kept")
    return keys | {"board": replace(reading, title=None)}


def _are_neighbour_lists(table: dict[str, Any]) -> bool:
    """Whether a JSON object gives each node's neighbours, and is not a model that lacks its board."""
    are_lists = all(isinstance(value, list | dict) for value in table.values())
    return are_lists and table.keys().isdisjoint({"board", "nodes"}) and not table.keys() <= set(KEYS)


def _beside(model_path: Path, name: str) -> Path:
    return model_path.parent / name.replace("\\", "/")  # so that a model made on Windows works anywhere


def _map_files(keys: dict[str, Any]) -> dict[str, str]:
    if not isinstance(maps := keys.get("maps"), dict):
        return {}
    from tourmodel.rules.maps import names_map_file

    return {name: source for name, source in maps.items() if names_map_file(source)}


def overridden(keys: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """An override replaces a key, but in `maps` and `define` only the names that it has."""
    merged = {**keys, **overrides}
    for key in ("maps", "define"):
        if isinstance(keys.get(key), Mapping) and isinstance(overrides.get(key), Mapping):
            merged[key] = {**keys[key], **overrides[key]}
    return merged


def _stored_keys(fields: Any, overrides: Mapping[str, Any]) -> dict[str, Any]:
    with located("model"):
        if not isinstance(fields, dict):
            raise InputError(f'{shown(fields)} is not a table such as {{"board": "8x8"}}')
        keys = known_keys(fields)
        if named := list(_map_files(keys).values()):
            raise InputError(f"maps: {shown(named[0])} is no grid of marks, and an answer cannot name a file")
        keys = _with_board(overridden(keys, known_keys(overrides)))
        if names_file(keys["board"]):
            raise InputError(
                f"board: {shown(keys['board'])} is no size or map, and an answer cannot name a file"
            )
        return keys | {"board": read_value(keys["board"], Choices.from_keys(keys))}


def _with_board(keys: dict[str, Any]) -> dict[str, Any]:
    if "board" not in keys:
        raise InputError('there is no board. Add a line such as board = "8x8"')
    return keys


def _read_toml(text: str) -> dict[str, Any]:
    if "=" in text and (deep := DEEP_KEY.search(text)):  # tomllib takes quadratic time over these
        raise InputError(f"{files.line_of(text, deep.start())}: the key is nested too deeply")
    try:
        return parse_toml(text.replace("\xa0", " "))
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text)) from None
    except RecursionError:
        raise InputError("the lists are nested too deeply") from None
    except ValueError:
        raise InputError("a number has too many digits") from None


def _explained(message: str, text: str) -> str:
    """tomllib's message, with the line itself and the likely cure."""
    if not (place := re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", message)):
        guess = "; is a quote or a bracket left open?" if "end of" in message else ""
        return f"not TOML: {message[:200]}{guess}"
    line = text.split("\n")[int(place[2]) - 1].strip()
    cures = {
        r"[“”‘’]": 'Use straight quotes: "',
        r"=\s*(?!true|false)(?i:true|false)\b": "Write true and false in lower case",
        r"^\w+\s*:": "Write key = value",
        r"[=\[,]\s*(?!true|false)(?:[A-Za-z]|\d+x)": 'Text needs quotes, as in start = "a1"',
        r"\\": "A backslash needs single quotes around its text",
    }
    cure = next((f". {cure}" for sign, cure in cures.items() if re.search(sign, line[:200])), "")
    return f"line {place[2]}: {place[1][:200].lower()} in {shown(line)}{cure}"
