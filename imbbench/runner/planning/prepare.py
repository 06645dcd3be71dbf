"""Loads a data set, splits it and describes it, after which the table itself can be dropped."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from imbbench.catalogue.download import Unavailable
from imbbench.data.dataset import Copies, Dataset, Fold
from imbbench.data.preprocess import MAX_LEVELS
from imbbench.data.splits import make_split
from imbbench.errors import InputError, first_line
from imbbench.metrics.fold import constant_predictor, fold_metrics
from imbbench.plugins.entries import resolve
from imbbench.runner.evaluation.staging import stage
from imbbench.runner.planning.fingerprint import digest
from imbbench.runner.planning.request import OFFICIAL, Request
from imbbench.runner.planning.selection import Source
from imbbench.store.results import DatasetInfo
from imbbench.store.writer import FoldRecord

# On one small table the folds are the only evidence, so there are more of them.
SMALL_TABLE_ROWS, SMALL_TABLE_REPEATS = 20_000, 3


@dataclass(frozen=True, eq=False)
class Prepared:
    """`cells` is the size of the table once its categories are coded."""

    info: DatasetInfo
    folds: tuple[FoldRecord, ...]
    repeats: int
    cells: int
    staged: Path


def prepare(
    source: Source, request: Request, alone: bool, scratch: Path, say: Callable[[str], None]
) -> Prepared:
    dataset, official = load(source, official=request.folds == OFFICIAL)
    if request.copies != "auto":
        dataset = replace(dataset, copies=cast(Copies, request.copies))
    shuffled = official is None and dataset.time is None
    small = alone and shuffled and not request.with_published and len(dataset.y) < SMALL_TABLE_ROWS
    repeats = request.repeats or (SMALL_TABLE_REPEATS if small else 1)
    for line in dataset.report if source.entry is None else ():
        say(line)
    split = make_split(
        dataset,
        folds=5 if official else int(request.folds),
        repeats=repeats,
        seed=request.seed,
        official=official,
    )
    for line in split.messages:
        say(line)
    content = _content_hash(dataset)
    staged = scratch / digest(source.name, content)
    stage(dataset, split, staged)
    columns = [column for _, column in dataset.X.items()]
    levels = [len(c.cat.categories) for c in columns if isinstance(c.dtype, pd.CategoricalDtype)]
    identity = digest(source.name, content, request.scale, dataset.copies)
    folds = tuple(_fold_record(dataset, fold, identity) for fold in split.folds)
    facts = ("summary", "source", "licence", "citation")
    info = DatasetInfo(
        name=source.name,
        family=(source.entry and source.entry.family) or source.name,
        suites=(source.suite,) if source.suite else (),
        rows=len(dataset.y),
        features=len(columns),
        categorical=len(levels),
        positives=int(dataset.y.sum()),
        positive=dataset.positive,
        missing_cells=int(sum(pd.isna(column.array).sum() for column in columns)),
        copies=split.copies,
        folds=len(split.folds),
        split=split.method,
        content_hash=content,
        amount=dataset.amount or "",
        reading=source.reading,
        split_hash=digest([fold.key for fold in folds]),
        **{fact: getattr(source.entry, fact, "") for fact in facts},
    )
    width = len(columns) + sum(min(count, MAX_LEVELS) for count in levels)
    return Prepared(info, folds, repeats, info.rows * width, staged)


def load(source: Source, official: bool = False) -> tuple[Dataset, list | None]:
    """The data set, downloaded if need be, and its official folds if they are asked for."""
    entry = source.entry
    if official and not (entry and entry.official_folds):
        raise InputError(f"{source.name} has no official folds; give --folds a number")
    try:
        dataset = source.load()
        if not (official and entry and entry.official_folds):
            return dataset, None
        return dataset, list(resolve(entry.official_folds)(dataset, **entry.arguments))
    except Unavailable as error:
        reason = str(error).rstrip(".")
        raise InputError(f"{reason}. To run without it, add --exclude {source.name}") from error
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot load {source.name}: {first_line(error)}") from error


def _content_hash(dataset: Dataset) -> str:
    content = hashlib.sha256(repr(dataset.amount).encode())
    arrays = [dataset.y.astype(np.int8), dataset.rows, dataset.groups, dataset.time]
    for values in arrays:
        content.update(b"-" if values is None else np.ascontiguousarray(values).data)
    for name, column in dataset.X.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            content.update(repr(column.cat.categories.tolist()).encode())
            column = column.cat.codes
        content.update(repr(name).encode())
        content.update(np.ascontiguousarray(column, dtype="<f8").data)
    return content.hexdigest()[:20]


def _fold_record(dataset: Dataset, fold: Fold, identity: str) -> FoldRecord:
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
