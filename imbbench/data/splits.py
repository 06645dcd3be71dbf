"""Cuts a data set into folds that keep related rows on one side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from imbbench.data.copies import columns_of, copy_units, row_ids, stay_together
from imbbench.data.dataset import Copies, Dataset, Fold, Split
from imbbench.data.forward import Spans, TimeRules, forward_folds
from imbbench.data.partition import (
    TrainTest,
    by_size,
    is_chained,
    linked,
    most_folds,
    numbered,
    stratified_folds,
    train_test_pairs,
    units_per_class,
)
from imbbench.errors import InputError, unknown

_NO_RULES = TimeRules()
_NAMED_CLASSES = 5


@dataclass(frozen=True, eq=False)
class _Cut:
    """Each repeat's folds, how they were made, and what to tell the user."""

    rounds: list[list[TrainTest]]
    method: str
    messages: list[str] = field(default_factory=list)


def make_split(
    dataset: Dataset,
    *,
    folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
    copies: Copies = "auto",
    official: Sequence[TrainTest] | None = None,
    time_rules: TimeRules = _NO_RULES,
) -> Split:
    """The folds of a data set: official ones if given, else forward in time or stratified.

    Args:
        folds: How many to make, unless the data allow only fewer.
        repeats: How often to reshuffle. Official and forward folds are made once.
        copies: Whether identical rows share a fold; "auto" leaves it to the data set.
        official: Published (training rows, test rows) pairs, which are used as they are.
        time_rules: The gap, window and horizon of forward folds.
    """
    forward = official is None and dataset.time is not None
    if time_rules.given and not forward:
        raise InputError(f"--{next(iter(time_rules.given))} needs --time: {dataset.name} has none")
    spans = time_rules.spans(dataset.dated)
    _check_request(folds, repeats, seed, copies, spans)
    _check_dataset(dataset)
    ids = row_ids(columns_of(dataset.X))
    if official is not None:
        cut = _Cut(
            [list(_official_pairs(dataset.name, official))], f"official {len(official)}-fold"
        )
    elif forward:
        cut = _forward(dataset, folds, seed, time_rules, spans)
    else:
        rule = dataset.copies if copies == "auto" else copies
        cut = _stratified(dataset, ids, rule, folds, repeats, seed)
    messages = cut.messages + _absent_classes(dataset, cut.rounds)
    if len(cut.rounds) < repeats:
        messages.append(f"one repeat, not {repeats}: its folds are not shuffled")
    return Split(
        folds=tuple(
            Fold(repeat, index, fold_seed(seed, repeat, index), train, test)
            for repeat, pairs in enumerate(cut.rounds)
            for index, (train, test) in enumerate(pairs)
        ),
        method=cut.method,
        copies=len(ids) - int(ids.max()) - 1,
        messages=tuple(f"{dataset.name}: {message}" for message in messages),
        forward=forward,
        gap=spans.gap,
    )


def fold_seed(seed: int, repeat: int, index: int) -> int:
    """The seed of everything fitted on one fold. It fits a signed 32-bit integer."""
    return int(np.random.SeedSequence([seed, repeat, index]).generate_state(1)[0] >> 1)


def _check_request(folds: int, repeats: int, seed: int, copies: Copies, spans: Spans) -> None:
    if folds == 1 and spans.horizon is None:
        raise InputError("folds must be at least 2, not 1, unless --time has a --horizon")
    fewest = 2 if spans.horizon is None else 1
    for name, value, least in ("folds", folds, fewest), ("repeats", repeats, 1), ("seed", seed, 0):
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
    if copies not in get_args(Copies):
        raise unknown("rule for copies", copies, get_args(Copies))


def _check_dataset(dataset: Dataset) -> None:
    counts = np.bincount(dataset.y, minlength=dataset.n_classes)
    second = _second_largest(counts)
    name = _class_name(dataset, second)
    if counts[second] == 0:
        raise InputError(f"{dataset.name} has only one class: no row is {name}")
    if counts[second] == 1:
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


