"""Turn a checked tree into closures, once, so that a million squares are quickly gone through.

A closure takes an evaluation, whose methods are the operations, and returns a value.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from tourmodel.rules.language.limits import MeaningError
from tourmodel.rules.language.operations import Operations
from tourmodel.rules.language.scope import Scope
from tourmodel.rules.language.syntax import (
    FIXED_VALUES,
    TOUR_VALUES,
    Expression,
    ExpressionError,
    chain,
    names_in,
)

Code = Callable[[Any], Any]
Variables = Mapping[str, object]  # each name's key in an evaluation's `variables`
Comprehension = ast.GeneratorExp | ast.ListComp
Steering = Comprehension | ast.BoolOp | ast.IfExp | ast.Compare

QUICK_STEPS = 1000  # that may be spent to learn a loop's length ahead
UNPACKED = (tuple, list, str, range)
FAILURES = (MeaningError, TypeError, ZeroDivisionError, RecursionError, MemoryError)
ARITHMETIC = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply"}
ARITHMETIC |= {ast.FloorDiv: "divide", ast.Mod: "modulo", ast.Pow: "power"}
COMPARISONS: dict[type, Callable[[Any, Any, Any], Any]] = {
    ast.Eq: lambda run, a, b: run.equal(a, b),
    ast.NotEq: lambda run, a, b: run.invert(run.equal(a, b)),
    ast.Lt: lambda run, a, b: run.ordered("<", a, b),
    ast.LtE: lambda run, a, b: run.ordered("<=", a, b),
    ast.Gt: lambda run, a, b: run.ordered(">", a, b),
    ast.GtE: lambda run, a, b: run.ordered(">=", a, b),
    ast.In: lambda run, a, b: run.contains(a, b),
    ast.NotIn: lambda run, a, b: run.invert(run.contains(a, b)),
}
COMPARISONS |= {ast.Is: COMPARISONS[ast.Eq], ast.IsNot: COMPARISONS[ast.NotEq]}


class Compiled(NamedTuple):
    code: Code
    parameters: tuple[object, ...]  # their keys
    steps: int  # that one evaluation takes outside its loops, which pay for themselves
    least: int  # that it is known to take in all


class Loop(NamedTuple):
    """One `for` of a comprehension. `items` pays for all the rounds."""

    items: Code
    bind: Callable[[Any, Any], None]
    conditions: list[Code]


class Compiler:
    """It leaves to the evaluation whatever does not steer. Subclasses say how `and`, `if` and `for` steer."""

    def __init__(self, scope: Scope, expression: Expression) -> None:
        self.scope, self.expression = scope, expression
        self.steps = 0  # of what has been compiled since the innermost `for`
        self.looped = 0  # the steps that the loops in that are known to take

    @classmethod
    def compiled(cls, scope: Scope, expression: Expression) -> Compiled:
        if (cls, expression) not in scope.compiled:
            compiler = cls(scope, expression)
            variables = {name: object() for name in expression.parameters or ()}
            code = compiler.code(expression.tree, variables)
            steps = compiler.steps
            found = Compiled(code, tuple(variables.values()), steps, steps + compiler.looped)
            scope.compiled.setdefault((cls, expression), found)
        return scope.compiled[cls, expression]

    @classmethod
    def evaluate(cls, scope: Scope, expression: Expression, run: Any) -> Any:
        compiled = cls.compiled(scope, expression)
        try:
            run.spend(compiled.steps)
            return compiled.code(run)
        except FAILURES as failure:
            raise located(expression, expression.tree, failure) from None

    def logic(self, is_and: bool, operands: list[Code]) -> Code:
        raise NotImplementedError

    def conditional(self, test: Code, then: Code, otherwise: Code) -> Code:
        raise NotImplementedError

    def comparisons(self, first: Code, links: list[tuple[Callable[..., Any], Code]]) -> Code:
        raise NotImplementedError

    def comprehension(self, loops: Sequence[Loop], element: Code, is_list: bool) -> Code:
        raise NotImplementedError

    def code(self, node: ast.expr, variables: Variables) -> Code:
        self.steps += 1
        match node:
            case ast.Constant(value=value):
                return lambda run: value
            case ast.Name(id=name) if name in variables:
                key = variables[name]
                return lambda run: run.variables[key]
            case ast.Name():
                return self.name(node)
            case ast.Call():
                return self.call(node, variables)
            case ast.Tuple() | ast.List():
                return self.sequence(node, variables)
            case ast.BinOp():
                return self.arithmetic(node, variables)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.method(node, "add", [lambda run: 0, self.code(node.operand, variables)])
            case ast.UnaryOp():
                name = "invert" if isinstance(node.op, ast.Not) else "negate"
                return self.method(node, name, [self.code(node.operand, variables)])
            case ast.Attribute():
                axis = ("row", "col").index(node.attr)
                return self.method(node, "coordinate", [self.code(node.value, variables), lambda run: axis])
            case ast.Subscript():
                return self.method(node, "index", self.codes([node.value, node.slice], variables))
            case ast.Slice():
                bounds = self.codes(
                    [at or ast.Constant(None) for at in (node.lower, node.upper, node.step)], variables
                )
                return self.method(node, "cut", bounds)
            case ast.Dict():
                lists = [ast.List(node.keys), ast.List(node.values)]  # type: ignore[arg-type]
                return self.method(node, "table", self.codes(lists, variables))
        looped = self.looped
        code = self.steering(node, variables)
        if isinstance(node, ast.BoolOp | ast.IfExp):  # the loops in these may never run
            self.looped = looped
        return self.placed(node, code)

    def steering(self, node: ast.expr, variables: Variables) -> Code:
        match node:
            case ast.BoolOp():
                return self.logic(isinstance(node.op, ast.And), self.codes(node.values, variables))
            case ast.IfExp():
                return self.conditional(*self.codes([node.test, node.body, node.orelse], variables))
            case ast.Compare():
                first, *others = self.codes([node.left, *node.comparators], variables)
                self.steps += 2 * len(others)
                tests = [COMPARISONS[type(op)] for op in node.ops]
                return self.comparisons(first, list(zip(tests, others, strict=True)))
        assert isinstance(node, Comprehension)
        loops, element = self.loops(node, variables, lambda inner: self.code(node.elt, inner))
        return self.comprehension(loops, element, isinstance(node, ast.ListComp))

    def codes(self, nodes: Sequence[ast.expr], variables: Variables) -> list[Code]:
        return [self.code(node, variables) for node in nodes]

    def placed(self, node: ast.AST, code: Code) -> Code:
        """The same code, whose failures name the place of `node`."""
        expression = self.expression

        def attempt(run: Any) -> Any:
            try:
                return code(run)
            except FAILURES as failure:
                raise located(expression, node, failure) from None

        return attempt

    def method(self, node: ast.AST, name: str, arguments: list[Code]) -> Code:
        """Call the evaluation's method of this name."""
        self.steps += 2
        expression = self.expression
        first, last = arguments[0], arguments[-1]
        count = len(arguments)

        def call(run: Any) -> Any:
            try:
                if count == 1:
                    return getattr(run, name)(first(run))
                if count == 2:
                    return getattr(run, name)(first(run), last(run))
                return getattr(run, name)(*[argument(run) for argument in arguments])
            except FAILURES as failure:
                raise located(expression, node, failure) from None

        return call

    def sequence(self, node: ast.Tuple | ast.List, variables: Variables) -> Code:
        self.steps += 3
        items = self.codes(node.elts, variables)
        if isinstance(node, ast.List):
            return lambda run: [item(run) for item in items]
        return lambda run: tuple([item(run) for item in items])

    def arithmetic(self, node: ast.BinOp, variables: Variables) -> Code:
        left, links = chain(node)
        first, *others = self.codes([left, *(link.right for link in links)], variables)
        names = [ARITHMETIC[type(link.op)] for link in links]
        if len(links) == 1:
            return self.method(node, names[0], [first, *others])
        self.steps += 3 * len(links)

        def work_out(run: Any) -> Any:
            value = first(run)
            for name, other in zip(names, others, strict=True):
                value = getattr(run, name)(value, other(run))
            return value

        return self.placed(node, work_out)

    def name(self, node: ast.Name) -> Code:
        scope, name = self.scope, node.id
        if definition := scope.definitions.get(name):
            evaluate = self.evaluate

            def defined(run: Any) -> Any:
                if definition not in run.variables:
                    run.variables[definition] = evaluate(scope, definition, run)
                return run.variables[definition]

            return defined
        if name in TOUR_VALUES:
            return self.placed(node, lambda run: getattr(run, name))
        value = scope.value(name)
        return lambda run: value

    def call(self, node: ast.Call, variables: Variables) -> Code:
        assert isinstance(node.func, ast.Name)
        arguments = self.codes(node.args, variables)
        if not (definition := self.scope.definitions.get(node.func.id)):
            return self.method(node, f"call_{node.func.id}", arguments)
        body, keys, steps, least = self.compiled(self.scope, definition)
        self.steps += steps + 8
        self.looped += least - steps

        def call(run: Any) -> Any:
            run.variables.update(zip(keys, [argument(run) for argument in arguments], strict=True))
            return body(run)

        return call

    def loops(
        self, node: Comprehension, variables: Variables, element: Callable[[Variables], Code], at: int = 0
    ) -> tuple[list[Loop], Code]:
        """The loops from the one numbered `at`, and what `element` compiles inside them all."""
        if at == len(node.generators):
            return [], element(variables)
        loop = node.generators[at]
        source = self.code(loop.iter, variables)
        outer, names = (self.steps + 10, self.looped), names_in(loop.target)
        self.steps, self.looped = len(names) + 1, 0
        rounds = self.known_length(loop.iter, source, variables)
        variables = {**variables, **{name: object() for name in names}}
        conditions = self.codes(loop.ifs, variables)
        inner, code = self.loops(node, variables, element, at + 1)
        steps = self.steps
        least = steps if loop.ifs else steps + self.looped
        self.steps, self.looped = outer[0], outer[1] + rounds * least
        items = self.placed(loop.iter, lambda run: run.rounds(source(run), steps, least))
        return [Loop(items, self.binder(loop.target, variables), conditions), *inner], code

    def known_length(self, node: ast.expr, code: Code, variables: Variables) -> int:
        """How many rounds a loop is sure to take over the likes of `squares`, `range(10**4)` or `[1, 2]`."""
        if isinstance(node, ast.List | ast.Tuple):
            return len(node.elts)
        names, parts = set(names_in(node)), ast.walk(node)
        is_fixed = names <= {"range", "len", *FIXED_VALUES} and names.isdisjoint(variables)
        if not is_fixed or any(isinstance(part, Steering) for part in parts):
            return 0
        try:
            return len(code(Operations(self.scope.layout, QUICK_STEPS)))
        except (ExpressionError, TypeError):  # the loop itself will say so, if it is reached
            return 0

    def binder(self, target: ast.expr, variables: Variables) -> Callable[[Any, Any], None]:
        if isinstance(target, ast.Name):
            key = variables[target.id]

            def bind(run: Any, value: Any) -> None:
                run.variables[key] = value

            return bind
        assert isinstance(target, ast.Tuple | ast.List)
        parts, expression = [self.binder(part, variables) for part in target.elts], self.expression

        def unpack(run: Any, value: Any) -> None:
            if not isinstance(value, UNPACKED) or len(value) != len(parts):
                cause = f"{run.layout.describe(value)} does not have {len(parts)} parts"
                raise expression.error(target, cause)
            for part, item in zip(parts, value, strict=True):
                part(run, item)

        return unpack


def located(expression: Expression, node: ast.AST, failure: Exception) -> ExpressionError:
    if isinstance(failure, ZeroDivisionError):
        return expression.error(node, "this divides by zero")
    if isinstance(failure, RecursionError):
        return expression.error(node, "this is nested too deeply")
    if isinstance(failure, MemoryError):
        return expression.error(node, "this does not fit in memory")
    return expression.error(node, failure)
