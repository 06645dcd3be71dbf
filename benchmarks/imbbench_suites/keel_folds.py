"""KEEL's published 5-fold partitions, as row positions."""

from collections import Counter, defaultdict
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench import Dataset
from imbbench.catalogue.download import RemoteFile, fetch, zip_members
from imbbench.data.table.formats.arff import read_arff
from imbbench_suites.keel_names import SECTION

_SITE = "https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced"
# As published, these folds test some rows more than once and others never.
_OVERLAPPING_TESTS = {"abalone9-18"}

Folds = list[tuple[np.ndarray, np.ndarray]]


def official_folds(dataset: Dataset, name: str) -> Folds:
    """Five (training rows, test rows) pairs.

    The zips have no stable hash, so they are held to partitioning the data set instead.
    """

    @cache
    def folds_in(archive: Path) -> Folds:
        members = zip_members(archive)
        return _folds(dataset, [_training_rows(members, k, dataset) for k in range(1, 6)])

    file = f"{name}-5-fold.zip"
    return folds_in(fetch(RemoteFile(file, f"{_SITE}/{SECTION[name]}/{file}", check=folds_in)))


def _training_rows(members: dict[str, bytes], fold: int, dataset: Dataset) -> Counter[int]:
    ending = f"-5-{fold}tra.dat"
    # Names that begin with a dot are macOS's records about the real members.
    found = [name for name in members if name.endswith(ending) and not name.startswith(".")]
    if len(found) != 1:
        raise ValueError(f"has no single *{ending}")
    table = read_arff(members[found[0]].decode())
    labels = table.pop(table.columns[-1])
    return Counter(_fingerprints(table, (labels == dataset.positive).to_numpy(np.int64)))


def _fingerprints(X: pd.DataFrame, y: np.ndarray) -> list[int]:
    return pd.util.hash_pandas_object(X.assign(_label=y), index=False).tolist()


def _folds(dataset: Dataset, training: list[Counter[int]]) -> Folds:
    """Each test fold is what its training file lacks.

    The test files are not read, because abalone9-18's first overlaps its training file. Rows
    with gaps (cleveland-0_vs_4 has four) are in none of KEEL's folds.
    """
    complete = np.flatnonzero(dataset.X.notna().all(axis=1))
    fingerprints = _fingerprints(dataset.X, dataset.y)
    positions = defaultdict(list)
    for position in complete:
        positions[fingerprints[position]].append(position)
    everything = Counter({row: len(found) for row, found in positions.items()})
    held_out = [everything - rows for rows in training]
    tested = sum(held_out, Counter())
    if dataset.name in _OVERLAPPING_TESTS:
        whole = tested.total() == everything.total()
    else:
        whole = tested == everything
    if not whole or any(rows - everything for rows in training):
        raise ValueError(f"does not partition the rows of {dataset.name}")
    # Identical rows take turns, so that each is tested once.
    turns = {row: cycle(found) for row, found in positions.items()}
    tests = [np.sort([next(turns[row]) for row in rows.elements()]) for rows in held_out]
    return [(np.setdiff1d(complete, test), test) for test in tests]
