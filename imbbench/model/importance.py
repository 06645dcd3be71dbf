"""Permutation importance: what a metric loses when one of the user's columns is shuffled."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from imbbench.data.dataset import Dataset
from imbbench.errors import InputError
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored

MOST_ROWS = 100_000
# Each column is shuffled until about so many rows are scored, within these bounds.
SHUFFLED_ROWS, FEWEST_SHUFFLES, MOST_SHUFFLES = 50_000, 2, 10
BLOCKS = 20

type Scorer = Callable[[pd.DataFrame], tuple[np.ndarray, np.ndarray]]


def importances(
    score: Scorer,
    data: Dataset,
    metric: Metric,
    costs: Costs | None,
    probabilities: bool,
    seed: int,
) -> pd.DataFrame:
    """`column, importance, low, high`, the most important first.

    `score` gives the scores and predictions of some rows. The 95% interval is a jackknife over
    blocks of rows or groups, so it allows for the choice of rows as well as for the shuffles.
    """
    rng = np.random.default_rng(seed)
    rows = np.sort(rng.permutation(len(data.y))[:MOST_ROWS])
    X, y = data.X.iloc[rows].reset_index(drop=True), data.y[rows].astype(np.int64)
    amounts = X[data.amount].to_numpy(float) if data.amount else None
    blocks = _blocks(y, None if data.groups is None else data.groups[rows], rng)
    parts = [np.ones(len(y), bool), *(blocks != block for block in np.unique(blocks))]
    parts = [part for part in parts if part.any() and np.ptp(y[part])]
    if len(parts) < 3:
        raise InputError("too few labelled rows of each class to say which columns matter")

    def values(scores: np.ndarray, predictions: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
        whole = Scored(y, scores, predictions, probabilities, amounts, costs)
        return np.array([metric.gain(whole.take(part)) for part in parts])

    intact = values(*score(X), parts)
    if np.isnan(intact[0]):
        raise InputError(f"{metric.name} has no value for this model; name another --metric")
    shuffles = int(np.clip(SHUFFLED_ROWS // len(y), FEWEST_SHUFFLES, MOST_SHUFFLES))
    orders = np.concatenate([rng.permutation(len(y)) for _ in range(shuffles)])
    stacked = pd.concat([X] * shuffles, ignore_index=True)
    count, found = len(parts) - 1, []
    for name, column in X.items():
        shuffled = stacked.assign(**{str(name): column.array[orders]})
        outputs = list(zip(*(np.split(part, shuffles) for part in score(shuffled)), strict=True))
        importance = np.mean([intact[0] - values(s, p, parts[:1])[0] for s, p in outputs])
        # One shuffle is noisier than their mean, so this errs on the wide side.
        left_out = intact[1:] - values(outputs[0][0], outputs[0][1], parts[1:])
        margin = stdtrit(count - 1, 0.975) * np.sqrt((count - 1) * left_out.var())
        found.append((name, importance, importance - margin, importance + margin))
    table = pd.DataFrame(found, columns=["column", "importance", "low", "high"])
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _blocks(y: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    if groups is not None and len(np.unique(groups)) > 2:
        codes = np.unique(groups, return_inverse=True)[1]
        return rng.permutation(codes.max() + 1)[codes] % BLOCKS
    return rng.permutation(len(y)) % BLOCKS
