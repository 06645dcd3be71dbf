"""The sets of the `uci` suite."""

from imbbench import Dataset
from imbbench_suites import packaged
from imbbench_suites.uci_sets import SETS


def load(name: str) -> Dataset:
    """One of `SETS`."""
    return packaged.load(name, SETS[name])
