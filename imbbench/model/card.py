"""All that a model file says in plain JSON: what was fitted, on what, and what to expect."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Self

from imbbench.model.drift import Profile


@dataclass(frozen=True)
class Card:
    """A model's description.

    Attributes:
        schema: The table's `TableSchema`, as JSON.
        features: The columns that the pipeline reads.
        classes: The labels, where there are more than two; else `positive` is the one alerted.
        threshold: Rows that score above it are alerted; None where the pipeline decides.
        rule: How the threshold was chosen, in words.
        expected: By name, a share on the held-out rows and the ends of its 95% interval.
        measured: Each metric's mean over the run's folds; `metric` is the one it ranked by.
        sigmoid: The slope and intercept that make probabilities of decision values, if needed.
        digest: A hash of the training rows, by which they are recognised.
    """

    pipeline: str
    dataset: str
    rows: int
    split: str
    schema: str
    features: Sequence[str]
    positive: str
    classes: Sequence[str]
    threshold: float | None
    rule: str
    expected: Mapping[str, Sequence[float]]
    metric: str
    cost: str
    measured: Mapping[str, float]
    cautions: Sequence[str]
    sigmoid: Sequence[float]
    profiles: Sequence[Profile]
    digest: str
    versions: Mapping[str, str]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"profiles": [Profile(**one) for one in fields["profiles"]]})

    def lines(self) -> Iterator[str]:
        yield from self.cautions
        yield f"{self.pipeline}, fitted on all {self.rows:,} rows of {self.dataset}"
        if self.metric in self.measured:
            yield f"On held-out rows ({self.split}): {self.metric} {self.measured[self.metric]:.3f}"
        above = "" if self.threshold is None else f" above a score of {self.threshold:.6g}"
        yield f"It predicts {self.rule}" if self.classes else f"It alerts{above}: {self.rule}"
        yield "To expect, with 95% intervals:"
        names = {"alerts": "alerts, of all rows", "fpr": "false-positive rate"}
        shown = {names.get(name, name): shares for name, shares in self.expected.items()}
        for name, shares in shown.items():
            value, low, high = (f"{100 * share:.3g}%" for share in shares)
            yield f"  {name:<{max(map(len, shown))}}  {value:>7}  ({low} to {high})"
