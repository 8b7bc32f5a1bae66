"""The crowding proof: some squares need more moves than their neighbours can give."""

import numpy as np

from tourmodel.answer.check_proof import totals
from tourmodel.answer.proof import Reason
from tourmodel.board.board import plural
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.wording import by_weights, described, sentence, signed


def crowding_proof(loop: Loop, needy: np.ndarray, givers: np.ndarray) -> Reason:
    """`needy` and `givers` are the nodes that a failed search for one more move reached, in its two roles."""
    weight = np.zeros(loop.size, np.int8)
    weight[needy] += 1
    weight[givers] -= 1
    model, proof = loop.model, loop.proof(weight)
    plus, minus = signed(proof) or ((), ())
    if not len(plus) or proof.ends > 0:
        return Reason("crowding", by_weights(model, proof), proof)

    # Every term is in move-ends at the needy squares: what they need, and each place that it can come from.
    needed = 2 * len(plus)
    most = totals(model, proof)[1] + 2 * len(minus) - 2 * proof.ends
    source = f"They depend on {described(model, minus)}, which can give only two each" if len(minus) else ""
    others = "every other move that they have" + ("" if model.closed else " and the tour's ends")
    exact = source and most == 2 * len(minus)
    text = (
        f"{sentence(described(model, plus))} {'needs two moves' if len(plus) == 1 else 'need two moves each'}"
        f"{f', {needed:,} in all' * (len(plus) > 1)}. "
        + (f"{source}: {most:,} in all." if exact else "")
        + (f"{source}; with {others}, that makes at most {most:,}." if source and not exact else "")
        + ("" if source else f"Only {plural(most, 'move')} can be had there.")
    )
    return Reason("crowding", text.replace("They depend", "It depends") if len(plus) == 1 else text, proof)
