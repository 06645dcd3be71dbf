"""Training and test rows for the tests of classifiers, combiners and features."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import imbbench
from imbbench.data.preprocess import Preprocessor
from imbbench.data.splits import make_split
from imbbench.plugins.loading import load_registry
from imbbench.runner.batching import job_of
from imbbench.runner.evaluation.evaluate import evaluate
from imbbench.runner.evaluation.staging import stage
from imbbench.runner.evaluation.state import WorkerState
from imbbench.runner.evaluation.task import Setup, Task
from imbbench.spec.parse import parse
from imbbench_suites import keel


@cache
def keel_fold(name):
    """Training rows, their labels, test rows and their labels, as a run prepares them."""
    dataset = keel.load(name)
    fold = make_split(dataset).folds[0]
    prepare = Preprocessor().fit(dataset.X.iloc[fold.train])
    X, y = prepare.transform(dataset.X), dataset.y.astype(int)
    return X[fold.train], y[fold.train], X[fold.test], y[fold.test]


class Plugin:
    """A plugin whose hook is `register(registry)`."""

    def __init__(self, register):
        self.register = register

    @imbbench.hookimpl
    def imbbench_register(self, registry):
        self.register(registry)


def evaluated(dataset, split, specs, register=lambda registry: None, costs=None):
    """The outcomes on the split's last fold, as a worker makes them, but in this process."""
    registry = load_registry([Plugin(register)])
    jobs = tuple(job_of(parse(spec, registry)) for spec in specs)
    with (
        patch("imbbench.runner.evaluation.state.load_registry", return_value=registry),
        patch("imbbench.runner.evaluation.state.event"),
        TemporaryDirectory() as folder,
    ):
        state = WorkerState(Setup("test", (), {}, "none", 600, costs), lambda message: None)
        stage(dataset, split, Path(folder, "staged"))
        task = Task(dataset.name, Path(folder, "staged"), len(split.folds) - 1, jobs)
        outcomes = {outcome.spec: outcome for outcome in evaluate(task, state)}
    return [outcomes[job.spec] for job in jobs]


def awkward_tables():
    """Training sets that have broken other implementations, by name."""
    X = np.random.default_rng(0).normal(size=(60, 3))
    y = (np.arange(60) < 10).astype(int)
    return {
        "a constant column": (np.c_[X, np.full(60, 1e6)], y),
        "only constant columns": (np.zeros((60, 2)), y),
        "mostly one row": (np.where(np.arange(60)[:, None] % 3, 0.0, X), y),
        "one minority row repeated": (np.where(y[:, None], X[0], X), y),
        "two minority rows": (X[8:], y[8:]),
        "one minority row": (X[9:], y[9:]),
        "four rows": (X[8:12], y[8:12]),
        "more columns than rows": (X.T.reshape(6, 30), np.array([1, 1, 0, 0, 0, 0])),
    }
