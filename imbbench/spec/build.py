"""Builds fresh scikit-learn objects from a spec."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from imblearn.pipeline import Pipeline
from sklearn.base import clone

from imbbench.data.dataset import Copies
from imbbench.data.inner_folds import InnerFolds
from imbbench.data.preprocess import Preprocessor, Scale
from imbbench.errors import InputError, first_line
from imbbench.plugins.entries import resolve
from imbbench.spec.factories import parameter_names
from imbbench.spec.steps import Spec, Step, map_specs, specs_in

ROLES = ("features", "sampler", "model")


@dataclass(frozen=True)
class Context:
    """What a fold gives to the steps that are fitted on it.

    `follow` ties inner folds to the groups or times of the rows that the step will be given.
    """

    seed: int
    scale: str = "standard"
    copies: Copies = "auto"
    amount: str | None = None
    follow: Callable[[InnerFolds], InnerFolds] | None = None

    def preprocessor(self) -> Preprocessor:
        return Preprocessor(scale=cast(Scale, self.scale))


def build_pipeline(spec: Spec, context: Context) -> Pipeline:
    """The whole spec, preprocessing included."""
    steps = _named_steps(spec, context)
    if not spec.model.method.raw_input:
        steps.insert(0, ("preprocess", context.preprocessor()))
    return Pipeline(steps)


def build_step(step: Step, context: Context) -> Any:
    method = step.method
    factory = resolve(method.factory)
    accepted = parameter_names(factory) or ()
    build = build_pipeline if method.raw_input else _build_nested
    given = {**method.defaults, **step.default_members, **step.params}
    arguments = map_specs(given, partial(build, context=context))
    if "random_state" in accepted and arguments.get("random_state") is None:
        arguments["random_state"] = context.seed
    if method.inner_folds and isinstance(arguments.get("cv"), int | None):
        folds = InnerFolds(n_splits=arguments.get("cv"), seed=context.seed, copies=context.copies)
        arguments["cv"] = context.follow(folds) if context.follow else folds
    if method.raw_input and context.amount is not None:
        arguments.setdefault("amount", context.amount)
    if method.members and "space" in accepted and "space" not in arguments:
        arguments["space"] = _space(next(specs_in(step.members)))
    estimator = factory(**arguments)
    _seed_the_rest(estimator, context.seed)
    return estimator


def check_buildable(spec: Spec, context: Context, checked: set[str]) -> None:
    """Refuse what a constructor or a method's own `check_spec` refuses, without fitting."""
    for step in spec.walk():
        if step.text in checked:
            continue
        try:
            getattr(build_step(step, context), "check_spec", lambda: None)()
        except Exception as error:
            cause = first_line(error).removeprefix("ValueError: ").removeprefix("InputError: ")
            raise InputError(f"{step.text}: {cause}") from error
        checked.add(step.text)
    if (role := f"model {spec.model.text}") not in checked:
        model = build_step(spec.model, context)
        scores = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
        if not (scores and hasattr(model, "predict")):
            raise InputError(
                f"{spec.model.text} is no classifier: it needs predict, and predict_proba or "
                "decision_function"
            )
        checked.add(role)


def _build_nested(spec: Spec, context: Context) -> Any:
    steps = _named_steps(spec, context)
    return Pipeline(steps) if len(steps) > 1 else steps[0][1]


def _named_steps(spec: Spec, context: Context) -> list[tuple[str, Any]]:
    return [(role, _clonable(step, context)) for role in ROLES if (step := getattr(spec, role))]


def _clonable(step: Step, context: Context) -> Any:
    """Many third-party samplers fail `clone`; those are built again from their spec instead."""
    estimator = build_step(step, context)
    try:
        clone(estimator)
    except Exception:
        estimator.__sklearn_clone__ = partial(_clonable, step, context)
    return estimator


def _seed_the_rest(estimator: Any, seed: int) -> None:
    """Reach the estimators that a factory made by itself."""
    attributes = getattr(estimator, "__dict__", {})
    if attributes.get("random_state", seed) is None:
        estimator.random_state = seed
    for name, value in attributes.items():
        if not name.startswith("_"):
            _seed_within(value, seed)


def _seed_within(value: Any, seed: int) -> None:
    if isinstance(value, list | tuple):
        for item in value:
            _seed_within(item, seed)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        _seed_the_rest(value, seed)


def _space(spec: Spec) -> dict[str, list[Any]]:
    """The registered search spaces, keyed for `set_params`, less what the spec fixes."""
    space: dict[str, list[Any]] = {}
    for role in ROLES:
        if step := getattr(spec, role):
            own = {name: list(values) for name, values in step.method.space.items()}
            if step.method.wrapper:
                ((member, inner),) = step.members.items()
                own |= {f"{member}__{name}": values for name, values in _space(inner).items()}
            prefix = f"{role}__" if len(spec.steps) > 1 else ""
            space |= {prefix + name: own[name] for name in own if name not in step.params}
    return space
