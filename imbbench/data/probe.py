"""Scores a small forest on folds that keep a candidate together, and on folds that do not."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import average_precision_score

from imbbench.data.candidates import Candidate
from imbbench.data.copies import row_ids, stay_together
from imbbench.data.dataset import Dataset
from imbbench.data.forward import Spans, forward_folds
from imbbench.data.partition import (
    TrainTest,
    by_size,
    groups_apart,
    holds_two_classes,
    most_folds,
    numbered,
    stratified_folds,
    train_test_pairs,
    units_per_class,
)
from imbbench.data.sample import Sample, as_numbers

_SAMPLE_ROWS, _FEWEST_PIECES = 4_000, 200
_FOLDS, _TREES, _MOST_TRIED_COLUMNS = 3, 12, 16
_FEWEST_CLASS_ROWS = 10


class Probe:
    """A sample of a data set in which the candidate's units are whole, ready to be scored.

    The score is the mean average precision of the classes other than the largest.
    """

    def __init__(self, dataset: Dataset, candidate: Candidate, rng: np.random.Generator) -> None:
        self.candidate, self.rng = candidate, rng
        y = by_size(dataset.y)
        sample = Sample.of(y, _whole_pieces(y, candidate.pieces, rng), _SAMPLE_ROWS, rng)
        X = as_numbers(dataset.X, sample.rows)
        kept = _without_copies(dataset, X, y[sample.rows])
        rows = sample.rows[kept]
        self.X, self.y, self.weights = X[kept], y[rows], sample.weights[kept]
        self.units = numbered(candidate.units[rows])
        self.groups = None if dataset.groups is None else numbered(dataset.groups[rows])
        self.time = None if dataset.time is None else dataset.time[rows]
        self.others = dataset.X.columns != candidate.name
        enough = np.bincount(self.y) >= _FEWEST_CLASS_ROWS
        self.classes = 1 + np.flatnonzero((enough & (units_per_class(self.y, self.units) > 1))[1:])

    def together(self, *, without_column: bool = False) -> float:
        """The score on new folds that keep each unit on one side; NaN if there can be none."""
        return self._score(self.units, without_column)

    def at_random(self) -> float:
        """The score once each class's rows are dealt into the same units at random."""
        units = np.empty_like(self.units)
        shuffled = np.lexsort((self.rng.random(len(units)), self.y))
        units[np.argsort(self.y, kind="stable")] = self.units[shuffled]
        return self._score(units, False)

    def _score(self, units: np.ndarray, without_column: bool) -> float:
        X = self.X[:, self.others] if without_column or self.candidate.coarse else self.X
        if not len(self.classes) or not X.shape[1]:
            return np.nan
        scores = []
        for train, test in self._folds(units):
            forest = ExtraTreesClassifier(
                _TREES,
                max_features=min(X.shape[1], _MOST_TRIED_COLUMNS),
                random_state=int(self.rng.integers(2**31)),
            ).fit(X[train], self.y[train])
            chances = np.zeros((len(test), self.y.max() + 1))
            chances[:, forest.classes_] = forest.predict_proba(X[test])
            scores += [
                average_precision_score(
                    self.y[test] == label, chances[:, label], sample_weight=self.weights[test]
                )
                for label in np.intersect1d(self.classes, self.y[test])
            ]
        return float(np.mean(scores)) if scores else np.nan

    def _folds(self, units: np.ndarray) -> list[TrainTest]:
        """Folds that keep these units together, under the groups and time that are already set."""
        y, rng = self.y, self.rng
        if self.time is not None:
            pairs = forward_folds(y, self.time, units, _FOLDS, Spans(), rng)
        elif (folds := min(_FOLDS, most_folds(y, units))) > 1:
            pairs = list(train_test_pairs(stratified_folds(y, units, folds, rng)))
        else:
            pairs = []
        if self.groups is not None:
            pairs = [groups_apart(y, self.groups, pair, rng) for pair in pairs]
        return [pair for pair in pairs if holds_two_classes(y, pair)]


def _whole_pieces(y: np.ndarray, pieces: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The rows of random pieces, so few that a sample can take all of their rare rows."""
    rare = pieces[y > 0]
    share = max(_SAMPLE_ROWS / 3 / len(rare), _FEWEST_PIECES / len(np.unique(rare)))
    return np.flatnonzero((rng.random(pieces.max() + 1) < share)[pieces])


def _without_copies(dataset: Dataset, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Positions of the rows to score: one of each set of copies that shuffled folds keep whole."""
    columns = list(X.T)
    ids = row_ids(columns)
    if dataset.time is not None or not stay_together(dataset.copies, columns, ids, y):
        return np.arange(len(y))
    return np.unique(ids, return_index=True)[1]
