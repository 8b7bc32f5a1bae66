"""The one encoder: a tour of a networkx graph as an AddCircuit constraint."""

from collections.abc import Callable, Collection, Hashable
from typing import Any

import networkx as nx
from ortools.sat.python import cp_model

from tourmodel.runtime.budget import checkpoint

Node = Hashable
Arc = tuple[Node, Node]
Literal = Any  # a CP-SAT Boolean variable, or its negation

DUMMY = object()  # the node that joins an open tour's two ends
total = cp_model.LinearExpr.sum

Connect = Callable[[Any], None]  # adds the constraints that make the true arcs of a circuit one cycle


def add_circuit(circuit: "Circuit") -> None:
    place = {node: index for index, node in enumerate([*circuit.graph, DUMMY])}
    arcs = [(place[a], place[b], literal) for (a, b), literal in circuit.arcs.items()]
    arcs += [(place[node], place[node], skip) for node, skip in circuit.skips.items()]
    # AddCircuit ignores a node without arcs, unless it has a loop that is false.
    arcs += [
        (place[node], place[node], False) for node in nx.isolates(circuit.graph) if node not in circuit.skips
    ]
    circuit.model.add_circuit(arcs)


class Circuit:
    """A CP-SAT model whose solutions are the tours of `graph`, each in both directions.

    `arcs[a, b]` is true when the tour goes from a to b. An open tour is a circuit through DUMMY, which
    leads to `start` and is reached from `end` if they are given. The `optional` nodes may be left out.
    """

    def __init__(
        self,
        graph: nx.Graph,
        closed: bool = True,
        start: Node | None = None,
        end: Node | None = None,
        optional: Collection[Node] = (),
        connect: Connect = add_circuit,
    ) -> None:
        self.graph, self.closed = graph, closed
        self.model = cp_model.CpModel()
        self.arcs: dict[Arc, Literal] = {}
        self.skips = {node: self.model.new_bool_var("") for node in optional}
        self._uses: dict[Arc, Literal] = {}
        for node, neighbours in graph.adjacency():
            checkpoint()
            self.arcs |= {(node, other): self.model.new_bool_var("") for other in neighbours}
            if not closed and start in (None, node):
                self.arcs[DUMMY, node] = self.model.new_bool_var("")
            if not closed and end in (None, node):
                self.arcs[node, DUMMY] = self.model.new_bool_var("")
        connect(self)
        if closed:  # a loop, there and back, and no nodes at all are no tours
            self.model.add(total(list(self.skips.values())) <= len(graph) - 3)

    def uses(self, a: Node, b: Node) -> Literal:
        """The literal that is true when the tour makes this move, in either direction."""
        if (a, b) not in self._uses:
            used = self._uses[a, b] = self._uses[b, a] = self.model.new_bool_var("")
            self.model.add_exactly_one([self.arcs[a, b], self.arcs[b, a], ~used])
        return self._uses[a, b]

    def require(self, a: Node, b: Node) -> None:
        self.model.add_bool_or([self.arcs[a, b], self.arcs[b, a]])

    def order(self, is_true: Callable[[Literal], bool]) -> list[Node]:
        """The nodes of a solution in the order visited. A closed tour begins anywhere."""
        after = {a: b for (a, b), literal in self.arcs.items() if is_true(literal)}
        nodes = [next(iter(after)) if self.closed else DUMMY]
        while len(nodes) < len(after):
            nodes.append(after[nodes[-1]])
        return nodes if self.closed else nodes[1:]