def _forward(dataset: Dataset, folds: int, seed: int, rules: TimeRules, spans: Spans) -> _Cut:
    assert dataset.time is not None
    groups = None if dataset.groups is None else numbered(dataset.groups)
    rng = np.random.default_rng(seed)
    pairs = forward_folds(dataset.y, dataset.time, groups, folds, spans, rng)
    terms = [f"{name} {text}" for name, text in rules.given.items()]
    terms += ["groups together"] * (groups is not None)
    within = f" ({', '.join(terms)})" * bool(terms)
    reason = (
        f"its time order{within} leaves no {'more ' * bool(pairs)}folds with two classes a side"
    )
    messages = _fewer_folds(dataset.name, len(pairs), folds, reason, fewest=1)
    if groups is not None:
        messages.append("a group that spans a fold's cut is only trained on or only tested there")
    return _Cut([pairs], ", ".join([_counted(len(pairs), "forward fold"), *terms]), messages)


def _stratified(
    dataset: Dataset, ids: np.ndarray, rule: Copies, folds: int, repeats: int, seed: int
) -> _Cut:
    # The rarest classes are placed first; of two, the positive one counts as the rarer.
    y = by_size(dataset.y) if dataset.classes else dataset.y
    together = stay_together(rule, columns_of(dataset.X), ids, y)
    units = copy_units(rule, ids, y, folds) if together else np.arange(len(ids))
    messages = []
    if together and units.max() > ids.max():
        spread = np.count_nonzero(np.bincount(ids)[ids] > np.bincount(units)[units])
        messages.append(
            f"{spread:,} identical rows would fill a fold, so every fold gets its share"
        )
    if dataset.groups is not None:
        groups = numbered(dataset.groups)
        units = linked(groups, units)
        if rule != "together" and is_chained(units, groups):
            units, together = groups, False
            messages.append(
                "identical rows link most groups to each other, "
                "so groups share a fold but copies in different groups may not"
            )
    count = min(folds, most_folds(y, units))
    if count < folds:
        messages += _fewer_folds(dataset.name, count, folds, _scarcity(dataset, units), fewest=2)
    rounds = [
        list(
            train_test_pairs(
                stratified_folds(y, units, count, np.random.default_rng([seed, repeat]))
            )
        )
        for repeat in range(repeats)
    ]
    terms = ["groups together"] * (dataset.groups is not None)
    terms.append("copies together" if together else "copies free")
    return _Cut(rounds, ", ".join([f"stratified {count}-fold", *terms]), messages)


def _absent_classes(dataset: Dataset, rounds: list[list[TrainTest]]) -> list[str]:
    """Says which classes are missing from some folds, and what follows for the scores."""
    counts = np.bincount(dataset.y)
    consequences = (
        "some folds have no row of {} to train on, so every pipeline misses such rows there",
        "some test folds have no row of {}; there, means are over the other classes",
    )
    messages = []
    for side, consequence in enumerate(consequences):
        sides = (dataset.y[pair[side]] for pairs in rounds for pair in pairs)
        fewest = np.min([np.bincount(y, minlength=len(counts)) for y in sides], axis=0)
        absent = [
            f"{_class_name(dataset, label)} ({_counted(counts[label], 'row')})"
            for label in np.flatnonzero((fewest == 0) & (counts > 0)).tolist()
        ]
        if len(absent) > _NAMED_CLASSES:
            absent[_NAMED_CLASSES - 1 :] = [f"{len(absent) - _NAMED_CLASSES + 1} more classes"]
        if absent:
            messages.append(consequence.format(" or ".join(absent)))
    return messages


def _scarcity(dataset: Dataset, units: np.ndarray) -> str:
    counts = units_per_class(dataset.y, units)
    label = _second_largest(counts)
    name = _class_name(dataset, label)
    if dataset.groups is not None:
        return f"its {name} rows lie in only {_counted(counts[label], 'separate group')}"
    return f"it has only {_counted(counts[label], f'distinct {name} row')}"


def _fewer_folds(name: str, count: int, asked: int, reason: str, fewest: int) -> list[str]:
    if count < fewest:
        raise InputError(f"{name} cannot be split into training and test rows: {reason}")
    return [f"{_counted(count, 'fold')}, not {asked}: {reason}"] if count < asked else []


def _second_largest(counts: np.ndarray) -> int:
    """The class that limits the folds, since each needs two."""
    return int(np.argsort(-counts, kind="stable")[1])


def _class_name(dataset: Dataset, label: int) -> str:
    return (
        f"class {dataset.classes[label]!r}" if dataset.classes else ("negative", "positive")[label]
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"
