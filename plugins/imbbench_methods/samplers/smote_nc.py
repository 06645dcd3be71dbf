"""SMOTE for tables with categorical columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from imbbench.toolkit import FoldContext, InputError, unknown
from imbbench_methods.samplers.adapt import note, using
from imbbench_methods.samplers.generators import PairGenerator
from imbbench_methods.samplers.neighbourhood import partners
from imbbench_methods.samplers.oversampler import NeighbourOversampler


def two_valued_columns(X: np.ndarray) -> np.ndarray:
    """One-hot columns and flags, also after scaling."""
    low, high = X.min(axis=0), X.max(axis=0)
    return np.flatnonzero(((low == X) | (high == X)).all(axis=0) & (low < high))


def apparent_blocks(X: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
    """For a bare matrix, the last runs of 0/1 `columns` that have exactly one 1 in every row."""
    flags = columns[np.isin(X[:, columns], (0, 1)).all(axis=0)]
    blocks: list[np.ndarray] = []
    stop, ones = len(flags), np.zeros(len(X))
    for start in reversed(range(len(flags))):
        ones += X[:, flags[start]]
        if (ones == 1).all():
            blocks.insert(0, flags[start:stop])
            stop, ones = start, np.zeros(len(X))
    return blocks


def as_variables(
    X: np.ndarray, columns: np.ndarray, blocks: Sequence[range] | None
) -> list[np.ndarray]:
    """Group categorical columns: a one-hot block is one variable, and any other column its own."""
    if blocks is None:
        groups = apparent_blocks(X, columns)
    else:
        groups = [group for block in blocks if len(group := np.intersect1d(block, columns))]
    grouped = {column for group in groups for column in group}
    return [np.array([column]) for column in columns if column not in grouped] + groups


@dataclass
class SmoteNcGenerator(PairGenerator):
    """SMOTE on the numeric columns; each category is the commonest among the seed's neighbours."""

    k_neighbors: int = 5
    categorical: np.ndarray | None = None
    coded: Sequence[int] = ()
    blocks: Sequence[range] | None = None

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        columns = two_valued_columns(X) if self.categorical is None else self.categorical
        columns = np.union1d(columns, self.coded).astype(int)
        numeric = np.setdiff1d(np.flatnonzero(np.ptp(X, axis=0)), columns)
        if not len(columns):
            note("no categorical columns: this is plain SMOTE")
        elif not len(numeric):
            note("no numeric columns: new rows only recombine their neighbours' categories")
        self.variables_ = as_variables(X, columns, self.blocks)
        codes = [
            np.unique(self.minority_[:, variable], axis=0, return_inverse=True)[1].ravel()
            for variable in self.variables_
        ]
        self.neighbours_ = partners(_embed(self.minority_[:, numeric], codes), self.k_neighbors)
        self._pair_up(self.neighbours_)
        self.ballots_ = [_winners(code, self.neighbours_) for code in codes]

    def _between(self, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        rows, seeds = super()._between(pairs, rng), self.seeds_[pairs]
        for variable, (donors, winners) in zip(self.variables_, self.ballots_, strict=True):
            chosen = donors[seeds, rng.integers(winners[seeds])]
            rows[:, variable] = self.minority_[:, variable][chosen]
        return rows


def _embed(numbers: np.ndarray, codes: list[np.ndarray]) -> np.ndarray:
    """Points in which one differing category counts as the numbers' median standard deviation."""
    penalty = (np.median(numbers.std(axis=0)) if numbers.size else 0) or 1.0
    indicators = [code[:, None] == np.arange(code.max() + 1) for code in codes]
    # The zeros keep a table of constant columns searchable.
    zeros = np.zeros((len(numbers), 1))
    return np.hstack([numbers, *(penalty / np.sqrt(2) * block for block in indicators), zeros])


def _winners(code: np.ndarray, neighbours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's neighbours, those of a commonest category first, and how many those are."""
    ballots = code[neighbours]
    votes = (ballots[:, :, None] == ballots[:, None, :]).sum(axis=2)
    order = np.argsort(-votes, axis=1, kind="stable")
    winners = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1)
    return np.take_along_axis(neighbours, order, axis=1), winners


def _with_codes(X: Any) -> tuple[Any, dict[int, pd.Index]]:
    """A DataFrame with codes for text and categories, and each such column's levels by position."""
    if not isinstance(X, pd.DataFrame):
        return X, {}
    coded, levels = X.copy(deep=False), {}
    for place, dtype in enumerate(X.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            codes, levels[place] = X.iloc[:, place].factorize(use_na_sentinel=False)
            coded.isetitem(place, codes)
    return coded, levels


class SMOTENC(NeighbourOversampler):
    """SMOTE that gives each new row whole categories (Chawla and others, 2002).

    Args:
        categorical_features: The categorical columns, as positions, names or a mask. By default,
            every column with two values. A DataFrame's columns of text or categories always count,
            and "auto" means only those. The columns of a one-hot block are one variable.

    >>> X = pd.DataFrame({"age": [20, 30, 40, 50, 60, 70], "job": list("abcabb")})
    >>> SMOTENC(k_neighbors=1).fit_resample(X, [0, 0, 0, 0, 1, 1])[0]["job"].tolist()
    ['a', 'b', 'c', 'a', 'b', 'b', 'b', 'b']
    """

    _coded: Sequence[int] = ()
    _blocks: Sequence[range] | None = None

    def __init__(
        self,
        categorical_features: Sequence[Any] | str | None = None,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )
        self.categorical_features = categorical_features

    def fit_resample(
        self, X: Any, y: Any, context: FoldContext | None = None, **params: Any
    ) -> tuple[Any, Any]:
        """The resampled rows and their labels. `context` says where the one-hot blocks are."""
        is_mixed_array = isinstance(X, np.ndarray) and X.dtype == object and X.ndim == 2
        table, levels = _with_codes(pd.DataFrame(X).infer_objects() if is_mixed_array else X)
        blocks = None if context is None else context.categories
        with using(self, _coded=list(levels), _blocks=blocks):
            rows, labels = super().fit_resample(table, y, **params)
        for place, known in levels.items():
            rows.isetitem(place, known.take(rows.iloc[:, place].to_numpy(int)))
        return rows.to_numpy(object) if is_mixed_array else rows, labels

    def _generator(self) -> SmoteNcGenerator:
        return SmoteNcGenerator(self.k_neighbors, self._named_columns(), self._coded, self._blocks)

    def _named_columns(self) -> np.ndarray | None:
        if self.categorical_features is None:
            return None
        wanted = np.atleast_1d(self.categorical_features)
        if not len(wanted) or (isinstance(self.categorical_features, str) and wanted[0] == "auto"):
            return np.arange(0)
        if wanted.dtype.kind in "UO":
            names = list(getattr(self, "feature_names_in_", []))
            if not names:
                raise InputError("categorical_features must be positions: the table has no names")
            for name in wanted.tolist():
                if name not in names:
                    raise unknown("column", str(name), names)
            wanted = np.isin(names, wanted)
        try:
            return np.unique(np.arange(self.n_features_in_)[wanted])
        except IndexError as error:
            raise InputError(f"categorical_features does not fit the table: {error}") from error
