"""The answer to a model, and its JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from tourmodel.answer.proof import Group, Reason
from tourmodel.answer.square_text import square_text
from tourmodel.answer.summary import summary
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.rules.objectives import Score
from tourmodel.runtime.display import Displayed

FORMAT = 1
BATCH = 1 << 14


class Status(StrEnum):
    TOUR = "tour"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True, repr=False)
class Answer(Displayed):
    """A checked `tour`, or the `reason` that there is none, or neither.

    `bound` is the best value that any tour could have for the model's objective: a list, if that is one.
    `note` says why the search stopped, if it stopped short. `cross_check` is what the oracle said, if it
    was asked. `counts` has the size of the solver's model and what the solver counted, and is not saved.
    Nor is `pieces`: how many parts of the board no move joins, if that keeps `longest` from every square.
    """

    model: Model
    tour: Tour | None = None
    reason: Reason | None = None
    bound: Score | None = None
    strategy: str = ""
    seconds: float = 0.0
    note: str = ""
    cross_check: str | None = None
    counts: Mapping[str, int] = field(default_factory=dict, compare=False)
    pieces: int = field(default=1, compare=False)

    def __post_init__(self) -> None:
        self.model.lend_to(self)

    @property
    def text(self) -> str:
        """The answer in a few sentences."""
        text = summary(self.model, self.tour, self.reason, self.bound, self.note)
        if self.pieces > 1:
            text += f" The board is in {self.pieces:,} pieces that no move joins."
        return text

    @property
    def status(self) -> Status:
        if self.tour is not None:
            return Status.TOUR
        return Status.UNKNOWN if self.reason is None else Status.IMPOSSIBLE

    @property
    def objective(self) -> Score | None:
        """The tour's value. It is a proven optimum when it equals `bound`."""
        return None if self.tour is None else self.tour.value

    def __repr__(self) -> str:
        return f"<Answer: {self.status} on {self.model}>"

    def to_json(self) -> str:
        return "".join(self.json_parts())

    def json_parts(self) -> Iterator[str]:
        """The JSON text in pieces, so that a huge answer can be written without holding all of it."""
        fields: dict[str, Any] = {"format": FORMAT, "status": self.status}
        if self.tour is not None:
            fields["tour"] = self.tour.cells
        if self.reason is not None:
            fields["reason"] = _reason_fields(self.reason)
        fields |= {"objective": self.objective, "bound": self.bound}
        fields |= {"strategy": self.strategy, "seconds": round(self.seconds, 4)}
        fields |= {
            key: text for key, text in (("note", self.note), ("cross_check", self.cross_check)) if text
        }
        return self._parts(fields | {"model": self.model.spec(in_bulk=True)})

    def _parts(self, value: Any) -> Iterator[str]:
        """As `json.dumps`, but an array of cells becomes a list of squares."""
        if isinstance(value, np.ndarray):
            yield "["
            for at in range(0, len(value), BATCH):
                if at:
                    yield ", "
                yield square_text(self.model.board.points(value[at : at + BATCH])).decode()
            yield "]"
        elif isinstance(value, Iterator):
            yield from value
        elif isinstance(value, dict) and value:
            for place, (key, item) in enumerate(value.items()):
                yield f"{', ' if place else '{'}{json.dumps(key)}: "
                yield from self._parts(item)
            yield "}"
        elif isinstance(value, tuple) and value:
            for place, item in enumerate(value):
                yield ", " if place else "["
                yield from self._parts(item)
            yield "]"
        else:
            yield json.dumps(value)


def _reason_fields(reason: Reason) -> dict[str, Any]:
    def groups(given: tuple[Group, ...]) -> tuple[dict[str, Any], ...]:
        return tuple({"weight": int(group.weight), "squares": group.cells} for group in given)

    fields: dict[str, Any] = {"kind": reason.kind, "text": reason.text, "proof": None}
    if proof := reason.proof:
        fields["proof"] = {
            "weights": groups(proof.weights),
            "regions": groups(proof.regions),
            "ends": proof.ends,
        }
    if reason.certificate:
        fields["certificate"] = reason.certificate.fields()
    return fields | ({"hint": reason.hint} if reason.hint else {})
