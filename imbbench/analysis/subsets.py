"""Named groups of data sets, such as those with few rows, that can be ranked on their own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from imbbench.errors import unknown
from imbbench.store.results import DatasetInfo

MANY_ROWS = 1000
MANY_POSITIVES = 100


@dataclass(frozen=True)
class Subset:
    """The data sets for which `holds` is true; `label` says which in words."""

    label: str
    holds: Callable[[DatasetInfo], bool]


# KEEL's own dividing line is 9.
BANDS = {
    "low": Subset("Imbalance ratio below 9", lambda info: info.imbalance_ratio < 9),
    "middle": Subset("Imbalance ratio 9 to 30", lambda info: 9 <= info.imbalance_ratio < 30),
    "high": Subset("Imbalance ratio 30 and above", lambda info: info.imbalance_ratio >= 30),
}
#: What a reader knows about a table before fitting anything.
SITUATIONS = {
    "few-rows": Subset(f"Under {MANY_ROWS:,} rows", lambda info: info.rows < MANY_ROWS),
    "many-rows": Subset(f"{MANY_ROWS:,} rows or more", lambda info: info.rows >= MANY_ROWS),
    "few-positives": Subset(
        f"Under {MANY_POSITIVES} positives", lambda info: info.positives < MANY_POSITIVES
    ),
    "many-positives": Subset(
        f"{MANY_POSITIVES} positives or more", lambda info: info.positives >= MANY_POSITIVES
    ),
    "categories": Subset("Some categorical columns", lambda info: info.categorical > 0),
    "no-categories": Subset("No categorical column", lambda info: info.categorical == 0),
    "two-classes": Subset("Two classes", lambda info: not info.classes),
    "many-classes": Subset("More than two classes", lambda info: bool(info.classes)),
}
SUBSETS = BANDS | SITUATIONS


def in_subset(name: str, datasets: Iterable[DatasetInfo]) -> list[str]:
    """The names of the data sets that belong to one of `SUBSETS`."""
    if name not in SUBSETS:
        raise unknown("subset", name, SUBSETS)
    return [info.name for info in datasets if SUBSETS[name].holds(info)]
