"""Judge an answer, ours or anyone's, without a solver."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from tourmodel.answer.answer import Answer, Status
from tourmodel.answer.check_proof import proof_faults, totals
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.board.geometry import Geometry
from tourmodel.board.piece import PIECES, Piece
from tourmodel.io.answer_file import find_answer
from tourmodel.io.placing import Flags, MisfitError, ParsedAnswer
from tourmodel.model.model import Model
from tourmodel.rules.objectives import beats, score_text
from tourmodel.runtime.words import listed, plural

MEASURED_CELLS = 5_000_000  # past this, turns and crossings take far longer than the check itself


@dataclass(frozen=True)
class Verdict:
    """What `verify` found. It is true only if the answer is valid.

    `valid` is None if the answer holds nothing to check. `text` is the verdict in words, and `note` says
    what was read or inferred. The rest describe a valid tour, and are None where they are not defined;
    turns and crossings are None on a huge board too.
    """

    valid: bool | None
    text: str
    faults: tuple[str, ...] = ()
    note: str = ""
    squares: int | None = None
    closed: bool | None = None
    turns: int | None = None
    crossings: int | None = None

    def __bool__(self) -> bool:
        return bool(self.valid)

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def verify(answer: Any, model: Model | str | None = None, **keys: Any) -> Verdict:
    """Check a tour or a proof. `answer` is a path, text, an Answer, a grid of steps or a list of squares.

    It is judged against `model`; else against the model inside it; else on the board that the tour itself
    covers. `keys`, such as `piece="king"`, win over all of those. An unreadable answer raises InputError.

    >>> verify("a1 c2 a3 b1 c3 a2 c1 b3").closed
    True
    >>> verify("a1 c2 a3 b1 c3 a2 b3 c1").faults
    ("6 to 7, a2 to b3, is not a knight's move",)
    """
    return checked_answer(answer, model, keys)[1]


def checked_answer(source: Any, model: Model | str | None, flags: Flags) -> tuple[Answer | None, Verdict]:
    """The answer, or None if it does not even lie on its board, and its verdict."""
    try:
        found = find_answer(source, model, flags)
    except MisfitError as misfit:
        return None, Verdict(False, "Wrong: the answer does not fit the board.", (str(misfit),))
    answer = found.answer
    if answer.tour is not None:
        return answer, _judge_tour(answer.tour, found)
    return answer, _judge_reason(answer)


def _judge_tour(tour: Tour, found: ParsedAnswer) -> Verdict:
    model = tour.model
    if faults := tour_faults(tour, found.first_step):
        kind = "closed tour" if model.closed else "tour"
        text = f"Wrong: this is no {kind} of {model}.{_other_piece(tour, faults)}"
        return Verdict(False, text, tuple(faults), found.note)
    if faults := _false_claims(tour, found):
        return Verdict(False, "Wrong: the tour is sound, but what is said of it is not.", tuple(faults))
    turns = crossings = None
    if model.board.mask.size <= MEASURED_CELLS:
        turns, crossings = tour.turns, tour.crossings
    first, last = map(model.board.name, tour.end_cells)
    length = "" if model.is_graph else f": {plural(len(tour), 'square')}"
    measures = [plural(n, noun) for n, noun in ((turns, "turn"), (crossings, "crossing")) if n is not None]
    text = f"A valid {'closed' if model.closed else 'open'} tour of {model}{length}, from {first} to {last}"
    text += f", with {listed(measures)}." if measures else "."
    if tour.closed and not model.closed:
        text += " Its ends are a move apart, so it is a closed tour too."
    if len(tour) < model.board.size:
        text += f" It leaves out {model.board.size - len(tour):,}."
    for goal in model.goals:
        if goal.demand in ("cheapest", "expression"):  # the others are among the measures
            text += f" It {goal.words(goal.value(tour, model.rules), model.board.size)}."
    if found.answer.bound is not None:
        text += f" Its bound of {score_text(found.answer.bound)} is the solver's word, and was not checked."
    return Verdict(True, text, (), found.note, len(tour), tour.closed, turns, crossings)


def _other_piece(tour: Tour, faults: list[str]) -> str:
    """A hint, where a tour fails only because nobody named its piece."""
    model = tour.model
    are_all_moves = len(faults) > 2 and all(fault.endswith(model.a_move) for fault in faults)
    if are_all_moves and len(model.board.shape) > 1:
        cells = tour.cells[:1000]
        for name, leaps in PIECES.items():
            geometry = Geometry(model.board, Piece(leaps), model.wrap, model.geometry.tiling)
            if name != str(model.piece) and geometry.joins(cells[:-1], cells[1:]).all():
                return f" Its moves look like the {name}'s: try --piece {name}."
    return ""


def _false_claims(tour: Tour, found: ParsedAnswer) -> list[str]:
    claim, bound, goal = found.claim, found.answer.bound, tour.model.objective
    if claim is None and bound is None:
        return []
    if (value := tour.value) is None:
        return ["the answer states an objective or a bound, but its model has no objective"]
    faults = []
    true = score_text(value)
    if claim is not None and claim != value:
        faults.append(f"the answer says that its objective is {score_text(claim)}, but the tour's is {true}")
    if bound is not None and beats(goal, value, bound):
        faults.append(f"the tour's objective, {true}, beats the answer's own bound of {score_text(bound)}")
    return faults


def _judge_reason(answer: Answer) -> Verdict:
    model, reason = answer.model, answer.reason
    claim = f"there is no {'closed' if model.closed else 'open'} tour on {model}"
    if answer.status == Status.UNKNOWN or reason is None:
        return Verdict(None, f"Nothing to check: the answer leaves {model} undecided.")
    if reason.proof is None and reason.certificate:
        from tourmodel.answer.check_certificate import certificate_faults

        if faults := certificate_faults(model, reason.certificate):
            return Verdict(False, f"Wrong: this does not prove that {claim}.", tuple(faults))
        return Verdict(True, f"A valid certificate that {claim}: {reason.certificate} refute its clauses.")
    if reason.proof is None and reason.kind == "search":
        text = f"Nothing to check: the answer says that {claim}, by a search that left no proof."
        return Verdict(None, f"{text} Solve it with --certify for a certificate.")
    if reason.proof is None:
        faults = [f"a reason of the kind {reason.kind} needs a proof, and has none"]
    else:
        faults = proof_faults(model, reason.proof)
    if faults or reason.proof is None:
        return Verdict(False, f"Wrong: this does not prove that {claim}.", tuple(faults))
    needed, supplied = totals(model, reason.proof)
    sums = f"a tour's moves would be worth at least {needed:,}, and the board can supply at most {supplied:,}"
    return Verdict(True, f"A valid proof that {claim}: {sums}.")
