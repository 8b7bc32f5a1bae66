"""Model files."""

import tomllib
from pathlib import Path
from typing import Any

from tourmodel.model.model import Model


def load(source: str | Path, **overrides: Any) -> Model:
    """Read a size, a model file, a board file, or "-" for standard input. `overrides` win over the file."""
    path = Path(source)
    if path.suffix != ".toml":
        return Model(str(source), **overrides)
    keys = tomllib.loads(path.read_text())
    if keys["board"].endswith(".png"):
        keys["board"] = path.parent / keys["board"]
    return Model(**keys | overrides)
