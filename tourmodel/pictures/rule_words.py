"""A model's own rules in English. A part that has no wording here stays as it was written."""

import ast
from itertools import islice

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
TOTALS = {"sum": "the sum", "min": "the least", "max": "the greatest"}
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
    lines += [f"{head} means {in_words(body)}." for head, body in islice(model.define.items(), MOST_RULES)]
    shown = [typeface.legible(line, LONGEST_RULE) for line in lines[:MOST_RULES]]
    if more := len(model.constraints) + len(model.define) - len(shown):
        shown.append(f"And {more:,} more, which the model has.")
    return shown


def sentence(text: str) -> str:
    """
    >>> sentence("all(turns(s) for s in where(pearl, 'b'))")
    'For each s whose pearl is b, the tour turns at s.'
    """
    words = in_words(text)
    if words.startswith(("for ", "the ")):
        words = words[0].upper() + words[1:]
    return f"{words}."


def in_words(text: str) -> str:
    if len(text) > LONGEST_RULE:
        return text
    source = f"({text}\n)"
    return _Wording(source).statement(ast.parse(source, mode="eval").body)


class _Wording:
    """The words for each part of the expression in `source`."""

    def __init__(self, source: str) -> None:
        self.source = source

    def statement(self, node: ast.expr) -> str:
        match node:
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(body, loops)]):
                return f"{self.loops('each', loops)}, {self.statement(body)}"
            case ast.Call(ast.Name("any"), [ast.GeneratorExp(body, loops)]):
                return f"{self.loops('some', loops)}, {self.statement(body)}"
            case ast.Call(ast.Name("same"), [ast.GeneratorExp(body, loops)]):
                return f"{self.quantity(body)} is the same {self.loops('each', loops)}"
            case ast.Call(ast.Name("different"), [ast.GeneratorExp(body, loops)]):
                return f"{self.quantity(body)} is different {self.loops('each', loops)}"
            case ast.Call(ast.Name(name), places) if name in FACTS:
                return "the tour " + FACTS[name][0].format(*map(self.written, places))
            case ast.UnaryOp(ast.Not(), ast.Call(ast.Name(name), places)) if name in FACTS:
                return "the tour " + FACTS[name][1].format(*map(self.written, places))
            case ast.BoolOp(operator, [*firsts, last]):
                ending = self.enclosed(last) if isinstance(last, ast.BoolOp) else self.statement(last)
                joint = ", and " if isinstance(operator, ast.And) else ", or "
                return joint.join([*map(self.enclosed, firsts), ending])
            case ast.Compare(left, [relation], [right]) if type(relation) in RELATIONS:
                return f"{self.quantity(left)} {RELATIONS[type(relation)]} {self.quantity(right)}"
        return self.quantity(node)

    def enclosed(self, node: ast.expr) -> str:
        """A statement that has parts is put in brackets, so that it is clear where it ends."""
        words = self.statement(node)
        return f"({words})" if isinstance(node, ast.BoolOp) or words.startswith("for ") else words

    def quantity(self, node: ast.expr) -> str:
        match node:
            case ast.Call(ast.Name("step"), [place]):
                return f"the step of {self.written(place)}"
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(body, loops)]) if _is_fact(body):
                return f"the count of ({' and '.join(map(self.loop, loops))}, where {self.statement(body)})"
            case ast.Call(ast.Name(name), [ast.GeneratorExp(body, loops)]) if name in TOTALS:
                return f"{TOTALS[name]} of ({self.written(body)}, {self.loops('each', loops)})"
        return self.written(node)

    def loops(self, which: str, loops: list[ast.comprehension]) -> str:
        return "for " + " and ".join(f"{which} {self.loop(loop)}" for loop in loops)

    def loop(self, loop: ast.comprehension) -> str:
        name = ast.unparse(loop.target)
        match loop.iter:
            case ast.Call(ast.Name("where"), [ast.Name(marks)]):
                words = f"{name} marked in {marks}"
            case ast.Call(ast.Name("where"), [ast.Name(marks), ast.Constant(mark)]):
                words = f"{name} whose {marks} is {mark!s}"
            case ast.Call(ast.Name("where"), [ast.Name(marks), mark]):
                words = f"{name} whose {marks} is {self.written(mark)}"
            case ast.Call(ast.Name("near"), [place]):
                words = f"{name} a move from {self.written(place)}"
            case ast.Call(ast.Name("regions"), [ast.Name(marks)]):
                words = f"region {name} of {marks}"
            case ast.Name("squares" | "rows" | "columns" as kinds):
                words = f"{kinds.removesuffix('s')} {name}"
            case ast.Name("moves"):
                words = f"possible move {name}"
            case other:
                words = f"{name} in {self.written(other)}"
        return f"{words} such that {' and '.join(map(self.enclosed, loop.ifs))}" if loop.ifs else words

    def written(self, node: ast.expr) -> str:
        text = ast.get_source_segment(self.source, node)
        return f"({text})" if isinstance(node, ast.BoolOp | ast.Compare | ast.IfExp) else str(text)


def _is_fact(node: ast.expr) -> bool:
    call = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) else node
    return isinstance(call, ast.Call) and ast.unparse(call.func) in FACTS
