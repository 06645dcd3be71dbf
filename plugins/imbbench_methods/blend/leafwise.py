"""LightGBM on the blend's bins, grown a few trees at a time."""

from dataclasses import dataclass

import lightgbm
import numpy as np

from imbbench_methods.blend.columns import Coded

_SETTINGS = {
    "objective": "binary",
    "num_leaves": 16,
    "min_data_in_leaf": 3,
    "lambda_l2": 1.0,
    "feature_fraction_bynode": 0.4,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "max_bin": 127,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "num_threads": 1,
    "verbose": -1,
    # Left to itself, it times two ways of summing and takes the faster, so reruns may differ.
    "force_row_wise": True,
}


@dataclass(frozen=True)
class LeafwiseTrees:
    """A booster's trees from `start` up to `stop`."""

    booster: lightgbm.Booster
    start: int
    stop: int

    def score(self, rows: Coded) -> np.ndarray:
        X, count = rows.bins.T.astype(np.float32), self.stop - self.start
        # LightGBM stops growing when nothing can be split, and reads a count of 0 as "all".
        if not count:
            return np.zeros(len(X))
        return np.asarray(self.booster.predict(X, self.start, count, raw_score=True, num_threads=1))


class LeafwiseBooster:
    """Has the interface of the oblivious `Booster`."""

    def __init__(
        self, bins: np.ndarray, y: np.ndarray, rate: float, rng: np.random.Generator
    ) -> None:
        settings = _SETTINGS | {"learning_rate": rate, "seed": int(rng.integers(2**31 - 1))}
        table = lightgbm.Dataset(bins.T.astype(np.float32), y, params=settings)
        self.booster = lightgbm.Booster(settings, table)

    def grow(self, n_trees: int) -> LeafwiseTrees:
        """Add trees to `model`, and return what they add to its score."""
        first = self.booster.current_iteration()
        for _ in range(n_trees):
            self.booster.update()
        self.model = LeafwiseTrees(self.booster, 0, self.booster.current_iteration())
        return LeafwiseTrees(self.booster, first, self.model.stop)

    def forget_rows(self) -> None:
        """Free the training rows, which the fitted models would otherwise keep alive."""
        self.booster.model_from_string(self.booster.model_to_string()).free_dataset()
