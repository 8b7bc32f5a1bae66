"""The result of one run."""

from dataclasses import dataclass

from tourmodel.rules.objectives import Score

STATUSES = ("tour", "impossible", "counted", "unknown", "unsupported", "error")
COUNTS = ("variables", "constraints", "conflicts", "branches", "cuts")
CLAIMED = "claimed without a proof"  # a comparison's note on a "no" from a user's strategy


@dataclass(frozen=True)
class Row:
    """One run of the model that is named `model`. A field that its experiment does not record is empty."""

    model: str
    strategy: str = ""  # in a comparison, the entrant; in a batch, the one that found the answer
    seed: int | None = None
    status: str = "unknown"
    seconds: float = 0.0
    peak_mb: float = 0.0  # the most memory that the run added to its warm process
    objective: Score | None = None
    bound: Score | None = None
    note: str = ""  # why it stopped short; in a comparison, also the kind of its "no"

    machine: int | None = None  # an index into a comparison's `machines`
    variables: int | None = None  # the size of its formulation, and its solver's own counts
    constraints: int | None = None
    conflicts: int | None = None
    branches: int | None = None
    cuts: int | None = None

    squares: int | None = None
    reason: str = ""  # the kind of a "no"
    count: int | None = None  # of tours: exact if `complete`, and otherwise a lower bound
    complete: bool | None = None
    reading: str = ""  # how the model's file was read
    digest: str = ""  # QUESTION-LIMITS, two hashes that tell whether a batch's row still holds

    def __repr__(self) -> str:
        return f"<Row: {', '.join(filter(None, [self.model, self.strategy, self.status]))}>"

    @property
    def is_answered(self) -> bool:
        return self.status in ("tour", "impossible", "counted")

    @property
    def is_unreadable(self) -> bool:
        """Whether it is the error of a model that never reached a worker."""
        return self.status == "error" and self.seed is None and not self.digest

    @property
    def outcome(self) -> str:
        """Its status, or "unproved" for a tour that may not be the best."""
        return "unproved" if self.status == "tour" and self.objective != self.bound else self.status
