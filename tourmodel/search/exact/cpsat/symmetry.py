"""One CP-SAT model for each way in which a tour can be symmetric.

Once the way is known, each arc equals one other, and CP-SAT merges them. That gives the speed of a search on
the quotient graph, while the whole circuit still sees to it that the copies join up.
"""

from ortools.sat.python import cp_model

from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.cpsat.circuit import DUMMY
from tourmodel.search.exact.cpsat.encoding import TourCircuit
from tourmodel.search.exact.cpsat.rules import twins


def cases(circuit: TourCircuit) -> list[cp_model.CpModel]:
    """Models that hold all the circuit's tours between them."""
    if not (circuit.question.symmetry and (ways := SymmetryCases(circuit.question)).apply):
        return [circuit.model]
    objections = {False: ways.against_shift, True: ways.against_reverse}
    left = [reverses for reverses, objection in objections.items() if not objection]
    copies = [circuit.model] if len(left) == 1 else [circuit.model.clone() for _ in left]
    twin = twins(circuit.question) | {DUMMY: DUMMY}
    for reverses, copy in zip(left, copies, strict=True):
        for (a, b), arc in circuit.arcs.items():
            checkpoint()
            copy.add(arc == circuit.arcs.get((twin[b], twin[a]) if reverses else (twin[a], twin[b]), 0))
        if reverses:
            pivots = [circuit.uses(*map(circuit.square, move)) for move in ways.fixed_moves]
            copy.add(sum(pivots) == 1 + circuit.closed - len(ways.fixed_cells))
    return copies
