"""Read an expression's text as a tree, and refuse all that is outside the language."""

import ast
import difflib
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from tourmodel.errors import InputError, shown
from tourmodel.rules.language.limits import MAX_LENGTH, MAX_NESTING, MAX_VARIABLES, MeaningError, bounded
from tourmodel.runtime.words import plural

MANY = 10**6
FIXED_VALUES = ("squares", "rows", "columns", "moves")
TOUR_VALUES = ("length", "cost", "crossings")
# How each function is called, and the fewest and the most arguments that it takes.
FUNCTIONS = {
    "square": ("square(row, col)", 1, 8),
    "near": ("near(s)", 1, 1),
    "ray": ("ray(s, (rows, cols))", 2, 2),
    "where": ("where(map) or where(map, mark)", 1, 2),
    "regions": ("regions(map)", 1, 1),
    "visited": ("visited(s)", 1, 1),
    "step": ("step(s)", 1, 1),
    "uses": ("uses(a, b)", 2, 2),
    "goes": ("goes(a, b)", 2, 2),
    "straight": ("straight(s)", 1, 1),
    "turns": ("turns(s)", 1, 1),
    "angle": ("angle(s)", 1, 1),
    "run": ("run(s, (rows, cols))", 2, 2),
    "sum": ("sum(values)", 1, 2),
    "all": ("all(values)", 1, 1),
    "any": ("any(values)", 1, 1),
    "same": ("same(values)", 1, 1),
    "different": ("different(values)", 1, 1),
    "min": ("min(values) or min(a, b)", 1, MANY),
    "max": ("max(values) or max(a, b)", 1, MANY),
    "abs": ("abs(number)", 1, 1),
    "len": ("len(values)", 1, 1),
    "range": ("range(stop) or range(start, stop)", 1, 3),
}
RESERVED = frozenset({*FIXED_VALUES, *TOUR_VALUES, *FUNCTIONS})
AGGREGATES = frozenset({"sum", "all", "any", "same", "different", "min", "max"})  # they take a generator
USE_ALL = "Write all(...) around it if each must hold, or any(...) if one must"
OUTSIDE: dict[type, str] = {
    ast.Div: "/ is not in the language, whose numbers are whole. Write //, or multiply the other side",
    ast.BitAnd: "& is not in the language. Write and",
    ast.BitOr: "| is not in the language. Write or",
    ast.BitXor: "^ is not in the language. Write ** for a power, or != for one but not both",
    ast.Invert: "~ is not in the language. Write not",
    ast.LShift: "<< is not in the language. Multiply by a power of 2",
    ast.RShift: ">> is not in the language. Write // and a power of 2",
    ast.MatMult: "@ is not in the language. Write *",
    ast.Set: "sets are not in the language. Write a list, in square brackets",
    ast.SetComp: "sets are not in the language. Write a list, or use same or different",
    ast.DictComp: "a dict cannot be made by a loop. Write a list, or use a map",
    ast.Lambda: "lambda is not in the language. Name the function under `define`",
    ast.NamedExpr: ":= is not in the language. Name the value under `define`",
    ast.JoinedStr: "f-strings are not in the language. Write plain text",
    ast.Starred: "* cannot unpack here. Join lists with +",
}
OTHER_WORDS = {"true": "True", "false": "False", "none": "None", "null": "None", "cols": "columns"}
OTHER_WORDS |= {"cells": "squares", "nodes": "squares", "edges": "moves", "count": "sum"}
OTHER_WORDS |= {"neighbours": "near", "neighbors": "near", "distinct": "different"}
OTHER_FUNCTIONS = dict.fromkeys(["enumerate", "zip"], "Loop over range(len(...)), and use indices")
OTHER_FUNCTIONS |= dict.fromkeys(["int", "bool"], "Leave it out: True counts 1, and False 0")
OTHER_FUNCTIONS |= {"set": "Use same or different", "list": "Write [...]", "reversed": "Write [::-1]"}
SYNTAX_CURES = {
    r"[“”‘’]": "Use straight quotes",
    r"[≤≥≠]|=<|<>": "Write <=, >= or !=",
    r"=>|->": "For 'if a then b' write: not a or b",
    r"&&|\|\||!(?!=)": "Write and, or, not",
    r"(?<![=!<>])=(?!=)": "Write == to compare",
    r"^\s*(?:for|if)\b": "Write all(RULE for s in SQUARES if CONDITION)",
}


