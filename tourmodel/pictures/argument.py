"""A "no" in words for a reader who has seen nothing else: the question, and the sum behind the weights."""

from tourmodel.answer.check_proof import totals
from tourmodel.answer.proof import Proof
from tourmodel.answer.summary import noun
from tourmodel.board.piece import Leap
from tourmodel.model.model import Model
from tourmodel.runtime.words import listed, plural

MOST_LEAPS = 4  # of a piece, that are spelt out


def question(model: Model) -> str:
    """Such as "Can a knight visit each of the 32 squares of this board exactly once, ...?"."""
    square, board = noun(model), model.board
    mover = "a route along the edges" if model.is_graph else model.a_move.removesuffix("'s move")
    place = "this graph" if model.is_graph else f"this {board.dimensions} board"
    if model.covers_all:
        text = f"Can {mover} visit the {plural(board.size, square)} of {place} exactly once each"
    else:
        text = f"Can {mover} go over {place} without visiting a {square} twice"
    if model.closed:
        text += ", and then move back to the first? That is a closed tour."
    else:
        text += "? That is an open tour."
    rules = [
        "the rules below" if key == "constraints" else rule.words(board) for key, rule in model.rules.items()
    ]
    if rules:
        text += f" It must keep {listed(rules)}."
    return text if model.is_graph else f"{text} {_how_it_moves(model)}"


def _how_it_moves(model: Model) -> str:
    leaps = [_leap_in_words(leap, model.tiling == "hex") for leap in model.piece.leaps[:MOST_LEAPS]]
    if len(model.piece.leaps) > MOST_LEAPS:
        leaps.append("another of its leaps")
    return f"{model.a_move.capitalize()} is {', or '.join(leaps)}."


def _leap_in_words(leap: Leap, on_hexagons: bool) -> str:
    longest, *others = sorted(filter(None, leap), reverse=True)
    first = plural(longest, "hexagon" if on_hexagons else "square")
    if not others:
        return f"{first} across a side" if on_hexagons else f"{first} along a row or column"
    turn = "at 60 degrees to that" if on_hexagons else "at right angles"
    return listed([f"{first} one way", *(f"{length} {turn}" for length in others)])


def scoring(model: Model, proof: Proof) -> str:
    """What the weights in the picture mean."""
    square = noun(model)
    parts = []
    if proof.weights:
        parts.append(f"the weights written on its two {square}s (0 if there is none)")
    if proof.regions:
        parts.append("the weight of each outlined region that it enters or leaves")
    move = "an edge" if model.is_graph else model.a_move
    text = f"Let {move} score {', plus '.join(parts) or 'nothing'}."
    if proof.regions:
        text += f" The {square}s of one region need not touch."
    if not model.closed:
        text += (
            " A tour's two ends count as moves to and from a place outside, "
            f"which has weight {signed(proof.ends)}."
        )
    return text


def in_short(model: Model, proof: Proof) -> str:
    needed, supplied = map(_number, totals(model, proof))
    return f"{scoring(model, proof)} A tour would score at least {needed}, but can get at most {supplied}."


def steps(model: Model, proof: Proof) -> list[str]:
    """The proof as a sum that the reader can do again."""
    needed, supplied = map(_number, totals(model, proof))
    weights = sum(group.weight * len(group.cells) for group in proof.weights)
    weights += 0 if model.closed else proof.ends
    regions = sum(region.weight for region in proof.regions)
    everywhere = f"every {noun(model)}" if model.closed else f"every {noun(model)} and the place outside"
    demands = []
    if proof.weights or proof.ends:
        demands.append(
            f"A tour makes two moves at {everywhere}, one in and one out, so it scores each weight twice. "
            f"The weights total {_number(weights)}, which makes {_number(2 * weights)}."
        )
    if proof.regions:
        demands.append(
            f"A tour must enter and leave {'each' if len(proof.regions) > 1 else 'the'} region, "
            f"which scores at least {_number(2 * regions)}."
        )
    if model.fixed_moves or (model.given_ends and not model.closed):
        supply = (
            "Now add up the scores of the moves that a tour has to make, and of every other possible move "
            f"whose score is positive. They come to {supplied}."
        )
    elif supplied == "0":
        supply = "But try every possible move: none has a positive score."
    else:
        supply = f"Now add up every possible move whose score is positive. They come to {supplied}."
    return [
        scoring(model, proof),
        " ".join([*demands, f"So any tour scores at least {needed}."]),
        f"{supply} So no tour scores more than {supplied}.",
        "The two cannot both be true, so there is no tour.",
    ]


def signed(weight: int) -> str:
    return f"+{weight}" if weight > 0 else str(weight).replace("-", "−")


def _number(value: int) -> str:
    return f"{value:,}".replace("-", "−")
