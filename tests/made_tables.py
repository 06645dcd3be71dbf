"""Seeded tables with a known cause of leakage, or with none."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench import Dataset


def dataset(X, y, **fields):
    classes = tuple(f"c{label}" for label in range(y.max() + 1)) if y.max() > 1 else ()
    X = pd.DataFrame(X).add_prefix("x")
    return Dataset("table", X, y.astype(np.int16), classes=classes, **fields)


def with_columns(table, **columns):
    typed = {
        name: values if isinstance(values, pd.Categorical) else np.asarray(values, dtype=float)
        for name, values in columns.items()
    }
    return replace(table, X=table.X.assign(**typed))


def reordered(table, order):
    return replace(
        table,
        X=table.X.iloc[order].reset_index(drop=True),
        y=table.y[order],
        keys={name: values[order] for name, values in table.keys.items()},
        clocks={name: values[order] for name, values in table.clocks.items()},
    )


def labels(rng, count, shares=(0.85, 0.15)):
    return rng.permutation(np.searchsorted(np.cumsum(shares), (np.arange(count) + 0.5) / count))


def independent(rows=1200, columns=4, signal=0.6, shares=(0.85, 0.15), seed=0):
    rng = np.random.default_rng(seed)
    y = labels(rng, rows, shares)
    return dataset(rng.normal(size=(rows, columns)) + signal * y[:, None], y)


def patients(count=150, visits=6, fixed=4, noisy=0, jitter=0.1, signal=0, seed=0, **options):
    """Shuffled visits. A patient has one label, and `fixed` columns that hardly change."""
    rng = np.random.default_rng(seed)
    patient = rng.permutation(np.repeat(np.arange(count), visits))
    y = labels(rng, count, **options)[patient]
    own = rng.normal(size=(count, fixed))[patient] + rng.normal(0, jitter, (len(y), fixed))
    X = np.hstack([own, rng.normal(size=(len(y), noisy))]) + signal * y[:, None]
    return dataset(X, y, keys={"patient": patient})


def readings(runs=90, length=20, memory=40, seed=0, **options):
    """A slow random walk, and events in runs that have nothing to do with it."""
    rng = np.random.default_rng(seed)
    y = np.repeat(labels(rng, runs, **options), length)
    return dataset(pd.DataFrame(rng.normal(size=(len(y), 4))).ewm(span=memory).mean(), y)
