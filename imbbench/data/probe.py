"""Scores a quick model on folds that keep a candidate together, and on folds that do not."""

import numpy as np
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
_FEWEST_CLASS_ROWS, _MOST_CLASSES = 10, 3
_FOLDS, _TREES, _BINS = 3, 20, 127
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.2,
    "num_leaves": 48,
    "min_data_in_leaf": 2,
    "min_data_in_bin": 1,
    "lambda_l2": 1,
    "feature_fraction": 0.7,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Probe:
    """A sample of a data set in which the candidate's units are whole, ready to be scored.

    The score is the mean average precision of up to three classes other than the largest.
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
        self.is_key = dataset.X.columns == candidate.name
        enough = np.bincount(self.y) >= _FEWEST_CLASS_ROWS
        classes = 1 + np.flatnonzero((enough & (units_per_class(self.y, self.units) > 1))[1:])
        spaced = np.linspace(0, len(classes) - 1, min(len(classes), _MOST_CLASSES))
        self.classes = classes[spaced.astype(np.intp)]

    def together(self) -> float:
        """The score on new folds that keep each unit on one side; NaN if there can be none."""
        return self._score(self.units)

    def at_random(self) -> float:
        """The score once each class's rows are dealt into the same units at random."""
        units = np.empty_like(self.units)
        shuffled = np.lexsort((self.rng.random(len(units)), self.y))
        units[np.argsort(self.y, kind="stable")] = self.units[shuffled]
        return self._score(units)

    def _score(self, units: np.ndarray) -> float:
        used = ~(self.is_key & self.candidate.coarse)
        if not len(self.classes) or not used.any():
            return np.nan
        # A model can tell a key's values apart only if each has a bin of its own.
        bins = np.where(self.is_key, _SAMPLE_ROWS, _BINS)[used].tolist()
        X, scores = self.X[:, used], []
        for train, test in self._folds(units):
            for label in self.classes:
                wanted = self.y == label
                if holds_two_classes(wanted.astype(np.int8), (train, test)):
                    found = _boosted(X[train], wanted[train], X[test], bins)
                    weights = self.weights[test]
                    scores.append(
                        average_precision_score(wanted[test], found, sample_weight=weights)
                    )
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
        return pairs


def _boosted(X: np.ndarray, y: np.ndarray, tested: np.ndarray, bins: list[int]) -> np.ndarray:
    """The tested rows' scores from a few deep boosted trees, which are free to memorise."""
    # Only tables with a candidate wait for this import.
    import lightgbm

    settings = {**_BOOSTING, "max_bin_by_feature": bins}
    model = lightgbm.train(settings, lightgbm.Dataset(X, y), _TREES)
    return np.asarray(model.predict(tested, num_threads=1))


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
