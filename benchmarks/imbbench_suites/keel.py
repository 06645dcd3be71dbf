"""KEEL's imbalanced data sets."""

from imbbench import Dataset
from imbbench.data.table.formats.arff import read_arff
from imbbench_suites.keel_names import NAMES
from imbbench_suites.labelled import labelled
from imbbench_suites.packaged import packaged_file

__all__ = ["NAMES", "load"]


def load(name: str) -> Dataset:
    """One of `NAMES`. The minority is positive, even where KEEL labels it "negative"."""
    folder = "new_thyroid1" if name == "new-thyroid1" else name
    table = read_arff(packaged_file(f"{folder}/{name}.dat").read_text(encoding="utf-8"))
    target = table.columns[-1]
    return labelled(name, table, target, table[target].value_counts().idxmin())
