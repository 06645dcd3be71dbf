"""Conformance checks for plugin authors: `imbbench plugin check`, or in pytest:

@pytest.mark.parametrize("check", imbbench.testing.CHECKS)
def test_conforms(check):
    imbbench.testing.assert_conforms("my_sampler", check)
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from imbbench.errors import first_line, unknown
from imbbench.plugins.loading import load_registry
from imbbench.runner.evaluation import steps
from imbbench.runner.evaluation.steps import BadOutput, Rows
from imbbench.spec.build import Context, build_step
from imbbench.spec.needs import two_class_step
from imbbench.spec.parse import MODELS, parse_any_step
from imbbench.spec.steps import Spec, Step
from imbbench.toolkit import Costs, FoldContext

__all__ = ["CHECKS", "Finding", "assert_conforms", "run_checks"]


@dataclass(frozen=True)
class Finding:
    """`problem` is empty if the check passed."""

    check: str
    problem: str
    fix: str


def run_checks(
    name: str, checks: Sequence[str] = (), plugins: Sequence[object] = ()
) -> Iterator[Finding]:
    """Check a registered method, a dotted path, or either with parameters."""
    registry = load_registry(plugins)
    if name in registry.methods and None in registry.methods[name].members.values():
        # A wrapper is checked around the first plain classifier that has something to tune.
        plain = (m for m in registry.methods.values() if m.kind == "classifier" and not m.members)
        name = f"{name}({next(method.name for method in plain if method.space)})"
    subject = _Subject(parse_any_step(name, registry))
    for check in checks or CHECKS:
        if check not in CHECKS:
            raise unknown("check", check, CHECKS)
        test, fix = _CHECKS[check]
        try:
            with warnings.catch_warnings(action="ignore"):
                test(subject)
            problem = ""
        except BadOutput as error:
            problem = str(error)
        except Exception as error:
            problem = f"raised {first_line(error)}"
        yield Finding(check, problem, fix)
        # Every other check would only repeat a broken contract.
        if problem and check == "contract":
            return


def assert_conforms(name: str, *checks: str, plugins: Sequence[object] = ()) -> None:
    """Raise `AssertionError`, with the fix, unless the method passes these checks, or all."""
    failed = [finding for finding in run_checks(name, checks, plugins) if finding.problem]
    if failed:
        raise AssertionError("\n".join(f"{f.check}: {name} {f.problem}. {f.fix}" for f in failed))


@dataclass(frozen=True)
class _Subject:
    step: Step

    def build(self) -> Any:
        return build_step(self.step, Context(seed=0, amount="amount"))

    def output(self, rows: Rows, estimator: Any = None) -> list[np.ndarray]:
        """What the step makes of the rows; for all but a sampler, its test rows come last."""
        estimator, method = self.build() if estimator is None else estimator, self.step.method
        rows = replace(rows, context=FoldContext(costs=Costs()))
        if method.kind == "sampler":
            sampled = steps.resample(estimator, rows)
            return [sampled.X, sampled.y]
        if method.kind == "features":
            transformed = steps.transform(estimator, rows)
            return [transformed.X, transformed.X_test]
        if self.step.reads_table:
            rows = replace(rows, X=_with_amount(rows.X), X_test=_with_amount(rows.X_test))
        follows = not (self.step.reads_table or self.step.reads_costs)
        found = steps.predict(estimator, rows, labels_follow_scores=follows, renumber=False)
        return [np.column_stack([found.scores, found.labels])]


def _with_amount(X: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X).add_prefix("x").assign(amount=100 * abs(X[:, 0]))


def _table(minority: int = 30, gap: float = 1.5) -> Rows:
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1], [150, minority]))
    X_test = rng.normal(size=(40, 4)) + gap * (np.arange(40) % 2)[:, None]
    return Rows(rng.normal(size=(len(y), 4)) + gap * y[:, None], y, X_test)


def _same(first: Sequence[np.ndarray], second: Sequence[np.ndarray]) -> bool:
    pairs = zip(first, second, strict=True)
    return all(a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-7) for a, b in pairs)


def _contract(subject: _Subject) -> None:
    subject.output(_table())


def _cloning(subject: _Subject) -> None:
    subject.output(_table(), clone(subject.build()))


def _seeding(subject: _Subject) -> None:
    if not _is_repeatable(subject):
        raise BadOutput("gave two results for one seed")


def _inputs_untouched(subject: _Subject) -> None:
    rows, original = _table(), _table()
    subject.output(rows)
    if not _same([rows.X, rows.y, rows.X_test], [original.X, original.y, original.X_test]):
        raise BadOutput("changed the arrays that it was given")


def _tiny_minority(subject: _Subject) -> None:
    subject.output(_table(minority=3, gap=4.0))


def _constant_columns(subject: _Subject) -> None:
    rows = _table()
    rows.X[:, 1:3] = rows.X_test[:, 1:3] = (0.0, 7.0)
    subject.output(rows)


def _independent_rows(subject: _Subject) -> None:
    if subject.step.method.kind == "sampler":
        return
    among_others, rows = subject.output(_table())[-1], _table()
    among_outliers = np.vstack([rows.X_test[:5], 10 * rows.X_test[5:20] + 20])
    changed = subject.output(replace(rows, X_test=among_outliers))[-1]
    # Two fits that differ anyway prove nothing here, and `seeding` reports them.
    if not _same([among_others[:5]], [changed[:5]]) and _is_repeatable(subject):
        raise BadOutput("gave a test row another value when the other test rows changed")


def _multiclass(subject: _Subject) -> None:
    if two_class_step(Spec(subject.step)):
        return
    rng = np.random.default_rng(0)
    y, y_test = rng.permutation(np.repeat([0, 1, 2, 3], [90, 45, 25, 20])), np.arange(40) % 4
    # With no overlap at all, the votes of boosted stumps tie.
    X, X_test = (rng.normal(size=(len(each), 4)) + 4 * np.eye(4)[each] for each in (y, y_test))
    # A training fold may lack a class.
    for kept in (y >= 0, y != 1):
        output = subject.output(Rows(X[kept], y[kept], X_test.copy(), n_classes=4))
        kind, trained = subject.step.method.kind, set(y[kept])
        if kind == "sampler" and set(output[1]) != trained:
            raise BadOutput("lost one of several classes that lie far apart")
        if kind in MODELS and len(predicted := set(output[0][:, -1])) == 2:
            raise BadOutput(f"predicted {len(predicted)} of {len(trained)} well-separated classes")


def _is_repeatable(subject: _Subject) -> bool:
    return _same(subject.output(_table()), subject.output(_table()))


_CHECKS: dict[str, tuple[Callable[[_Subject], None], str]] = {
    "contract": (
        _contract,
        "A sampler's fit_resample returns finite (X, y) with both classes; a feature step has "
        "fit_transform and transform, which keep the rows; a model has fit, predict, and "
        "predict_proba (columns as in classes_) or decision_function.",
    ),
    "cloning": (
        _cloning,
        "Inherit from sklearn.base.BaseEstimator, and let __init__ store each argument, "
        "unchanged, under its own name.",
    ),
    "seeding": (
        _seeding,
        "Take a random_state parameter, and draw all random numbers from a generator made of it.",
    ),
    "inputs_untouched": (_inputs_untouched, "Copy X and y before changing them."),
    "tiny_minority": (
        _tiny_minority,
        "A training fold may hold three minority rows. Shrink neighbour and fold counts to fit, "
        "and say so with warnings.warn(..., imbbench.Adaptation).",
    ),
    "constant_columns": (
        _constant_columns,
        "A column may be constant in a fold. Do not divide by its spread or invert a singular "
        "covariance.",
    ),
    "independent_rows": (
        _independent_rows,
        "Learn means, ranks and neighbours in fit, never from the rows being scored.",
    ),
    "multiclass": (
        _multiclass,
        "A method registered with multiclass=True gets class numbers from 0, some of which a "
        "training fold may lack. Give a column of scores for each of classes_, or drop the claim.",
    ),
}
CHECKS = tuple(_CHECKS)
