"""KEEL's published 5-fold partitions, as row positions.

The zips have no stable hash, so they are held to partitioning the data set instead.
"""

from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench import Dataset
from imbbench.catalogue.download import RemoteFile, fetch_parsed, zip_members
from imbbench.data.table.formats.arff import read_arff
from imbbench_suites.keel_names import SECTION

_SITE = "https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced"
# Its first test file overlaps its training file, and its folds test some rows twice or never.
_WRONG_TEST_FILE = "abalone9-18"

type Folds = list[tuple[np.ndarray, np.ndarray]]


def official_folds(dataset: Dataset, name: str) -> Folds:
    """Five (training rows, test rows) pairs of a two-class set."""

    def folds_in(archive: Path) -> Folds:
        tables = fold_tables(archive, "tra" if name == _WRONG_TEST_FILE else "tst")
        return locate_folds(name, own_numbers(dataset), [as_numbers(t, dataset) for t in tables])

    file = f"{name}-5-fold.zip"
    return fetch_parsed(RemoteFile(file, f"{_SITE}/{SECTION[name]}/{file}"), folds_in)


def fold_tables(archive: Path, part: str) -> list[pd.DataFrame]:
    """The five training ("tra") or test ("tst") files in a zip."""
    members, tables = zip_members(archive), []
    for ending in (f"-5-{fold}{part}.dat" for fold in range(1, 6)):
        # Names that begin with a dot are macOS's records about the real members.
        found = [name for name in members if name.endswith(ending) and not name.startswith(".")]
        if len(found) != 1:
            raise ValueError(f"has no single *{ending}")
        tables.append(read_arff(members[found[0]].decode()))
    return tables


def own_numbers(dataset: Dataset) -> np.ndarray:
    """A data set's rows as numbers, with `y` last."""
    return np.column_stack([*_coded(dataset.X, dataset.X), dataset.y])


def as_numbers(table: pd.DataFrame, dataset: Dataset) -> np.ndarray:
    """A fold file's rows as numbers, with categories and labels coded as the data set has them."""
    if table.shape[1] != dataset.X.shape[1] + 1:
        raise ValueError(f"does not have the columns of {dataset.name}")
    labels = table.iloc[:, -1]
    y = (
        _places(labels, pd.Index(dataset.classes))
        if dataset.classes
        else labels == dataset.positive
    )
    return np.column_stack([*_coded(table, dataset.X), y])


def locate_folds(name: str, rows: np.ndarray, files: list[np.ndarray]) -> Folds:
    """Finds the rows of each test file among `rows`. Its fold trains on the rest.

    For abalone9-18, `files` are the training files instead. Rows with gaps (four in
    cleveland-0_vs_4, eight in dermatology) are in none of KEEL's folds.
    """
    complete = np.flatnonzero(~np.isnan(rows).any(axis=1))
    positions = defaultdict(list)
    for position, row in zip(complete.tolist(), _as_bytes(rows[complete]), strict=True):
        positions[row].append(position)
    everything = Counter(_as_bytes(rows[complete]))
    held_out = filed = [Counter(_as_bytes(file)) for file in files]
    if name == _WRONG_TEST_FILE:
        held_out = [everything - training for training in filed]
        tested = sum(part.total() for part in held_out)
        whole = tested == len(complete) and all(training <= everything for training in filed)
    else:
        whole = Counter(_as_bytes(np.concatenate(files))) == everything
    if not whole:
        raise ValueError(f"does not partition the rows of {name}")
    # Identical rows take turns, so that each is tested once.
    turns = {row: cycle(found) for row, found in positions.items()}
    tests = [np.sort([next(turns[row]) for row in part.elements()]) for part in held_out]
    return [(np.setdiff1d(complete, test), test) for test in tests]


def _coded(table: pd.DataFrame, like: pd.DataFrame) -> list[np.ndarray]:
    """Fold files may declare a column of numbers as nominal, so `like` decides."""
    return [
        _places(values, kind.categories)
        if isinstance(kind, pd.CategoricalDtype)
        else np.asarray(values, np.float64)
        for (_, values), kind in zip(table.items(), like.dtypes, strict=False)
    ]


def _places(values: pd.Series, levels: pd.Index) -> np.ndarray:
    return levels.get_indexer(values.array.categories)[values.array.codes]


def _as_bytes(rows: np.ndarray) -> list[bytes]:
    # Adding zero turns -0.0 into 0.0.
    return np.ascontiguousarray(rows + 0.0).view(f"V{8 * rows.shape[1]}").ravel().tolist()
