"""Can this piece tour this board under these rules?

>>> import tourmodel as tm
>>> print(tm.solve(tm.Model("5x5", closed=False, start="a1")).status)
tour
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` is slow to import, and the command cannot catch Ctrl+C until this has loaded
if TYPE_CHECKING:  # for editors and type checkers, which cannot follow `__getattr__`
    from typing import Any

    from tourmodel.answer.answer import Answer, Status
    from tourmodel.answer.proof import Proof, Reason
    from tourmodel.answer.tour import Tour
    from tourmodel.counting.counts import count
    from tourmodel.counting.start_squares import starts
    from tourmodel.errors import InputError, TourModelError
    from tourmodel.experiments.batch.run import batch
    from tourmodel.experiments.compare.run import compare
    from tourmodel.io.exports.exporting import export
    from tourmodel.io.model_file import load
    from tourmodel.io.verifying import verify
    from tourmodel.model.model import Model
    from tourmodel.puzzles.setter import puzzle
    from tourmodel.saving import save
    from tourmodel.solving import solve

__version__ = "0.1.0"

# Names load on first use, so that `tourmodel --help` imports no solver.
_HOMES = {
    "Answer": "answer.answer",
    "InputError": "errors",
    "Model": "model.model",
    "Proof": "answer.proof",
    "Reason": "answer.proof",
    "Status": "answer.answer",
    "Tour": "answer.tour",
    "TourModelError": "errors",
    "batch": "experiments.batch.run",
    "compare": "experiments.compare.run",
    "count": "counting.counts",
    "export": "io.exports.exporting",
    "load": "io.model_file",
    "puzzle": "puzzles.setter",
    "save": "saving",
    "solve": "solving",
    "starts": "counting.start_squares",
    "verify": "io.verifying",
}
__all__ = [
    "Answer", "InputError", "Model", "Proof", "Reason", "Status", "Tour", "TourModelError",
    "batch", "compare", "count", "export", "load", "puzzle", "save", "solve", "starts", "verify",
]  # fmt: skip


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
