"""Identifies a data set and its folds by their content, for the store."""

import hashlib

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset, Fold
from imbbench.metrics.fold import constant_predictor, fold_metrics
from imbbench.runner.planning.fingerprint import digest
from imbbench.store.writer import FoldRecord


def content_hash(dataset: Dataset) -> str:
    content = hashlib.sha256(repr(dataset.amount).encode())
    arrays = [dataset.y.astype(np.uint8), dataset.rows, dataset.groups, dataset.time]
    for values in arrays:
        content.update(b"-" if values is None else np.ascontiguousarray(values).data)
    for name, column in dataset.X.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            content.update(repr(column.cat.categories.tolist()).encode())
            column = column.cat.codes
        content.update(repr(name).encode())
        content.update(np.ascontiguousarray(column, dtype="<f8").data)
    return content.hexdigest()[:20]


def fold_record(dataset: Dataset, fold: Fold, identity: str) -> FoldRecord:
    """`identity` covers the data and all that is done to it before a pipeline's own steps."""
    rows = [hashlib.sha256(part.astype("<u4").data).hexdigest() for part in (fold.train, fold.test)]
    labels = dataset.y[fold.test].astype(np.int64)
    counts = np.bincount(dataset.y[fold.train], minlength=dataset.n_classes)
    constant = constant_predictor(counts / len(fold.train), len(labels))
    amounts = None
    if dataset.amount is not None:
        amounts = np.nan_to_num(dataset.X[dataset.amount].to_numpy(float)[fold.test])
    return FoldRecord(
        key=digest(identity, rows, fold.repeat, fold.index, fold.seed),
        repeat=fold.repeat,
        index=fold.index,
        seed=fold.seed,
        train_counts=tuple(counts.tolist()),
        constant=fold_metrics(labels, *constant, probabilities=True),
        rows=(fold.test if dataset.rows is None else dataset.rows[fold.test]).astype(np.uint32),
        labels=labels.astype(np.uint8),
        amounts=amounts,
    )
