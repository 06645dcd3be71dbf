"""KEEL's two-class imbalanced data sets."""

from imbbench import Dataset
from imbbench.catalogue.labelled import labelled
from imbbench_suites.keel_names import NAMES
from imbbench_suites.packaged import packaged_table

__all__ = ["NAMES", "load"]


def load(name: str) -> Dataset:
    """One of `NAMES`. The minority is positive, even where KEEL labels it "negative"."""
    folder = "new_thyroid1" if name == "new-thyroid1" else name
    table = packaged_table(f"{folder}/{name}.dat")
    return labelled(name, table, table.columns[-1])