class ExpressionError(InputError):
    """An error that names its place in an expression."""


class Names(Protocol):
    """What the reader must know of the names that are not built in."""

    definitions: dict[str, "Expression"]

    def refusal(self, name: str) -> str | None:
        """Why a name cannot be used: "" if it can, and None if it is unknown."""

    def known(self) -> Collection[str]: ...


@dataclass(eq=False)
class Expression:
    """A checked tree. A definition has a `head`, and a function its `parameters` too."""

    text: str
    head: str = ""
    parameters: tuple[str, ...] | None = None
    tree: ast.expr = field(init=False)
    mentions: set[str] = field(default_factory=set)  # the built-in names that it uses, in definitions too
    marks: set[tuple[str, Any]] = field(default_factory=set)  # the arguments of each `where(map, 'mark')`
    depth: int = 0

    def error(self, node: ast.AST, cause: object) -> ExpressionError:
        lines = self.text.split("\n")
        number = getattr(node, "lineno", 1) - 1
        if number < 1:  # the node begins at the bracket that `read` put around the text
            return self.error_at(1, 1, cause)
        before = lines[number - 1].encode()[: getattr(node, "col_offset", 0)]
        return self.error_at(number, len(before.decode()) + 1, cause)

    def error_at(self, number: int, column: int, cause: object) -> ExpressionError:
        line = self.text.split("\n")[number - 1]
        if len(line) > 70:
            begin = max(0, column - 30)
            line = ("..." if begin else "") + line[begin : begin + 70]
            line += "..." if len(self.text.split("\n")[number - 1]) > begin + 70 else ""
        inside = f"in the definition of {self.head}: " if self.head else ""
        return ExpressionError(f"{inside}line {number}, column {column} of {line!r}: {cause}")


def read(text: str, names: Names, head: str = "", parameters: tuple[str, ...] | None = None) -> Expression:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{shown(text)} has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    expression = Expression(re.sub(r"\r\n?", "\n", text).replace("\xa0", " "), head, parameters)
    expression.tree = _parse(expression)
    _Checker(expression, names).check(expression.tree, frozenset(parameters or ()), 1)
    return expression


def _parse(expression: Expression) -> ast.expr:
    text = expression.text
    if odd := re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{shown(text)} has the character {odd[0]!r}, which is not text")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"(\n{text}\n)", mode="eval").body
    except SyntaxError as error:
        raise _explained(expression, error) from None
    except (RecursionError, MemoryError):  # how Python's parser says that its own stack is full
        raise expression.error_at(1, 1, _too_deep()) from None
    if tree.lineno == 1 and not isinstance(tree, ast.Tuple | ast.GeneratorExp):
        raise expression.error_at(1, 1, "a bracket is closed that was not opened")
    if isinstance(tree, ast.Tuple) and tree.lineno == 1 and not tree.elts:
        raise expression.error_at(1, 1, "the expression is empty")
    return tree


def _too_deep() -> str:
    return f"it is nested more than {MAX_NESTING} deep, which is the limit"


def _explained(expression: Expression, error: SyntaxError) -> ExpressionError:
    text, lines = expression.text, expression.text.split("\n")
    number, column = (error.lineno or 1) - 1, error.offset or 1
    if not 1 <= number <= len(lines):
        number, column = len(lines), len(lines[-1]) + 1
    if "too many nested" in error.msg:
        return expression.error_at(number, column, _too_deep())
    if "integer string conversion" in error.msg:
        return expression.error_at(number, 1, "a number is beyond 10**15, which is the limit")
    cause = re.sub(r" \(detected at line \d+\)| on line \d+|\. Maybe you meant.*", "", error.msg)
    opened, closed = (sum(map(text.count, brackets)) for brackets in ("([{", ")]}"))
    if opened != closed and "string" not in cause:
        cause = "a bracket is left open" if opened > closed else "a bracket is closed that was not opened"
    cure = next((f". {cure}" for sign, cure in SYNTAX_CURES.items() if re.search(sign, text)), "")
    return expression.error_at(number, column, cause + cure)


