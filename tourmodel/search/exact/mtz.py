"""Miller-Tucker-Zemlin: order variables in place of AddCircuit, on the same arcs and with the same rules."""

from collections import defaultdict

from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.cpsat.circuit import DUMMY, Literal, Node
from tourmodel.search.exact.cpsat.encoding import TourCircuit


def order_variables(circuit: TourCircuit) -> None:
    """One arc enters and one leaves each node, and each arc adds one to the order, but for that to the root.

    CP-SAT enforces the step by the arc's literal, which is tighter than the textbook's large constant.
    """
    _keep_degrees(circuit)
    graph, model = circuit.graph, circuit.model
    needed = [node for node in graph if node not in circuit.skips]
    if circuit.question.is_numbered or (circuit.closed and not needed):
        _ = circuit.steps  # they are order variables too, with a root that the solver picks
        return
    root = min(needed, key=graph.degree) if circuit.closed else DUMMY
    order = {node: model.new_int_var(1, len(graph) - circuit.closed, "") for node in graph if node != root}
    for node, skip in circuit.skips.items():
        model.add(order[node] == 1).only_enforce_if(skip)
    for (a, b), arc in circuit.arcs.items():
        checkpoint()
        if b != root:
            model.add(order[b] == order.get(a, 0) + 1).only_enforce_if(arc)
        elif not circuit.skips:
            model.add(order[a] == len(order)).only_enforce_if(arc)


def _keep_degrees(circuit: TourCircuit) -> None:
    entering: defaultdict[Node, list[Literal]] = defaultdict(list)
    leaving: defaultdict[Node, list[Literal]] = defaultdict(list)
    for (a, b), arc in circuit.arcs.items():
        leaving[a].append(arc)
        entering[b].append(arc)
    for node in circuit.graph if circuit.closed else [*circuit.graph, DUMMY]:
        checkpoint()
        skip = [circuit.skips[node]] if node in circuit.skips else []
        circuit.model.add_exactly_one(leaving[node] + skip)
        circuit.model.add_exactly_one(entering[node] + skip)
    for a, b in circuit.graph.edges:
        circuit.model.add_at_most_one(circuit.arcs[a, b], circuit.arcs[b, a])
