"""An integer program as .lp and as free .mps. OR-Tools' own writers round numbers to six digits."""

from collections.abc import Iterator, Mapping

from tourmodel.io.exports.circuit import comments, named
from tourmodel.io.exports.integer_program import IntegerProgram
from tourmodel.model.model import Model
from tourmodel.search.exact.mtz import order_variables

NEGATED = "The model maximises, and this file minimises the negative: change the sign of its optimum."
TERMS_PER_LINE = 4  # readers limit the length of a line
MPS_RELATIONS = {"=": "E", ">=": "G"}


def lp(model: Model) -> Iterator[str]:
    program = IntegerProgram(named(model, order_variables).proto)
    yield from (f"\\ {line}\n" for line in _comments(model, program))
    yield f"Minimize\n objective: {_lp_sum(program, _objective(program))}\nSubject To\n"
    for number, row in enumerate(program.rows):
        yield f" c{number}: {_lp_sum(program, row.terms)} {row.relation} {row.bound}\n"
    yield "Bounds\n"
    yield from (f" {low} <= {name} <= {high}\n" for name, low, high in program.columns)
    yield "Generals\n"
    yield from (f" {column.name}\n" for column in program.columns)
    yield "End\n"


def mps(model: Model) -> Iterator[str]:
    program = IntegerProgram(named(model, order_variables).proto)
    yield from (f"* {line}\n" for line in _comments(model, program))
    yield "NAME tour FREE\nROWS\n N objective\n"  # CBC takes the format from the word after the name
    yield from (f" {MPS_RELATIONS[row.relation]} c{number}\n" for number, row in enumerate(program.rows))
    entries: list[list[str]] = [[] for _ in program.columns]
    for index, weight in _objective(program).items():
        entries[index].append(f"objective {weight}")
    for number, row in enumerate(program.rows):
        for index, weight in row.terms.items():
            entries[index].append(f"c{number} {weight}")
    yield "COLUMNS\n integers 'MARKER' 'INTORG'\n"
    for column, own in zip(program.columns, entries, strict=True):
        yield "".join(f" {column.name} {entry}\n" for entry in own)
    yield " integers 'MARKER' 'INTEND'\nRHS\n"
    yield from (f" rhs c{number} {row.bound}\n" for number, row in enumerate(program.rows) if row.bound)
    yield "BOUNDS\n"
    for name, low, high in program.columns:
        yield f" LO bound {name} {low}\n UP bound {name} {high}\n"
    yield "ENDATA\n"


def _comments(model: Model, program: IntegerProgram) -> list[str]:
    return [NEGATED, *comments(model)] if program.is_negated else comments(model)


def _objective(program: IntegerProgram) -> dict[int, int]:
    """With a 0 for each column that no row has, and never empty: some readers refuse either."""
    used = {index for row in program.rows for index in row.terms}
    unused = {index: 0 for index in range(len(program.columns)) if index not in used}
    return unused | program.objective or {0: 0}


def _lp_sum(program: IntegerProgram, terms: Mapping[int, int]) -> str:
    parts = [f"{weight:+} {program.columns[index].name}" for index, weight in terms.items()]
    lines = (" ".join(parts[at : at + TERMS_PER_LINE]) for at in range(0, len(parts), TERMS_PER_LINE))
    return "\n  ".join(lines)
