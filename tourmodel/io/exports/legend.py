"""The words with which an exported file says what its nodes are."""

import json
from collections.abc import Iterator

import numpy as np

from tourmodel.model.model import Model


def node_labels(model: Model, numbers: np.ndarray) -> Iterator[str]:
    """For a graph, a line for each node whose label is not the number that it has in the file."""
    if model.is_graph:
        for number, cell in zip(numbers.tolist(), model.board.cells.tolist(), strict=True):
            if (label := model.board.name(cell)) != str(number):
                yield f"Node {number} has the label {json.dumps(label)}."
