"""Read the parameters of a CP-SAT variant, and have CP-SAT itself judge them."""

import difflib
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.board.values import read_flag
from tourmodel.errors import InputError, did_you_mean, located, shown
from tourmodel.search.exact.cpsat.running import set_parameter


def read_parameters(text: str) -> dict[str, Any]:
    """From "linearization_level=2,use_lns=false", to values that CP-SAT's parameters can be set to."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    parameters = {}
    for setting in text.strip(", ").split(","):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise InputError(f"{shown(setting)} is not a parameter and its value, like linearization_level=2")
        name = _known_name(name, type(solver.parameters))
        if name in parameters:
            raise InputError(f"{name} is given twice")
        with located(name):
            parameters[name] = _read_value(value, getattr(solver.parameters, name))
            _assign(solver, name, parameters[name])
    _try_out(solver)
    return parameters


def _known_name(typed: str, holder: type) -> str:
    names = [name for name, member in vars(holder).items() if isinstance(member, property)]
    name = typed.lower().replace("-", "_")
    if name in names:
        return name
    near = difflib.get_close_matches(name[:100], names, n=1)
    advice = did_you_mean(name, near) if near else "OR-Tools lists them in sat_parameters.proto."
    raise InputError(f"CP-SAT has no parameter {shown(typed)}. {advice}")


def _read_value(text: str, default: Any) -> Any:
    """`text` as a value of the same type as `default`."""
    if isinstance(default, bool):
        return text == "1" if text in ("0", "1") else read_flag(text)
    if choices := getattr(type(default), "__members__", None):
        by_name = {name.lower(): choice for name, choice in choices.items()}
        choice = (by_name | {str(int(choice)): choice for choice in choices.values()}).get(text.lower())
        if choice is None:
            raise InputError(f"unknown value {shown(text)}. {did_you_mean(text, by_name)}")
        return choice
    if not isinstance(default, int | float | str):
        return [item.strip() for item in text.split("+")]
    try:
        return type(default)(text)
    except ValueError:
        kind = "a whole number" if isinstance(default, int) else "a number"
        raise InputError(f"{shown(text)} is not {kind}") from None


def _assign(solver: cp_model.CpSolver, name: str, value: Any) -> None:
    try:
        set_parameter(solver, name, value)
    except (TypeError, AttributeError, RuntimeError):
        cause = "the only lists that a variant can set are of names" if isinstance(value, list) else ""
        raise InputError(cause or f"{shown(value)} is out of range") from None


def _try_out(solver: cp_model.CpSolver) -> None:
    """CP-SAT checks ranges and combinations only as it solves, so give it an empty model."""
    solver.parameters.catch_sigint_signal = solver.parameters.log_search_progress = False
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses it: {solver.solution_info()}")
