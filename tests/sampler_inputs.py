"""Tables and helpers that the samplers' tests share."""

import warnings
from importlib.util import find_spec

import numpy as np
import pytest

import imbbench
from imbbench.plugins.entries import resolve
from imbbench_methods.samplers import catalogue

REGISTRY = imbbench.Registry()
catalogue.register(REGISTRY)
NAMES = sorted(REGISTRY.methods)
MULTICLASS = [name for name in NAMES if REGISTRY.methods[name].multiclass]


def sampler(name, **parameters):
    """A registered sampler with a fixed seed; the GAN trains only briefly."""
    if not all(map(find_spec, REGISTRY.methods[name].requires)):
        pytest.skip(f"{name} needs an optional package")
    built = resolve(REGISTRY.method(name).factory)()
    presets = {"random_state": 0, "n_steps": 5}
    own = built.get_params()
    return built.set_params(**{k: v for k, v in presets.items() if k in own} | parameters)


def blobs(majority=200, minority=30, columns=3, apart=1.5, seed=0):
    """Two Gaussian classes in shuffled order, with no tied distances."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], [majority, minority]))
    X = rng.normal(size=(len(y), columns))
    X[y == 1, 0] += apart
    return X, y


def classes(sizes, labels=None, apart=2.0, seed=0):
    """Gaussian classes of these sizes, each shifted along a column of its own."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = rng.normal(size=(len(y), len(sizes))) + apart * np.eye(len(sizes))[y]
    return X, y if labels is None else np.array(labels)[y]


def line(minority, majority):
    """A table of one column, minority rows first."""
    X = np.array([*minority, *majority], dtype=float)[:, None]
    return X, np.repeat([1, 0], [len(minority), len(majority)])


def resample(estimator, X, y):
    """The resampled rows, their labels, and the notes as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        X_out, y_out = estimator.fit_resample(X, y)
    notes = [str(item.message) for item in caught if item.category is imbbench.Adaptation]
    return X_out, y_out, "; ".join(notes)


def new_rows(estimator, X, y):
    """The rows that an oversampler appends, after checking that the others are untouched."""
    X_out, y_out, _ = resample(estimator, X, y)
    np.testing.assert_array_equal(X_out[: len(X)], X)
    assert (y_out[len(X) :] == 1).all()
    return X_out[len(X) :]
