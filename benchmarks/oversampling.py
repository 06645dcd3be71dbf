"""Measures how well oversampled tables are undone, and that real ones lose no row.

Run `python -m benchmarks.oversampling [SEED]` in a checkout.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, RandomOverSampler
from joblib import Parallel, delayed
from sklearn.metrics import average_precision_score

import imbbench
from imbbench import Dataset
from imbbench.data.splits import make_split
from imbbench.data.table import TableOptions, load_table
from imbbench.errors import InputError
from imbbench_suites import keel, uci, uci_sets

Table = tuple[pd.DataFrame, np.ndarray]


def copied(X: pd.DataFrame, y: np.ndarray, seed: int, more: float | None = None) -> Table:
    goal = "auto" if more is None else {1: round((1 + more) * y.sum())}
    return RandomOverSampler(sampling_strategy=goal, random_state=seed).fit_resample(X, y)


def interpolated(
    X: pd.DataFrame, y: np.ndarray, seed: int, kind: type = SMOTE, way: float = 1
) -> Table:
    """Goes that part of the way to balance. Integer columns stay so, by losing their fractions."""
    positives = int(y.sum())
    neighbours = {"n_neighbors" if kind is ADASYN else "k_neighbors": min(5, positives - 1)}
    goal = {1: positives + round(way * (len(y) - 2 * positives))}
    return kind(sampling_strategy=goal, random_state=seed, **neighbours).fit_resample(X, y)


def rounded(X: pd.DataFrame, y: np.ndarray, seed: int) -> Table:
    X, y = interpolated(X.astype(float), y, seed)
    return X.round(), y


Sampler = Callable[[pd.DataFrame, np.ndarray, int], Table]
# By the form of the table that each gets.
SAMPLERS: dict[str, dict[str, Sampler]] = {
    "any": {"Random, to balance": copied, "Random, 30% more": partial(copied, more=0.3)},
    "numbers": {"SMOTE, to balance": interpolated},
    "integers": {
        "Random, to balance": copied,
        "SMOTE, to balance": interpolated,
        "SMOTE, to balance, rounded": rounded,
        "SMOTE, half-way": partial(interpolated, way=0.5),
        "Borderline-SMOTE": partial(interpolated, kind=BorderlineSMOTE),
        "ADASYN": partial(interpolated, kind=ADASYN),
    },
}


def forms(X: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """As integers, a column with fractions is scaled to a standard deviation of 30 and rounded."""
    if (X.dtypes != np.float64).any() or X.isna().any(axis=None):
        return {"any": X}
    X = X.loc[:, X.nunique() > 1]
    whole = X.apply(lambda column: 30 * column / column.std() if (column % 1).any() else column)
    return {"any": X, "numbers": X, "integers": whole.round().astype(int)}


def read(X: pd.DataFrame, y: np.ndarray, keep: bool = False) -> Dataset | None:
    """None if the table is refused."""
    options = TableOptions(target="label", positive="1", keep=tuple(X), keep_oversampled=keep)
    try:
        return load_table(X.assign(label=y), options)
    except InputError as error:
        if "oversampled" not in str(error):
            raise
        return None


def score(dataset: Dataset) -> float:
    X, y = dataset.X, dataset.y
    precisions = []
    for fold in make_split(dataset, repeats=2).folds:
        model = imbbench.pipeline("random_forest(n_estimators=30,random_state=0)")
        model.fit(X.iloc[fold.train], y[fold.train])
        scores = model.predict_proba(X.iloc[fold.test])[:, 1]
        precisions.append(average_precision_score(y[fold.test], scores))
    return float(np.mean(precisions))


def oversampled_outcomes(dataset: Dataset, seed: int) -> list[dict[str, object]]:
    warnings.simplefilter("ignore")
    outcomes: list[dict[str, object]] = []
    for form, X in forms(dataset.X).items():
        original = read(X, dataset.y, keep=True)
        assert original is not None
        baseline = score(original)
        for name, sampler in SAMPLERS[form].items():
            try:
                more_X, more_y = sampler(X, dataset.y, seed)
            except RuntimeError, ValueError:
                continue  # ADASYN finds nothing to do where the classes are apart.
            if len(more_y) == len(dataset.y):
                continue
            mixed = np.random.default_rng(seed).permutation(len(more_y))
            for order, rows in (("as written", np.sort(mixed)), ("shuffled", mixed)):
                found = read(more_X.iloc[rows], more_y[rows])
                outcome = {"form": form, "sampler": name, "order": order, "set": dataset.name}
                kept = np.nan if found is None else found.y.sum() / dataset.y.sum()
                gain = np.nan if found is None else score(found) - baseline
                outcomes.append({**outcome, "kept": kept, "gain": gain})
    return outcomes


def real_tables(dataset: Dataset, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """The fewer and coarser the columns, the more real rows lie between others."""
    random = np.random.default_rng([seed, *dataset.X.shape])
    tables = forms(dataset.X)
    yield "whole", dataset.X
    if (X := tables.get("integers")) is not None:
        yield "whole", X
        for spread in (1, 3, 10, 30):
            few = X.sample(min(X.shape[1], random.integers(3, 9)), axis=1, random_state=random)
            yield "3 to 8 coarse columns", (spread * few / few.std()).round()


def real_outcomes(dataset: Dataset, seed: int) -> list[dict[str, object]]:
    outcomes: list[dict[str, object]] = []
    y, random = dataset.y, np.random.default_rng(seed)
    positives, negatives = np.flatnonzero(y), np.flatnonzero(y == 0)
    orders = {
        "as published": np.arange(len(y)),
        "sorted": np.r_[negatives, positives],
        "undersampled": np.sort(np.r_[positives, random.choice(negatives, len(positives), False)]),
    }
    for columns, X in real_tables(dataset, seed):
        for order, rows in orders.items():
            found = read(X.iloc[rows], y[rows])
            lost = found is not None and len(found.y) < len(rows)
            outcome = {"columns": columns, "order": order, "set": dataset.name}
            outcomes.append({**outcome, "refused": found is None, "lost rows": lost})
    return outcomes


def summary(outcomes: pd.DataFrame) -> pd.Series:
    kept, gain = outcomes["kept"], outcomes["gain"]
    counts = {
        "sets": len(kept),
        "undone": (kept <= 1.1).sum(),
        "of those, too far": (kept < 0.75).sum(),
        "refused": kept.isna().sum(),
        "missed": (kept > 1.1).sum(),
    }
    gains = {"gain if undone": gain[kept <= 1.1].mean(), "gain if missed": gain[kept > 1.1].mean()}
    return pd.Series(counts | {name: f"{value:+.3f}" for name, value in gains.items()})


def main(seed: int) -> None:
    datasets = [*map(keel.load, keel.NAMES), *map(uci.load, uci_sets.SETS)]
    oversampled, real = (
        pd.DataFrame(chain(*Parallel(-1)(delayed(measure)(each, seed) for each in datasets)))
        for measure in (oversampled_outcomes, real_outcomes)
    )
    cases = ["form", "sampler", "order"]
    print(oversampled.groupby(cases, sort=False).apply(summary).to_string(), end="\n\n")
    print(oversampled[oversampled["kept"] > 1.1].round(2).to_string(index=False), end="\n\n")
    changed = real.groupby(["columns", "order"], sort=False)[["refused", "lost rows"]]
    print(changed.sum().assign(tables=changed.size()).to_string(), end="\n\n")
    print(real[real["refused"] | real["lost rows"]].to_string(index=False))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
