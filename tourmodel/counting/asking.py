"""What `count` and `starts` share: the models that they take, and how they share out their time."""

from collections.abc import Callable
from typing import TypeVar

from tourmodel.errors import InputError, shown
from tourmodel.model.model import Model
from tourmodel.strategies.job import Job

T = TypeVar("T")


def check_question(model: Model, verb: str) -> None:
    if not isinstance(model, Model):
        raise InputError(f"{verb} takes a Model, such as Model('6x6'), not {shown(model)}")
    if model.objective:
        raise InputError(
            f"objective: {verb} is about all tours of the whole board, so it cannot honour "
            f"{model.objective}; leave the objective out, or use solve"
        )


def within(job: Job, seconds: float, work: Callable[[Job], T]) -> T:
    """Give `work` a job of its own, which ends after `seconds` or when `job` does."""
    job.check()
    part = Job(seconds, job.seed)
    try:
        with job.stopping(lambda: part.halt.fill(1)):
            return part.supervise(lambda: work(part))
    except Exception:
        job.check()
        raise
