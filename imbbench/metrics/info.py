"""How a metric is described in stored results."""

from dataclasses import dataclass

DEFAULT_METRIC = "average_precision"


@dataclass(frozen=True)
class MetricInfo:
    """`thresholded` metrics read `predict`'s labels; the others read the scores."""

    name: str
    summary: str
    higher_is_better: bool = True
    thresholded: bool = False
