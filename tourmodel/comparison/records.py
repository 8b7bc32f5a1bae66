"""The rows as CSV, and as JSON with the settings, versions and hardware."""

import csv
import io
import json
import math

from tourmodel.comparison.results import COUNTS, Comparison
from tourmodel.runtime.tabular import inert

FORMAT = 1
COLUMNS = ("model", "strategy", "seed", "status", "seconds", "peak_mb", "objective")


def as_csv(comparison: Comparison) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    counts = COUNTS if comparison.counted else ()
    writer.writerow([*COLUMNS, *counts])
    for row in comparison.rows:
        measures = f"{row.seconds:.6f}", f"{row.peak_mb:.1f}", row.objective
        numbers = (getattr(row, name) for name in counts)
        writer.writerow([inert(row.model), inert(row.strategy), row.seed, row.status, *measures, *numbers])
    return text.getvalue().encode(errors="replace")


def as_json(comparison: Comparison) -> bytes:
    fields = {
        "format": FORMAT,
        "complete": len(comparison.rows) == comparison.planned,
        **{name: None if value == math.inf else value for name, value in vars(comparison).items()},
        "models": {name: facts._asdict() for name, facts in comparison.models.items()},
        "rows": [vars(row) for row in comparison.rows],
        "conflicts": list(map(str, comparison.conflicts)),
    }
    return f"{json.dumps(fields, indent=1)}\n".encode()
