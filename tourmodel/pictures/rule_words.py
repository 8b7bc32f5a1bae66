"""A model's own rules in English. A part that has no wording here stays as it was written."""

import ast

from tourmodel.model.model import Model
from tourmodel.pictures import typeface

MOST_RULES, LONGEST_RULE = 16, 500  # that are shown, and the characters of each
FACTS = {  # what a call says of the tour, and the opposite
    "visited": ("visits {}", "leaves out {}"),
    "turns": ("turns at {}", "does not turn at {}"),
    "straight": ("goes straight through {}", "does not go straight through {}"),
    "uses": ("joins {} and {}", "does not join {} and {}"),
    "goes": ("goes from {} to {}", "does not go from {} to {}"),
}
RELATIONS = {
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is more than",
    ast.GtE: "is at least",
    ast.In: "is in",
    ast.NotIn: "is not in",
}


def own_rules(model: Model) -> list[str]:
    """A line for each constraint, and then for each definition."""
    lines = [sentence(text) for text in model.constraints[:MOST_RULES]]
    lines += [f"{head} means {body}" for head, body in model.define.items()]
    shown = [typeface.legible(line, LONGEST_RULE) for line in lines[:MOST_RULES]]
    if more := len(model.constraints) + len(model.define) - len(shown):
        shown.append(f"And {more:,} more, which the model has.")
    return shown


def sentence(text: str) -> str:
    """
    >>> sentence("all(turns(s) for s in where(pearl, 'b'))")
    'For each s whose pearl is b, the tour turns at s.'
    """
    if len(text) > LONGEST_RULE:
        return text
    tree = ast.parse(f"({text}\n)", mode="eval").body
    words = _statement(tree)
    if words == ast.unparse(tree):
        return words
    return f"{words[0].upper()}{words[1:]}." if words.startswith(("for ", "the ")) else f"{words}."


def _statement(node: ast.expr) -> str:
    match node:
        case ast.Call(
            ast.Name("all" | "any" as name), [ast.GeneratorExp(body, loops) | ast.ListComp(body, loops)]
        ):
            which = "each" if name == "all" else "some"
            return f"for {which} {f' and {which} '.join(map(_loop, loops))}, {_statement(body)}"
        case ast.Call(ast.Name(name), places) if name in FACTS:
            return "the tour " + FACTS[name][0].format(*map(ast.unparse, places))
        case ast.UnaryOp(ast.Not(), ast.Call(ast.Name(name), places)) if name in FACTS:
            return "the tour " + FACTS[name][1].format(*map(ast.unparse, places))
        case ast.BoolOp(operator, [*firsts, last]):
            parts = [
                *map(_enclosed, firsts),
                _enclosed(last) if isinstance(last, ast.BoolOp) else _statement(last),
            ]
            return (", and " if isinstance(operator, ast.And) else ", or ").join(parts)
        case ast.Compare(left, [relation], [right]) if type(relation) in RELATIONS:
            return f"{_quantity(left)} {RELATIONS[type(relation)]} {_quantity(right)}"
    return _written(node)


def _enclosed(node: ast.expr) -> str:
    """A statement that has parts is put in brackets, so that it is clear where it ends."""
    words = _statement(node)
    return f"({words})" if isinstance(node, ast.BoolOp) or words.startswith("for ") else words


def _quantity(node: ast.expr) -> str:
    match node:
        case ast.Call(ast.Name("step"), [place]):
            return f"the step of {_written(place)}"
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(body, [loop])]) if _is_fact(body):
            return f"the count of ({_loop(loop)}, where {_statement(body)})"
    return _written(node)


def _is_fact(node: ast.expr) -> bool:
    call = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) else node
    return isinstance(call, ast.Call) and ast.unparse(call.func) in FACTS


def _loop(loop: ast.comprehension) -> str:
    name = ast.unparse(loop.target)
    match loop.iter:
        case ast.Call(ast.Name("where"), [ast.Name(marks)]):
            words = f"{name} marked in {marks}"
        case ast.Call(ast.Name("where"), [ast.Name(marks), ast.Constant(mark)]):
            words = f"{name} whose {marks} is {mark!s}"
        case ast.Call(ast.Name("where"), [ast.Name(marks), mark]):
            words = f"{name} whose {marks} is {_written(mark)}"
        case ast.Call(ast.Name("near"), [place]):
            words = f"{name} a move from {_written(place)}"
        case ast.Call(ast.Name("regions"), [ast.Name(marks)]):
            words = f"region {name} of {marks}"
        case ast.Name("squares" | "rows" | "columns" as kinds):
            words = f"{kinds.removesuffix('s')} {name}"
        case ast.Name("moves"):
            words = f"possible move {name}"
        case other:
            words = f"{name} in {_written(other)}"
    return f"{words} such that {' and '.join(map(_enclosed, loop.ifs))}" if loop.ifs else words


def _written(node: ast.expr) -> str:
    is_loose = isinstance(node, ast.BoolOp | ast.Compare | ast.IfExp)
    return f"({ast.unparse(node)})" if is_loose else ast.unparse(node)
