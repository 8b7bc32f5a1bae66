"""All that is outside the language, or past a limit, is refused with its place and its cause."""

import tracemalloc

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.rules.language import limits

MARKS = {"pearl": {"a1": "b", "b2": 3}}


def refusal(text, board="4x4", **keys):
    with pytest.raises(tm.InputError) as caught:
        _ = tm.Model(board, constraints=[text], **keys).terms
    assert len(str(caught.value)) < 500
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("turns(s) for s in squares", 1, "Write all(...) around it"),
        ("[turns(s) for s in squares]", 1, "Write all(...) around it"),
        ("all((turns(s) for s in r) for r in rows)", 5, "Write all(...) around it"),
        ("all(trns(s) for s in squares)", 5, "Did you mean 'turns'?"),
        ("all(turns(s) for s in where(perl))", 29, "Did you mean 'pearl'?"),
        ("pearl[a1] == b", 14, "A mark needs quotes"),
        ("'é' != 'e' and true", 16, "Did you mean 'True'?"),
        ("step(A1) == 1", 6, "Did you mean 'a1'?"),
        ("step(e5) == 1", 6, "'e5' is off the 4x4 board"),
        ("step(a1) = 1", 1, "Write == to compare"),
        ("turns(a1) && turns(b2)", 12, "Write and, or, not"),
        ("step(a1) / 2 == 1", 1, "Write //"),
        ("step(a1) < 1.5", 12, "write a whole number"),
        ("all(turns(s) for s in squares", 30, "a bracket is left open"),
        ("1) or (2", 1, "a bracket is closed that was not opened"),
        ("  ", 1, "the expression is empty"),
        ("step(a1) in {1, 2}", 13, "Write a list"),
        ("uses(a1)", 1, "Write uses(a, b)"),
        ("max(squares, key=step)", 14, "arguments have no names"),
        ("step == 1", 1, "Write step(s)"),
        ("length() > 3", 1, "length is not a function"),
        ("step(a1) is 3", 13, "`is` compares only with None"),
        ("__import__('os').system('true')", 1, ".system is not in the language"),
        ("a1.__class__", 1, "a square has .row and .col"),
        ("eval('1')", 1, "unknown name 'eval'"),
        ("(lambda: 1)()", 2, "lambda is not in the language"),
        ("f'{a1}' == 'x'", 1, "f-strings are not in the language"),
        ("all(1 for a1.row in rows)", 11, "after `for` comes a name"),
        ("step('a1') == 1", 1, "'a1' is not a square"),
        ("all(pearl[s] > 0 for s in rows[0])", 5, "A map gives None where it has no mark"),
        ("all(uses(a, b) for a, b in rows)", 20, "does not have 2 parts"),
        ("step(rows[9][0])", 6, "has no item 9"),
        ("step(a1) // 0", 1, "divides by zero"),
        ("max(step(s) for s in where(pearl, 'w')) > 1", 1, "max has nothing to choose from"),
        ("visited(squares[step(a1)])", 9, "may not be an index"),
        ("all(turns(s) for s in squares[: step(a1)])", 31, "may not be an index"),
        ("[s for s in squares if turns(s)][0] == a1", 1, "takes no index"),
        ("any(1 for k in range(step(a1)))", 16, "may not be a bound of range"),
        ("9 % step(a1)", 1, "may not be a divisor"),
        ("step(a1) ** 2 > 9", 1, "may not be part of a power"),
        ("2 ** -1", 1, "not a whole number"),
        ("'%9999999999d' % 1 == ''", 1, "% has no meaning"),
        ("turns(b2) and 'x'", 1, "not true, false or a number"),
    ],
)
def test_a_mistake_is_placed_and_explained(text, column, cause):
    message = refusal(text, piece="king", maps=MARKS)
    assert message.startswith(f"constraints: line 1, column {column} of ") and cause in message


def test_the_place_may_be_on_a_later_line_or_in_a_definition():
    assert "line 3, column 3 of '  stp(b2))'" in refusal("(step(a1)\n  <\n  stp(b2))")
    message = refusal("half(0)", define={"half(x)": "1 + 8 // x"})
    assert "in the definition of half(x): line 1, column 5 of '1 + 8 // x'" in message


