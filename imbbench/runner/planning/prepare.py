"""Loads a data set, splits it and describes it, after which the table itself can be dropped."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from imbbench.catalogue.download import Unavailable
from imbbench.data import giveaway, related
from imbbench.data.dataset import Copies, Dataset, Split
from imbbench.data.forward import TimeRules
from imbbench.data.preprocess import MAX_LEVELS
from imbbench.data.splits import make_split
from imbbench.data.table import TableSchema
from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.plugins.entries import resolve
from imbbench.runner.evaluation.staging import stage
from imbbench.runner.planning.fingerprint import digest
from imbbench.runner.planning.fold_records import content_hash, fold_record
from imbbench.runner.planning.held_out_file import joined
from imbbench.runner.planning.request import OFFICIAL, Request
from imbbench.runner.planning.selection import Source
from imbbench.runner.planning.stored_scores import column_outcome, column_spec
from imbbench.store.outcome import Outcome
from imbbench.store.results import DatasetInfo
from imbbench.store.writer import FoldRecord

# On one small table the folds are the only evidence, so there are more of them.
SMALL_TABLE_ROWS, SMALL_TABLE_REPEATS = 20_000, 3


@dataclass(frozen=True, eq=False)
class Prepared:
    """A data set that is ready for the workers.

    Attributes:
        cells: The size of the table once its categories are coded.
        baseline: The result of `--baseline-column` on each fold.
        held_out: The table and the `--test` file, as one fold.
        test_groups: Of a `held_out` one, the group of each test row.
    """

    info: DatasetInfo
    folds: tuple[FoldRecord, ...]
    repeats: int
    cells: int
    staged: Path
    baseline: tuple[Outcome, ...] = ()
    held_out: Prepared | None = None
    test_groups: np.ndarray | None = None


def prepare(
    source: Source, request: Request, alone: bool, scratch: Path, say: Callable[[str], None]
) -> Prepared:
    dataset, official = load(source, official=request.folds == OFFICIAL)
    own = source.entry is None
    for line in dataset.report if own else ():
        say(line)
    rules = TimeRules(request.gap, request.window, request.horizon).given
    if rules and dataset.time is None:
        raise InputError(f"--{next(iter(rules))} needs --time COLUMN, and {source.name} has none")
    dataset, stricter = arranged(dataset, request, own)
    cautions = giveaway.cautions(dataset, request.seed) if own else ()
    shuffled = official is None and dataset.time is None
    small = alone and shuffled and not request.with_published and len(dataset.y) < SMALL_TABLE_ROWS
    repeats = request.repeats or (SMALL_TABLE_REPEATS if small else 1)
    split = split_of(dataset, request, repeats, official)
    for line in split.messages:
        say(line)
    prepared = _staged(source, dataset, split, request, scratch)
    held_out, overlap = None, tuple[str, ...]()
    if request.test is not None:
        if not (own and alone):
            raise InputError("--test goes with one table of your own: give --data FILE")
        test = TableSchema.from_json(dataset.schema).dataset(request.test)
        both, fold, overlap = joined(dataset, test, request.seed)
        fold = replace(fold, gap=split.gap)
        for line in test.report:
            say(f"test file: {line}")
        held_out = replace(_staged(source, both, fold, request, scratch), test_groups=test.groups)
    info = replace(prepared.info, cautions=(*cautions, *stricter, *overlap))
    return replace(prepared, info=info, repeats=repeats, held_out=held_out)


def arranged(dataset: Dataset, request: Request, own: bool) -> tuple[Dataset, tuple[str, ...]]:
    """The data set as the run splits it, and why its folds are stricter than asked, if they are."""
    if request.copies != "auto":
        dataset = replace(dataset, copies=cast(Copies, request.copies))
    if own and request.split == "auto":
        return related.examine(dataset, request.seed)
    return dataset, ()


def split_of(dataset: Dataset, request: Request, repeats: int, official: list | None) -> Split:
    return make_split(
        dataset,
        folds=5 if official else int(request.folds),
        repeats=repeats,
        seed=request.seed,
        official=official,
        time_rules=TimeRules(request.gap, request.window, request.horizon),
    )


def _staged(
    source: Source, dataset: Dataset, split: Split, request: Request, scratch: Path
) -> Prepared:
    content = content_hash(dataset)
    staged = scratch / digest(source.name, content)
    stage(dataset, split, staged)
    # Inner folds keep the gap too.
    gap = [request.gap] if request.gap else []
    identity = digest(source.name, content, request.scale, dataset.copies, *gap)
    folds = tuple(fold_record(dataset, fold, identity) for fold in split.folds)
    columns = [column for _, column in dataset.X.items()]
    levels = [len(c.cat.categories) for c in columns if isinstance(c.dtype, pd.CategoricalDtype)]
    counts = np.bincount(dataset.y, minlength=dataset.n_classes)
    rare = int(counts.argmin()) if dataset.classes else 1
    facts: dict[str, Any] = {
        fact: getattr(source.entry, fact, "")
        for fact in ("summary", "source", "licence", "citation")
    }
    info = DatasetInfo(
        name=source.name,
        family=(source.entry and source.entry.family) or source.name,
        suites=(source.suite,) if source.suite else (),
        rows=len(dataset.y),
        features=len(columns),
        categorical=len(levels),
        positives=int(counts[rare]),
        positive=dataset.classes[rare] if dataset.classes else dataset.positive,
        classes=dataset.classes,
        class_counts=tuple(counts.tolist()) if dataset.classes else (),
        missing_cells=int(sum(pd.isna(column.array).sum() for column in columns)),
        copies=split.copies,
        folds=len(split.folds),
        split=split.method,
        forward=split.forward,
        content_hash=content,
        amount=dataset.amount or "",
        reading=source.reading,
        schema=dataset.schema if source.entry is None else "",
        report=dataset.report if source.entry is None else (),
        series=source.series,
        parameters=source.parameters,
        split_hash=digest([fold.key for fold in folds]),
        **facts,
    )
    baseline: tuple[Outcome, ...] = ()
    if dataset.baseline is not None:
        spec = column_spec(str(TableSchema.from_json(dataset.schema).baseline))
        costs = Costs.parse(request.cost) if request.cost else None
        baseline = tuple(column_outcome(spec, dataset, fold, costs) for fold in split.folds)
    width = len(columns) + sum(min(count, MAX_LEVELS) for count in levels)
    return Prepared(info, folds, 1, info.rows * width, staged, baseline)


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
        raise InputError(
            f"{reason}. To run without it, add --exclude {shlex.quote(source.name)}"
        ) from error
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot load {source.name}: {first_line(error)}") from error
