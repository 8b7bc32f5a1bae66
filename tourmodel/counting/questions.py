"""The models that `count` and `starts` take."""

from tourmodel.errors import InputError, shown
from tourmodel.model.model import Model


def check_question(model: Model, verb: str) -> None:
    if not isinstance(model, Model):
        raise InputError(f"{verb} takes a Model, such as Model('6x6'), not {shown(model)}")
    if model.objective:
        raise InputError(
            f"objective: {verb} is about all tours of the whole board, so it cannot honour "
            f"{model.objective}; leave the objective out, or use solve"
        )