def chain(node: ast.BinOp) -> tuple[ast.expr, list[ast.BinOp]]:
    """`a + b - c` as `a` and the operations after it, so that a long sum is not a deep one."""
    first: ast.expr = node
    links = []
    while isinstance(first, ast.BinOp):
        links.append(first)
        first = first.left
    return first, links[::-1]


def names_in(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Name):
        return [target.id]
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]


class _Checker:
    def __init__(self, expression: Expression, names: Names) -> None:
        self.expression, self.names = expression, names

    def refuse(self, node: ast.AST, cause: object) -> ExpressionError:
        return self.expression.error(node, cause)

    def reach(self, node: ast.AST, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self.refuse(node, _too_deep())
        self.expression.depth = max(self.expression.depth, depth)

    def check(self, node: ast.expr, local: frozenset[str], depth: int, is_looped: bool = False) -> None:
        """`local` has the variables. A generator may stand only where it `is_looped` over at once."""
        self.reach(node, depth)
        parts: list[Any] = []
        match node:
            case ast.Constant():
                self.constant(node)
            case ast.Name():
                self.name(node, local, depth)
            case ast.Call():
                self.call(node, local, depth)
            case ast.GeneratorExp() if not is_looped:
                raise self.refuse(node, f"a generator is no value by itself. {USE_ALL}; [...] makes a list")
            case ast.GeneratorExp() | ast.ListComp():
                self.comprehension(node, local, depth)
            case ast.BinOp():
                first, links = chain(node)
                for link in links:
                    self.operator(link, link.op)
                parts = [first, *(link.right for link in links)]
            case ast.UnaryOp():
                self.operator(node, node.op)
                parts = [node.operand]
            case ast.Compare():
                self.comparison(node, local, depth)
            case ast.Attribute(attr="row" | "col"):
                if refusal := self.names.refusal(f".{node.attr}"):
                    raise self.refuse(node, refusal)
                parts = [node.value]
            case ast.Attribute():
                raise self.refuse(
                    node, f".{node.attr[:40]} is not in the language: a square has .row and .col"
                )
            case ast.Dict() if None in node.keys:
                raise self.refuse(node, "** cannot unpack here")
            case ast.Subscript(slice=ast.Slice() as cut):
                parts = [node.value, *filter(None, [cut.lower, cut.upper, cut.step])]
            case ast.BoolOp() | ast.IfExp() | ast.Subscript() | ast.Tuple() | ast.List() | ast.Dict():
                parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
            case _:
                raise self.refuse(node, OUTSIDE.get(type(node), "this is not in the language"))
        for part in parts:
            self.check(part, local, depth + 1)

    def operator(self, node: ast.expr, operator: ast.AST) -> None:
        if type(operator) in OUTSIDE:
            raise self.refuse(node, OUTSIDE[type(operator)])

    def constant(self, node: ast.Constant) -> None:
        if not isinstance(node.value, int | str | None):
            raise self.refuse(
                node, f"{shown(node.value)} is not in the language: write a whole number or text"
            )
        try:
            bounded(node.value if isinstance(node.value, int) else 0)
        except MeaningError as error:
            raise self.refuse(node, error) from None

    def comparison(self, node: ast.Compare, local: frozenset[str], depth: int) -> None:
        self.check(node.left, local, depth + 1)
        for operator, right in zip(node.ops, node.comparators, strict=True):
            is_none = isinstance(right, ast.Constant) and right.value is None
            if isinstance(operator, ast.Is | ast.IsNot) and not is_none:
                raise self.refuse(right, "`is` compares only with None. Write == or !=")
            is_searched = isinstance(operator, ast.In | ast.NotIn) and right is node.comparators[-1]
            self.check(right, local, depth + 1, is_looped=is_searched)

    def comprehension(self, node: ast.GeneratorExp | ast.ListComp, local: frozenset[str], depth: int) -> None:
        later = {name for loop in node.generators for name in names_in(loop.target)}
        if len(local | later) > MAX_VARIABLES:
            raise self.refuse(node, f"there are more than {MAX_VARIABLES} variables, which is the limit")
        for loop in node.generators:
            depth += 1
            self.check(loop.iter, local, depth, is_looped=True)
            if loop is node.generators[0]:
                local -= later  # as in Python, they hide outer variables from here on
            self.target(loop.target, depth)
            if loop.is_async:
                raise self.refuse(loop.target, "async is not in the language")
            local |= set(names_in(loop.target))
            for condition in loop.ifs:
                self.check(condition, local, depth + 1)
        self.check(node.elt, local, depth + 1)

    def target(self, node: ast.expr, depth: int) -> None:
        self.reach(node, depth)
        if isinstance(node, ast.Tuple | ast.List):
            for part in node.elts:
                self.target(part, depth + 1)
        elif not isinstance(node, ast.Name):
            raise self.refuse(node, "after `for` comes a name, or several, as in: for a, b in moves")

    def name(self, node: ast.Name, local: frozenset[str], depth: int) -> None:
        if node.id not in local and (usage := self.usage(node, local, depth)):
            raise self.refuse(node, f"{node.id} is a function. Write {usage[0]}")

    def call(self, node: ast.Call, local: frozenset[str], depth: int) -> None:
        if not isinstance(node.func, ast.Name):
            self.check(node.func, local, depth + 1)
            raise self.refuse(node, "only a function's name can be called. Is an operator missing?")
        name = node.func.id
        if name in local:
            raise self.refuse(node, f"{name} is a variable here, and not a function. Rename the variable")
        if not (usage := self.usage(node.func, local, depth)):
            raise self.refuse(node, f"{name} is not a function. Write {name}, or {name}[s] if it is a map")
        form, fewest, most = usage
        if node.keywords:
            raise self.refuse(node.keywords[0], f"arguments have no names here. Write {form}")
        if not fewest <= len(node.args) <= most:
            count = plural(len(node.args), "argument")
            raise self.refuse(node, f"{name} does not take {count}. Write {form}")
        match name, node.args:
            case "where", [ast.Name(id=marked), ast.Constant(value=mark)] if marked not in local:
                self.expression.marks.add((marked, mark))
        for argument in node.args:
            is_looped = (
                name in AGGREGATES and argument is node.args[0] and (name == "sum" or len(node.args) == 1)
            )
            self.check(argument, local, depth + 1, is_looped)

    def usage(self, node: ast.Name, local: frozenset[str], depth: int) -> tuple[str, int, int] | None:
        """Note the use of a name that is no variable. If it is a function, return how it is called."""
        if definition := self.names.definitions.get(node.id):
            self.reach(node, depth + definition.depth)
            self.expression.mentions |= definition.mentions
            count = len(definition.parameters or ())
            return None if definition.parameters is None else (definition.head, count, count)
        refusal = self.names.refusal(node.id)
        if refusal is None:
            raise self.refuse(node, _unknown(node.id, [*local, *self.names.known()]))
        if refusal:
            raise self.refuse(node, refusal)
        if node.id in RESERVED:
            self.expression.mentions.add(node.id)
        return FUNCTIONS.get(node.id)


def _unknown(name: str, known: list[str]) -> str:
    if name in OTHER_FUNCTIONS:
        return f"{name} is not in the language. {OTHER_FUNCTIONS[name]}"
    spellings: Mapping[str, str] = OTHER_WORDS | {word.lower(): word for word in sorted(known)}
    near = difflib.get_close_matches(name[:100].lower(), spellings, n=1)
    if near:
        return f"unknown name {shown(name)}. Did you mean {spellings[near[0]]!r}?"
    return (
        f"unknown name {shown(name)}. A mark needs quotes; a name of your own goes under `define` or `maps`"
    )
