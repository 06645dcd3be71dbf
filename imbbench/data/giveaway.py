"""Finds the few columns from which a small tree can all but read the label."""

import shlex
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import entropy
from sklearn.tree import DecisionTreeClassifier

from imbbench.data.copies import columns_of, row_ids, stay_together
from imbbench.data.dataset import Dataset
from imbbench.data.partition import (
    by_size,
    most_folds,
    numbered,
    stratified_folds,
    train_test_pairs,
)
from imbbench.data.sample import Sample, as_numbers, is_category

_MOST_COLUMNS, _SHORTLIST, _MOST_SETS = 5, 8, 3
_SOLVED, _PROMISING, _NEGLIGIBLE, _LEAST_GAIN = 0.95, 0.85, 0.01, 0.01
_SAMPLE_ROWS, _CHECK_ROWS, _FOLDS, _LEAVES = 8_000, 200_000, 3, 12
_FEWEST_CLASS_ROWS = 10


def cautions(dataset: Dataset, seed: int = 0) -> tuple[str, ...]:
    """A line that names the columns which give the label away, if at most five together do.

    They do if a tree of about a dozen leaves gets an F1 of 0.95 from them on rows that it has not
    seen. They may be honest, so they stay in the table.
    """
    found = list(_giveaways(dataset, np.random.default_rng(seed)))
    if not found:
        return ()
    (first, score), *others = found
    one = len(first) == 1
    line = (
        f"{_listed(first)} {'gives' if one else 'give'} the label away: "
        f"a small tree on {'it' if one else 'them'} alone has an F1 of {score:.2f}."
    )
    for names, _ in others:
        line += f" So {'does' if len(names) == 1 else 'do'} {_listed(names)}."
    every = [name for names, _ in found for name in names]
    flags = " ".join(f"--drop {shlex.quote(name)}" for name in every)
    subject = "it is" if len(every) == 1 else "they are"
    return (f"{line} If {subject} known only after the outcome, run again with {flags}",)


class _Trees:
    """Cross-validates small trees on chosen columns of a sample."""

    def __init__(
        self, dataset: Dataset, y: np.ndarray, size: int, rng: np.random.Generator
    ) -> None:
        sample = Sample.of(y, np.arange(len(y)), size, rng)
        self.table, self.rows, self.weights = dataset.X, sample.rows, sample.weights
        self.y = y[self.rows]
        units = _units(dataset, self.rows, self.y)
        self.folds = []
        if (folds := min(_FOLDS, most_folds(self.y, units))) > 1:
            self.folds = list(train_test_pairs(stratified_folds(self.y, units, folds, rng)))
        self.scored = 1 + np.flatnonzero(np.bincount(self.y)[1:] >= _FEWEST_CLASS_ROWS)

    def fit(self, names: Sequence[str]) -> tuple[float, np.ndarray]:
        """The mean F1 of the classes other than the largest, and each column's importance."""
        table, y, classes = self.table[list(names)], self.y, int(self.y.max()) + 1
        ranks = as_numbers(table, self.rows)
        levels = [place for place, name in enumerate(names) if is_category(table[name])]
        # A split that explains less than this only fits stray rows, and would name their column.
        least_gain = _LEAST_GAIN * entropy(np.bincount(y, self.weights), base=2) / (classes - 1)
        predicted, importance = np.zeros_like(y), np.zeros(len(names))
        for train, test in self.folds:
            X = ranks.copy(order="F")
            for place in levels:
                X[:, place] = _mean_label(ranks[:, place].astype(np.intp), y, train)
            tree = DecisionTreeClassifier(
                criterion="entropy",
                max_leaf_nodes=_LEAVES + 2 * (classes - 2),
                min_impurity_decrease=least_gain,
                random_state=0,
            ).fit(X[train], y[train], self.weights[train])
            predicted[test] = tree.predict(X[test])
            importance += tree.feature_importances_ / len(self.folds)
        hits, actual, claimed = (
            np.bincount(labels, weights, classes)[self.scored]
            for labels, weights in (
                (y, self.weights * (predicted == y)),
                (y, self.weights),
                (predicted, self.weights),
            )
        )
        return float(np.mean(2 * hits / (actual + claimed))), importance


def _giveaways(dataset: Dataset, rng: np.random.Generator) -> Iterator[tuple[list[str], float]]:
    """Sets of columns that solve the table, each without the earlier ones, with their F1."""
    y = by_size(dataset.y)
    trees = _Trees(dataset, y, _SAMPLE_ROWS, rng)
    names = list(dataset.X.columns)
    for _ in range(_MOST_SETS):
        if not (names and trees.folds and len(trees.scored)):
            return
        chosen, score = _fewest_columns(trees, names)
        # A few thousand common rows cannot show how many false alarms millions of them hold.
        if score >= _PROMISING and len(trees.rows) < len(y):
            score, _ = _Trees(dataset, y, _CHECK_ROWS, rng).fit(chosen)
        if score < _SOLVED:
            return
        yield [name for name in names if name in chosen], score
        names = [name for name in names if name not in chosen]


def _fewest_columns(trees: _Trees, names: list[str]) -> tuple[list[str], float]:
    """At most five columns and their F1: the most used ones, less those that add nothing."""
    score, importance = trees.fit(names)
    if score < _PROMISING:
        return [], 0.0
    order = np.argsort(-importance, kind="stable")[:_SHORTLIST]
    chosen = [names[place] for place in order if importance[place] > 0]
    score, _ = trees.fit(chosen)
    # The least used go first, so that a column is not lost to several weaker stand-ins.
    for name in chosen[::-1]:
        rest = [other for other in chosen if other != name]
        if rest and trees.fit(rest)[0] >= score - _NEGLIGIBLE:
            chosen = rest
    chosen = chosen[:_MOST_COLUMNS]
    return chosen, trees.fit(chosen)[0]


def _units(dataset: Dataset, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Numbers the sets of these rows that a fold keeps together: groups, or else copies."""
    if dataset.groups is not None:
        return numbered(dataset.groups[rows])
    columns = columns_of(dataset.X.iloc[rows])
    ids = row_ids(columns)
    return ids if stay_together(dataset.copies, columns, ids, y) else np.arange(len(rows))


def _mean_label(codes: np.ndarray, y: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Each row's level as the mean training label of that level, so that one cut parts them."""
    levels = codes.max() + 1
    counts = np.bincount(codes[train], minlength=levels)
    return (np.bincount(codes[train], y[train], levels) / np.maximum(counts, 1))[codes]


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
