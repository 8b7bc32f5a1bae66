"""The words with which an exported file says what its nodes are."""

import json
from collections.abc import Iterator

import numpy as np

from tourmodel.model.model import Model

LONGEST_LABEL = 120  # characters of a label's JSON: CBC fails on a very long comment


def node_labels(model: Model, numbers: np.ndarray) -> Iterator[str]:
    """For a graph, a line for each node whose label is not the number that it has in the file."""
    if not model.is_graph:
        return
    for number, cell in zip(numbers.tolist(), model.board.cells.tolist(), strict=True):
        if (label := model.board.name(cell)) == str(number):
            continue
        text = json.dumps(label)
        if len(text) > LONGEST_LABEL:
            yield f"Node {number} has a label that begins {text[:LONGEST_LABEL]}..."
        else:
            yield f"Node {number} has the label {text}."
