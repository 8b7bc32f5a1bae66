"""The rows as CSV, and as JSON with the settings, versions and hardware."""

import csv
import io
import json

from tourmodel.comparison.results import Comparison

FORMAT = 1
COLUMNS = ("model", "strategy", "seed", "status", "seconds", "peak_mb", "objective")


def as_csv(comparison: Comparison) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for row in comparison.rows:
        measures = f"{row.seconds:.6f}", f"{row.peak_mb:.1f}", row.objective
        writer.writerow([inert(row.model), inert(row.strategy), row.seed, row.status, *measures])
    return text.getvalue().encode(errors="replace")


def inert(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@'")) or text[:1] in ("\t", "\r") else text


def as_json(comparison: Comparison) -> bytes:
    fields = {
        "format": FORMAT,
        "complete": len(comparison.rows) == comparison.planned,
        **vars(comparison),
        "models": {name: facts._asdict() for name, facts in comparison.models.items()},
        "rows": [vars(row) for row in comparison.rows],
        "conflicts": list(map(str, comparison.conflicts)),
    }
    return f"{json.dumps(fields, indent=1)}\n".encode()
