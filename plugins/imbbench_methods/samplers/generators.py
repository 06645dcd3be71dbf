"""Generators learn a minority class once and then draw any number of rows from it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from imbbench_methods.samplers.adapt import note_nothing_synthesised
from imbbench_methods.samplers.neighbourhood import minority_neighbours, partners


class Barren(Exception):
    """The data give a generator nothing to draw from. The message says why."""


class RowGenerator(ABC):
    """The frame of every generator: one that finds no source notes why and draws no rows."""

    fewest_rows = 2

    def fit(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> Self:
        X, is_minority = np.asarray(X, dtype=float), np.asarray(is_minority, dtype=bool)
        self.minority_ = X[is_minority]
        self.barren_ = False
        try:
            if len(self.minority_) < self.fewest_rows:
                raise Barren(f"fewer than {self.fewest_rows} minority rows")
            self._learn(X, is_minority, rng)
        except Barren as reason:
            note_nothing_synthesised(str(reason))
            self.barren_ = True
        return self

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """`count` new minority rows, or none if it can make none."""
        if self.barren_ or count <= 0:
            return np.empty((0, self.minority_.shape[1]))
        return self._draw(count, rng)

    @abstractmethod
    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray: ...


def interpolate(start: np.ndarray, end: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """The points at share `gap` of the way from each `start` to its `end`, written over `end`."""
    end -= start
    end *= gap[:, None]
    end += start
    return end


class PairGenerator(RowGenerator):
    """Draws a pair of minority rows, by `chances_` or else evenly, and a point between them."""

    seeds_: np.ndarray
    partners_: np.ndarray
    chances_: np.ndarray | None = None

    def _pair_up(self, neighbours: np.ndarray) -> None:
        """Pair each minority row with each entry in its row of `neighbours`."""
        self.seeds_ = np.repeat(np.arange(len(neighbours)), neighbours.shape[1])
        self.partners_ = neighbours.ravel()

    def _keep_pairs(self, kept: np.ndarray, why_none: str) -> None:
        if not kept.any():
            raise Barren(why_none)
        self.seeds_, self.partners_ = self.seeds_[kept], self.partners_[kept]

    def _gaps(self, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.random(len(pairs))

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self._between(rng.choice(len(self.seeds_), count, p=self.chances_), rng)

    def _between(self, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        start = self.minority_.take(self.seeds_[pairs], axis=0)
        end = self.minority_.take(self.partners_[pairs], axis=0)
        return interpolate(start, end, self._gaps(pairs, rng))


@dataclass
class SmoteGenerator(PairGenerator):
    """Points between a minority row and one of its nearest minority rows."""

    k_neighbors: int = 5

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        self._pair_up(partners(self.minority_, self.k_neighbors))


@dataclass
class MsmoteGenerator(PairGenerator):
    """SMOTE by each seed's neighbours in the whole table.

    Among minority rows only, it takes any partner; among majority rows only, it is noise and no
    seed; otherwise it takes the nearest minority row.
    """

    k_neighbors: int = 5

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        is_kin = minority_neighbours(X, is_minority, self.k_neighbors)
        neighbours = partners(self.minority_, self.k_neighbors)
        self._pair_up(np.where(is_kin.all(axis=1, keepdims=True), neighbours, neighbours[:, :1]))
        self._keep_pairs(is_kin.sum(axis=1)[self.seeds_] > 0, "every minority row is noise")
