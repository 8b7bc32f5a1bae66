"""Where a tour breaks a constraint: the values of its loops' variables for which it is false."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from tourmodel.rules.language.compiler import Code, Variables
from tourmodel.rules.language.interpreter import Interpreter, OnTour
from tourmodel.rules.language.scope import Scope
from tourmodel.rules.language.syntax import Expression, names_in

Culprit = dict[str, Any]  # values by their variables' names
Blame = Callable[[OnTour], Iterator[Culprit]]


def culprits(expression: Expression, run: OnTour) -> Iterator[str]:
    """Such as "s = a1, t = b1", for an expression that is false. A list is left out beside its items."""
    for culprit in filter(None, Blamer(run.scope, expression).blame(expression.tree, {}, True)(run)):
        single = {name: value for name, value in culprit.items() if not isinstance(value, list)}
        yield ", ".join(f"{name} = {run.layout.describe(at)}" for name, at in (single or culprit).items())


class Blamer(Interpreter):
    def blame(self, node: ast.expr, variables: Variables, wanted: bool) -> Blame:
        """For a part whose truth is known not to be the `wanted` one. It yields at least one culprit."""
        each, connective = ("all", ast.And) if wanted else ("any", ast.Or)
        definitions = self.scope.definitions
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return self.blame(node.operand, variables, not wanted)
            case ast.BoolOp() if isinstance(node.op, connective):
                return self.first_wrong(node.values, variables, wanted)
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() | ast.ListComp() as loop]) if (
                name == each
            ):
                return self.wrong_rounds(loop, variables, wanted)
            case ast.Call(func=ast.Name(id=name)) if name in definitions:
                return self.inside(definitions[name], self.codes(node.args, variables), wanted)
            case ast.Name(id=name) if name in definitions and name not in variables:
                return self.inside(definitions[name], [], wanted)
        return lambda run: iter([{}])

    def first_wrong(self, parts: list[ast.expr], variables: Variables, wanted: bool) -> Blame:
        pairs = [(self.code(part, variables), self.blame(part, variables, wanted)) for part in parts]
        return lambda run: next(blame for code, blame in pairs if bool(code(run)) != wanted)(run)

    def wrong_rounds(
        self, node: ast.GeneratorExp | ast.ListComp, variables: Variables, wanted: bool
    ) -> Blame:
        names = [name for loop in node.generators for name in names_in(loop.target)]

        def element(inner: Variables) -> Code:
            code, blame = self.code(node.elt, inner), self.blame(node.elt, inner, wanted)

            def found(run: OnTour) -> Iterator[Culprit]:
                if bool(code(run)) != wanted:
                    values = {name: run.variables[inner[name]] for name in names}
                    yield from (values | deeper for deeper in blame(run))

            return found

        rounds = self.comprehension(*self.loops(node, variables, element), is_list=False)
        return lambda run: (culprit for found in rounds(run) for culprit in found)

    def inside(self, definition: Expression, arguments: list[Code], wanted: bool) -> Blame:
        """A definition is compiled only once it is to blame, as calls may multiply."""
        compiled = cache(partial(_in_definition, self.scope, definition, wanted))

        def blame(run: OnTour) -> Iterator[Culprit]:
            variables, body = compiled()
            values = [argument(run) for argument in arguments]
            run.variables.update(zip(variables.values(), values, strict=True))
            return body(run)

        return blame


def _in_definition(scope: Scope, definition: Expression, wanted: bool) -> tuple[Variables, Blame]:
    variables = {name: object() for name in definition.parameters or ()}
    return variables, Blamer(scope, definition).blame(definition.tree, variables, wanted)
