"""The crowding proof: some squares need more moves than their neighbours can give."""

import numpy as np

from tourmodel.answer.check_proof import totals
from tourmodel.answer.proof import Reason
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.wording import by_weights, described, sentence
from tourmodel.runtime.words import listed


def crowding_proof(graph: TourGraph, needy: np.ndarray, givers: np.ndarray) -> Reason:
    """`needy` and `givers` are the nodes that a failed search for one more move reached, in its two roles."""
    weight = np.zeros(graph.size, np.int8)
    weight[needy] += 1
    weight[givers] -= 1
    model, proof = graph.model, graph.proof(weight)
    plus, minus = (np.flatnonzero(weight[: graph.squares] == sign) for sign in (1, -1))
    if not len(plus) or proof.ends > 0:
        return Reason("crowding", by_weights(model, proof), proof)

    # The proof's sum, told as the moves that the needy squares can get from each source.
    needed, supplied = totals(model, proof)
    most = 2 * len(plus) - needed + supplied
    a, b = np.concatenate([graph.fixed, graph.fixed[:, ::-1]]).T
    given = 2 * len(minus) - int(np.count_nonzero(np.isin(a, minus) & (weight[b] <= 0)))
    others = int(np.count_nonzero(weight[graph.square_moves.leaving(plus)[1]] >= 0))
    sources = [f"{given:,} from {described(model, graph.cells(minus))}"] * bool(len(minus))
    sources += [f"{others:,} from {'elsewhere' if sources else 'the board'}"] * bool(others)
    sources += [f"{most - given - others} from the tour's ends"] * (most > given + others)
    subject = sentence(described(model, graph.cells(plus)))
    need = "needs two moves. It" if len(plus) == 1 else f"need two moves each, {2 * len(plus):,} in all. They"
    total = f": only {most:,}" if len(sources) > 1 else ""
    return Reason("crowding", f"{subject} {need} can get at most {listed(sources)}{total}.", proof)
