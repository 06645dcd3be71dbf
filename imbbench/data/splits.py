"""Cuts a data set into folds that hold both classes and keep related rows on one side."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from imbbench.data.copies import columns_of, row_ids, stay_together
from imbbench.data.dataset import Copies, Dataset, Fold, Split
from imbbench.data.partition import merge_units, most_folds, stratified_folds, time_blocks
from imbbench.errors import InputError, unknown

TrainTest = tuple[np.ndarray, np.ndarray]


def make_split(
    dataset: Dataset,
    *,
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
    copies: Copies = "auto",
    official: Sequence[TrainTest] | None = None,
) -> Split:
    """The folds of a data set: official ones if given, else time blocks or stratified folds.

    Args:
        folds: How many to make, unless the data allow only fewer.
        repeats: How often to reshuffle. Official folds and time blocks are made once.
        copies: Whether identical rows share a fold; "auto" leaves it to the data set.
        official: Published (training rows, test rows) pairs, which are used as they are.
    """
    _check_request(dataset, folds, repeats, seed, copies)
    columns = columns_of(dataset.X)
    ids = row_ids(columns)
    messages: list[str] = []
    if official is not None:
        rounds = [_official_pairs(dataset.name, official)]
        method = f"official {len(official)}-fold"
    elif dataset.time is not None:
        blocks = time_blocks(dataset.y, dataset.time, dataset.groups, folds)
        count = int(blocks.max()) + 1
        reason = f"its time order allows only {_counted(count, 'block')} with both classes"
        messages += _fewer_folds(dataset.name, count, folds, reason)
        rounds = [train_test_pairs(blocks)]
        method = f"{count} time blocks" + ", groups together" * (dataset.groups is not None)
    else:
        rule = dataset.copies if copies == "auto" else copies
        together = stay_together(rule, columns, ids, dataset.y)
        units, rules, notes = _units(dataset, ids, together, insist=rule == "together")
        count = min(folds, most_folds(dataset.y, units))
        messages += notes
        if count < folds:
            messages += _fewer_folds(dataset.name, count, folds, _scarcity(dataset, units))
        rounds = [
            train_test_pairs(
                stratified_folds(dataset.y, units, count, np.random.default_rng([seed, repeat]))
            )
            for repeat in range(repeats)
        ]
        method = f"stratified {count}-fold, {rules}"
    if len(rounds) < repeats:
        messages.append(f"{dataset.name}: one repeat, not {repeats}: its folds are not shuffled")
    return Split(
        folds=tuple(
            Fold(repeat, index, fold_seed(seed, repeat, index), train, test)
            for repeat, pairs in enumerate(rounds)
            for index, (train, test) in enumerate(pairs)
        ),
        method=method,
        copies=len(ids) - int(ids.max()) - 1,
        messages=tuple(messages),
    )


def fold_seed(seed: int, repeat: int, index: int) -> int:
    """The seed of everything fitted on one fold. It fits a signed 32-bit integer."""
    return int(np.random.SeedSequence([seed, repeat, index]).generate_state(1)[0] >> 1)


def train_test_pairs(fold_of_row: np.ndarray) -> Iterator[TrainTest]:
    """The ascending training and test positions of each fold."""
    positions = np.arange(len(fold_of_row), dtype=np.int32)
    for index in range(fold_of_row.max() + 1):
        tested = fold_of_row == index
        yield positions[~tested], positions[tested]


def _check_request(dataset: Dataset, folds: int, repeats: int, seed: int, copies: Copies) -> None:
    for name, value, least in (("folds", folds, 2), ("repeats", repeats, 1), ("seed", seed, 0)):
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
    if copies not in get_args(Copies):
        raise unknown("rule for copies", copies, get_args(Copies))
    positives = int(np.count_nonzero(dataset.y))
    for name, count in (("positive", positives), ("negative", len(dataset.y) - positives)):
        if count == 0:
            raise InputError(f"{dataset.name} has only one class: no row is {name}")
        if count == 1:
            raise InputError(
                f"{dataset.name} has only one {name} row; training and testing need one each"
            )
    if dataset.X.shape[1] == 0:
        raise InputError(f"{dataset.name} has no feature columns")


def _official_pairs(name: str, official: Iterable[TrainTest]) -> Iterator[TrainTest]:
    for index, (train, test) in enumerate(official):
        if np.isin(test, train).any():
            raise InputError(f"{name}: official fold {index} tests rows that it trains on")
        yield np.sort(train).astype(np.int32), np.sort(test).astype(np.int32)


def _units(
    dataset: Dataset, ids: np.ndarray, together: bool, insist: bool
) -> tuple[np.ndarray, str, list[str]]:
    """A number for each set of rows that share a fold, the rules in words, and any message."""
    rule = "copies together" if together else "copies free"
    if dataset.groups is None:
        return (ids if together else np.arange(len(ids))), rule, []
    groups = pd.factorize(dataset.groups, use_na_sentinel=False)[0]
    units = merge_units(groups, ids, insist=insist) if together else groups
    if units is None:
        message = (
            f"{dataset.name}: identical rows link most groups to each other, "
            "so groups share a fold but copies in different groups may not"
        )
        return groups, "groups together, copies free", [message]
    return units, f"groups together, {rule}", []


def _scarcity(dataset: Dataset, units: np.ndarray) -> str:
    count, name = min(
        (len(np.unique(units[dataset.y == label])), name)
        for label, name in ((1, "positive"), (0, "negative"))
    )
    if dataset.groups is not None:
        return f"its {name} rows lie in only {_counted(count, 'separate group')}"
    return f"it has only {_counted(count, f'distinct {name} row')}"


def _fewer_folds(name: str, count: int, asked: int, reason: str) -> list[str]:
    if count < 2:
        raise InputError(f"{name} cannot be split into training and test rows: {reason}")
    return [f"{name}: {count} folds, not {asked}: {reason}"] if count < asked else []


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