@pytest.mark.parametrize(
    ("define", "cause"),
    [
        ({"f(x)": "f(x - 1)"}, "only those before it, and f is not one"),
        ({"early": "late", "late": "1"}, "only those before it, and late is not one"),
        ({"step(s)": "1"}, "step has a meaning in the language already"),
        ({"pearl": "1"}, "pearl is given twice"),
        ({"f(x, x)": "1"}, "each different"),
        ({"f x": "1"}, "neither a name nor a head"),
        ({"unused": "nonsense"}, "unknown name 'nonsense'"),
        ({"f": ["1"]}, "write the expression as text"),
        (["f = 1"], "is not a table"),
    ],
)
def test_bad_definitions(define, cause):
    assert cause in refusal("True", define=define, maps=MARKS)


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("angle(squares[0])", {"board": nx.cycle_graph(4)}, "angle has no meaning on a graph"),
        ("squares[0].row", {"board": nx.cycle_graph(4)}, ".row has no meaning on a graph"),
        ("step(squares[0] + (1,))", {"board": nx.cycle_graph(4)}, "a graph has no directions"),
        ("step(0)", {"board": nx.cycle_graph(4)}, 'such as square("label")'),
        ("step(hub)", {"board": nx.cycle_graph(["hub", "x", "y"])}, "square('hub')"),
        ("step(square(9))", {"board": nx.cycle_graph(4)}, "9 is not a node"),
        ("len(rows)", {"board": "2x3x4"}, "rows has no meaning on a box"),
        ("crossings", {"board": "2x3x4"}, "crossings has no meaning on a box"),
        ("turns(a1)", {"wrap": "torus"}, "turns has no meaning on a wrapped board"),
    ],
)
def test_a_name_without_meaning_on_the_board(text, keys, cause):
    assert cause in refusal(text, **keys)


def doubling(first, each, times):
    return {first[0].format(0): first[1]} | {
        each[0].format(k): each[1].format(k - 1) for k in range(1, times + 1)
    }


PAST_A_LIMIT = {
    "length": ("1 + " * 30_000 + "1", {}, "characters"),
    "length in all": ("True", {f"x{k}_": "1 + " * 20_000 + "1" for k in range(4)}, "characters"),
    "brackets": ("(" * 5000 + "1" + ")" * 5000, {}, "nested more than 100"),
    "signs": ("-" * 50_000 + "1", {}, "nested more than 100"),
    "nots": ("not " * 150 + "1", {}, "nested more than 100"),
    "loops": ("all(1" + " for x in [1]" * 2000 + ")", {}, "nested more than 100"),
    "definitions": ("True", doubling(("n{}_", "1"), ("n{}_", "n{}_ + 1"), 200), "nested more than 100"),
    "variables": (f"all(1 for {', '.join(f'v{k}' for k in range(200))} in [])", {}, "100 variables"),
    "digits": ("9" * 5000, {}, "10**15"),
    "power": ("9 ** 9 ** 9 ** 9", {}, "10**15"),
    "product": (" * ".join(["step(a1)"] * 20), {}, "10**15"),
    "range": ("sum(1 for k in range(10**15))", {}, "steps"),
    "long list": ("len([0] * 10**12)", {}, "steps"),
    "long text": ("len('ab' * 10**9)", {}, "steps"),
    "listed range": ("different(range(9 * 10**6))", {}, "steps"),
    "squares": ("sum(1" + " for s in squares" * 8 + ")", {}, "steps"),
    "calls": ("f30(1)", doubling(("f{}(x)", "x"), ("f{}(x)", "f{0}(x) + f{0}(x)"), 30), "steps"),
    "joined lists": ("len(n40_)", doubling(("n{}_", "[1]"), ("n{}_", "n{0}_ + n{0}_"), 40), "steps"),
    "shared parts": ("{n40_: 1} == 1", doubling(("n{}_", "1"), ("n{}_", "(n{0}_, n{0}_)"), 40), "steps"),
    "deep data": (
        "different([f15(1)])",
        doubling(("f{}(x)", "(x,)"), ("f{}(x)", "f{0}(f{0}(x))"), 15),
        "nested",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_acts_before_the_memory_is_spent(name, monkeypatch):
    monkeypatch.setattr(limits, "BASE_STEPS", 2_000_000 if name == "deep data" else 200_000)
    text, define, cause = PAST_A_LIMIT[name]
    tracemalloc.start()
    try:
        assert cause in refusal(text, define=define)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_the_steps_are_those_of_the_whole_model(monkeypatch):
    monkeypatch.setattr(limits, "BASE_STEPS", 100_000)
    texts = [f"sum(k for k in range(15_000)) > {n}" for n in range(2)]
    model = tm.Model("4x4", constraints=texts[:1])
    with pytest.raises(tm.InputError, match="more than 116,000 steps"):
        model.replace(constraints=texts)


def test_a_loop_that_cannot_finish_is_refused_by_its_pace():
    meter, rounds = limits.Meter(10**9), 0
    with pytest.raises(limits.MeaningError, match="steps"):
        for _ in meter.pacing(range(10**6), 1):
            meter.spend(10**6)
            rounds += 1
    assert rounds < 10
    meter.restart()
    for number in meter.pacing(range(10**4), 1):
        meter.spend(10**7 if number < 2 else 1)  # a dear start is no pace


def test_a_long_sum_is_not_a_deep_one():
    assert (
        tm.Model("4x4", objective="minimize " + " + ".join(["step(a1)"] * 500)).terms.objectives[0].low == 500
    )
