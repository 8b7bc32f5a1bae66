"""TOML whose list of `costs` may be long. tomllib takes ten times as long over it as json does."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

VALUE = r'(?:[][0-9, ]++|"[\w ,>-]*+")++'
ENTRY = rf"\{{ *+(?:move|arc|leap) *+={VALUE}cost *+= *+[0-9]++ *+\}}"
PLAIN_COSTS = re.compile(rf"^costs *= *\[(\s*+{ENTRY}(?:\s*+,\s*+{ENTRY})*+)\s*+,?\s*+\]", re.MULTILINE)
LIFTED = "\0lifted"


def parse_toml(text: str) -> dict[str, Any]:
    """As `tomllib.loads`, which has the last word on all that is unusual or wrong."""
    if costs := PLAIN_COSTS.search(text):
        entries = costs[1]
        for key in ("move", "arc", "leap", "cost"):
            entries = re.sub(f"{key} *=", f'"{key}":', entries)
        with suppress(ValueError):
            keys = tomllib.loads(f"{text[: costs.start()]}costs = {json.dumps(LIFTED)}{text[costs.end() :]}")
            if keys.get("costs") == LIFTED:
                return keys | {"costs": json.loads(f"[{entries}]")}
    return tomllib.loads(text)
