"""One pipeline's result on one fold, on its way to the store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np

Status = Literal["ok", "failed", "timeout"]


@dataclass(frozen=True, eq=False)
class Outcome:
    """`limit` is the time limit that a `timeout` ran into."""

    spec: str
    status: Status
    note: str = ""
    traceback: str = ""
    metrics: Mapping[str, float] = field(default_factory=dict)
    scores: np.ndarray | None = None
    predictions: np.ndarray | None = None
    limit: float | None = None

    @classmethod
    def timed_out(cls, spec: str, limit: float, traceback: str = "") -> Outcome:
        return cls(spec, "timeout", f"stopped after {limit:g} s", traceback, limit=limit)
