"""Write a model as a TOML file that reads back as the same model."""

import json
import re
from typing import Any

from tourmodel.board.board import CHESS_COLUMNS
from tourmodel.model.model import Model
from tourmodel.rules.table import RULES

WIDTH = 100  # of a line, past which a list or a table has an item a line


def toml_text(model: Model) -> str:
    """It names no other file. Squares have their chess names, if the board has those."""
    keys, board = model.spec(), model.board
    if len(board.shape) == 2 and board.shape[1] <= CHESS_COLUMNS:
        keys |= {key: model.rules[key].value(board.name) for key in RULES if key in keys}
    lines, tables = [], []
    for key in sorted(keys, key=lambda key: key != "title"):
        value = keys[key]
        if key == "board" and isinstance(value, str) and "\n" in value:
            lines.append(f'board = """\n{value}"""')
        elif key in ("define", "maps"):
            tables += ["", f"[{key}]", *(f"{_key(name)} = {_block(item)}" for name, item in value.items())]
        elif len(line := f"{key} = {_inline(value)}") <= WIDTH or isinstance(value, str):
            lines.append(line)
        elif isinstance(value, dict):
            tables += ["", f"[{key}]", *(f"{_key(name)} = {_wrapped(item)}" for name, item in value.items())]
        else:
            lines.append(f"{key} = {_wrapped(value)}")
    return "\n".join([*lines, *tables, ""])


def _block(value: Any) -> str:
    """The grid of a map has a row a line."""
    if isinstance(value, str) and re.fullmatch(r"[\w \n-]*\n", value):
        return f'"""\n{value}"""'
    return _inline(value)


def _wrapped(value: Any) -> str:
    if len(text := _inline(value)) <= WIDTH or not isinstance(value, list | tuple):
        return text
    rows = [" "]
    for item in map(_inline, value):
        if rows[-1].strip() and len(rows[-1]) + len(item) + 2 > WIDTH:
            rows.append(" ")
        rows[-1] += f" {item},"
    return "\n".join(["[", *rows, "]"])


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    text = json.dumps(value, ensure_ascii=False)  # JSON's numbers, flags and escapes are TOML's too
    return re.sub("[\ud800-\udfff]", "\ufffd", text).replace("\x7f", r"\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _inline(key)
