"""Tries a step's parameters on a toy table, since estimators check them only in `fit`."""

import re
import warnings

import numpy as np

from imbbench.errors import first_line
from imbbench.runner.evaluation import steps
from imbbench.runner.evaluation.state import WorkerState
from imbbench.spec.build import Context, build_step
from imbbench.spec.steps import Step
from imbbench.toolkit import Costs, FoldContext


def objection(text: str, state: WorkerState) -> str:
    """Why the step's parameters suit no data at all; empty if they may suit some."""
    state.start_clock((text,), 0.0)
    step = state.step(text)
    y = (np.arange(80) % 4 == 0).astype(np.int64)
    X = np.random.default_rng(0).normal(size=(80, 4)) + y[:, None]
    actions = {"features": steps.transform, "sampler": steps.resample}
    try:
        with warnings.catch_warnings(action="ignore"):
            estimator = build_step(step, Context(seed=0, table=False))
            rows = steps.Rows(X, y, X.copy(), FoldContext(costs=Costs()))
            actions.get(step.method.kind, steps.predict)(estimator, rows)
    except Exception as error:
        if _blames_a_parameter(error, step):
            return f"{text}: {first_line(error).partition(': ')[2]}"
    return ""


def _blames_a_parameter(error: Exception, step: Step) -> bool:
    # scikit-learn's and imbalanced-learn's parameter errors are both of these at once.
    if isinstance(error, ValueError) and isinstance(error, TypeError):
        return True
    if not isinstance(error, ValueError | TypeError):
        return False
    message = str(error)
    for name, value in step.params.items():
        named = re.search(rf"\b{name}\b", message) or (isinstance(value, str) and value in message)
        # A count may exceed the toy table's rows or columns and still suit the real one.
        may_be_a_count = type(value) is int and value > 0
        if named and not may_be_a_count and isinstance(value, str | int | float):
            return True
    return False
