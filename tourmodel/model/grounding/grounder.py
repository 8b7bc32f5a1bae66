"""From a model's expressions to its terms."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tourmodel.errors import located
from tourmodel.model.grounding.builder import Value, is_truth
from tourmodel.model.grounding.leaves import OnAnyTour
from tourmodel.model.grounding.operations import Either, Entry, Guarded
from tourmodel.model.terms import Term, Terms
from tourmodel.rules.costs import Costs
from tourmodel.rules.language.compiler import Code, Compiler, Loop
from tourmodel.rules.language.interpreter import whole
from tourmodel.rules.language.limits import MeaningError
from tourmodel.rules.language.scope import Scope


class Grounder:
    """Models with one `basis` share a grounder, which works out each text once."""

    def __init__(self, scope: Scope, costs: Costs, closed: bool, covers_all: bool) -> None:
        self.basis = (scope, costs, closed, covers_all)
        self._scope, self._run = scope, OnAnyTour(*self.basis)
        self._ground: dict[tuple[str, bool], tuple[Term, int]] = {}  # with the steps that each took
        self._lock = threading.Lock()

    def terms(self, constraints: Sequence[str], objectives: Sequence[str | None]) -> Terms:
        with self._lock:
            self._run.restart()
            with located("constraints"):
                truths = tuple(self._term(text, True) for text in constraints)
            with located("objective"):
                return Terms(
                    truths, tuple(None if text is None else self._term(text, False) for text in objectives)
                )

    def _term(self, text: str, is_constraint: bool) -> Term:
        run = self._run
        if known := self._ground.get((text, is_constraint)):
            run.spent += known[1]
            return known[0]
        before, expression = run.spent, self._scope.read(text)
        value = OpenCompiler.evaluate(self._scope, expression, run)
        if isinstance(value, Guarded):
            value = [item for _, item in value.entries]
        while isinstance(value, Either):
            value = value.otherwise if isinstance(value.then, int | Term) else value.then
        if not isinstance(value, Term):
            value = whole(expression, value, run.layout.describe)
        try:
            term = run.build.term(run.truth(value) if is_constraint else value)
        except MeaningError as failure:
            raise expression.error(expression.tree, failure) from None
        self._ground[text, is_constraint] = term, run.spent - before
        return term


class OpenCompiler(Compiler):
    """Where the way depends on the tour, it takes both. Where it does not, it steers as Python does."""

    def logic(self, is_and: bool, operands: list[Code]) -> Code:
        def work_out(run: OnAnyTour) -> Any:
            undecided = []
            for operand in operands:
                value = operand(run)
                truth = run.truth(value)
                if isinstance(truth, Term):
                    undecided.append((truth, value))
                elif truth != is_and:
                    break
            if undecided and undecided[-1][1] is value:
                undecided.pop()
            if is_truth(value) and all(truth is operand for truth, operand in undecided):
                return run.build.junction(is_and, [*(truth for truth, _ in undecided), value])
            for truth, earlier in reversed(undecided):
                value = run.choose(truth, value, earlier) if is_and else run.choose(truth, earlier, value)
            return value

        return work_out

    def conditional(self, test: Code, then: Code, otherwise: Code) -> Code:
        def work_out(run: OnAnyTour) -> Any:
            truth = run.truth(test(run))
            if isinstance(truth, Term):
                return run.choose(truth, then(run), otherwise(run))
            return then(run) if truth else otherwise(run)

        return work_out

    def comparisons(self, first: Code, links: list[tuple[Callable[..., Any], Code]]) -> Code:
        if len(links) == 1:
            ((holds, second),) = links
            return lambda run: holds(run, first(run), second(run))

        def each(run: OnAnyTour) -> Iterator[Value]:
            left = first(run)
            for holds, other in links:
                right = other(run)
                yield holds(run, left, right)
                left = right

        return lambda run: run.build.junction(True, each(run))

    def comprehension(self, loops: Sequence[Loop], element: Code, is_list: bool) -> Code:
        def generate(run: OnAnyTour, depth: int, outer: Value) -> Iterator[Entry]:
            items, bind, conditions = loops[depth]
            is_last = depth + 1 == len(loops)
            for guard, item in items(run):
                bind(run, item)
                if conditions or outer is not True or guard is not True:
                    guard = run.build.junction(True, _guards(run, outer, guard, conditions))
                    if not guard:
                        continue
                if is_last:
                    yield guard, element(run)
                else:
                    yield from generate(run, depth + 1, guard)

        def as_list(run: OnAnyTour) -> Any:
            entries = list(generate(run, 0, True))
            if all(guard is True for guard, _ in entries):
                return [item for _, item in entries]
            return Guarded(entries)

        return as_list if is_list else lambda run: Guarded(generate(run, 0, True))


def _guards(run: OnAnyTour, outer: Value, guard: Value, conditions: list[Code]) -> Iterator[Value]:
    run.spend(8)
    yield outer
    yield guard
    for condition in conditions:
        yield run.truth(condition(run))
