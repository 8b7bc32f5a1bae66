"""The result of `count`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from tourmodel.answer.tour import Tour
from tourmodel.counting.listing import moves_not_in
from tourmodel.model.model import Model
from tourmodel.runtime.display import Displayed
from tourmodel.runtime.words import listed

NAMED_MOVES = 12  # of those in which two tours differ
LONGEST_RULES = 120  # characters, beyond which a headline names only the rules' keys


@dataclass(frozen=True, repr=False)
class Count(Displayed):
    """There are `count` tours if `complete`, and otherwise at least that many.

    `tours` holds those that were asked for. `note` says why the work stopped, unless it was finished or
    reached the limit. `text` is what the command prints after the tours.
    """

    count: int
    complete: bool
    directed: bool = False
    tours: tuple[Tour, ...] = ()
    note: str = ""
    distinct: bool = False
    text: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"<Count: {'' if self.complete else 'at least '}{digits(self.count)}>"

    def to_json(self) -> str:
        """What `count --json` prints."""
        return "".join(self.json_parts())

    def json_parts(self) -> Iterator[str]:
        """The same in pieces, so that a long list need not be held twice."""
        yield f'{{"count": {digits(self.count)}, "complete": {json.dumps(self.complete)}'
        if self.directed:
            yield ', "directed": true'
        if self.distinct:
            yield ', "distinct": true'
        for place, tour in enumerate(self.tours):
            yield ", " if place else ', "tours": ['
            yield json.dumps(tour.model.board.points(tour.cells).tolist())
        if self.tours:
            yield "]"
        yield f', "note": {json.dumps(self.note)}}}' if self.note else "}"


def digits(number: int, grouping: str = "") -> str:
    """`number` as text. `str` refuses one of over 4,300 digits."""
    return format(Decimal(number), f"{grouping}f")


def sentences(result: Count, model: Model, limit: int | None, symmetries: int) -> Iterator[str]:
    """The lines of `Count.text`. With `distinct`, `symmetries` is the number of those that keep the model."""
    yield _headline(result, model, limit)
    if limit == 2 and len(result.tours) == 2:
        yield _difference(*result.tours)
    if result.count:
        yield _directions(result, model)
        if result.distinct:
            yield _symmetries(model, symmetries)
        elif not model.is_graph:
            yield "Rotations and reflections count separately."


def _headline(result: Count, model: Model, limit: int | None) -> str:
    kind = "closed" if model.closed else "open"
    if result.directed:
        kind = f"directed {kind}"
    if result.distinct:
        kind = f"distinct {kind}"
    noun = "tour" if result.count == 1 else "tours"
    tours = f"{digits(result.count, ',')} {kind} {noun} on {model}"
    if result.complete and limit and result.count == 1:
        text = f"{tours}: the solution is unique{', up to symmetry' if result.distinct else ''}."
    elif result.count == limit == 2:
        text = f"At least {tours}: the solution is not unique."
    else:
        tours += _keeping(model, result.count)
        if not result.count and result.complete:
            return f"{tours}. `tourmodel solve` says why there is none."
        if not result.count:
            return f"Undecided on {model}: {result.note}. No tour was found, but some may exist."
        if not result.complete and result.count != limit:
            return f"At least {tours}. The total is undecided: {result.note}."
        text = f"{tours}." if result.complete else f"At least {tours}: that is the limit."
    return f"{text} Not all are shown: {result.note}." if result.note else text


def _keeping(model: Model, count: int) -> str:
    """The rules, so that nobody takes the count for that of the bare board."""
    rules = [rule for rule in model.rules.values() if rule.key != "costs" and rule.parts]
    words = listed([rule.words(model.board) for rule in rules]) if rules else ""
    if len(words) > LONGEST_RULES:
        words = f"the model's {listed([rule.key for rule in rules])}"
    if count != 1:
        words = re.sub(r"(^|, | and )its ", r"\1their ", words)
    keeping = f" that {'keeps' if count == 1 else 'keep'} {words}" if rules else ""
    return keeping if model.covers_all else f"{keeping}, where squares may be left out"


def _difference(first: Tour, second: Tour) -> str:
    def only_in(tour: Tour, other: Tour) -> str:
        moves, name = moves_not_in(tour, other), tour.model.board.name
        return listed([f"{name(a)}-{name(b)}" for a, b in moves[:NAMED_MOVES]], len(moves))

    own = {"first": only_in(first, second), "second": only_in(second, first)}
    lines = [f"Only the {which} has {moves}." for which, moves in own.items() if moves]
    return "\n".join(lines) or "The second is the first in reverse."


def _directions(result: Count, model: Model) -> str:
    if result.directed:
        ways = "Each direction that keeps the rules counts"
    else:
        ways = "A tour is a set of moves, so it and its reverse count once (see --directed)"
    return f"{ways}, wherever its numbering begins." if model.closed else f"{ways}."


def _symmetries(model: Model, symmetries: int) -> str:
    if symmetries > 1:
        return f"Tours count once if one of the model's {symmetries} symmetries takes one to the other."
    if model.is_graph:
        return "A graph has no rotations or reflections, so every tour is distinct."
    return "No rotation or reflection keeps the model, so every tour is distinct."
