"""Builds fresh scikit-learn objects from a spec."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from sklearn.base import clone

from imbbench import toolkit
from imbbench.data.dataset import Copies
from imbbench.data.inner_folds import InnerFolds
from imbbench.data.preprocess import Preprocessor, Scale
from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.plugins.entries import resolve
from imbbench.spec.factories import parameter_names
from imbbench.spec.steps import Chain, Spec, Step, map_specs, specs_in
from imbbench.toolkit.fitting import estimators_in
from imbbench.toolkit.samplers import SampleAdapter, SamplerChain
from imbbench.toolkit.scoring import portable


@dataclass(frozen=True)
class Context:
    """The settings that estimators are built with. Facts about rows come later, with `fit`.

    Attributes:
        table: Whether the table as it was read can still be had, for a step that wants it.
    """

    seed: int
    scale: str = "standard"
    copies: Copies = "auto"
    amount: str | None = None
    costs: Costs | None = None
    table: bool = True

    def preprocessor(self) -> Preprocessor:
        return Preprocessor(scale=cast(Scale, self.scale))


def build_pipeline(spec: Spec, context: Context) -> toolkit.Pipeline:
    """The whole spec, preprocessing included."""
    costs = context.costs if any(step.reads_costs for step in spec.steps) else None
    steps = _named_steps(spec, context)
    return toolkit.Pipeline(
        steps if spec.reads_table else [("preprocess", context.preprocessor()), *steps],
        amount=context.amount,
        costs=costs,
        copies=context.copies,
    )


def build_step(step: Step | Chain, context: Context) -> Any:
    """One step with all that is nested in it; of a chain, one object with `fit_resample`."""
    if isinstance(step, Chain):
        return SamplerChain([_clonable(sampler, context) for sampler in step.steps])
    method = step.method
    factory = resolve(method.factory)
    accepted = parameter_names(factory) or ()
    context = replace(context, table=context.table and step.reads_table)
    given = {**method.defaults, **step.default_members, **step.params}
    arguments = map_specs(given, partial(_build_member, context=context))
    arguments |= {name: portable(metric) for name, metric in step.metrics.items()}
    if "random_state" in accepted and arguments.get("random_state") is None:
        arguments["random_state"] = context.seed
    if method.inner_folds and isinstance(arguments.get("cv"), int | None):
        arguments["cv"] = InnerFolds(arguments.get("cv"), context.seed, context.copies)
    if method.raw_input and context.table and context.amount and "amount" in accepted:
        arguments.setdefault("amount", context.amount)
    if method.members and "space" in accepted and "space" not in arguments:
        arguments["space"] = _space(next(specs_in(step.members)), context.table)
    estimator = factory(**arguments)
    # This also reaches the estimators that a factory made by itself.
    for part in estimators_in(estimator):
        if getattr(part, "__dict__", {}).get("random_state", 0) is None:
            part.random_state = context.seed
    if method.kind == "sampler" and not hasattr(estimator, "fit_resample"):
        return SampleAdapter(estimator) if hasattr(estimator, "sample") else estimator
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


def _build_member(spec: Spec, context: Context) -> Any:
    """A nested spec. Where its parent passes on the table, it preprocesses that for itself."""
    if context.table and not spec.reads_table:
        return build_pipeline(spec, context)
    steps = _named_steps(spec, context)
    return toolkit.Pipeline(steps) if len(steps) > 1 else steps[0][1]


def _named_steps(spec: Spec, context: Context) -> list[tuple[str, Any]]:
    context = replace(context, table=context.table and spec.reads_table)
    return [(name, _clonable(step, context)) for name, step in spec.named_steps.items()]


def _clonable(step: Step, context: Context) -> Any:
    """Many third-party samplers fail `clone`; those are built again from their spec instead."""
    estimator = build_step(step, context)
    try:
        clone(estimator)
    except Exception:
        estimator.__sklearn_clone__ = partial(_clonable, step, context)
    return estimator


def _space(spec: Spec, table: bool) -> dict[str, list[Any]]:
    """The registered search spaces, keyed for `set_params`, less what the spec fixes."""
    space: dict[str, list[Any]] = {}
    is_pipeline = len(spec.steps) > 1 or (table and not spec.reads_table)
    for role, step in spec.named_steps.items():
        own = {name: list(values) for name, values in step.method.space.items()}
        if step.method.wrapper:
            ((member, inner),) = step.members.items()
            inside = _space(inner, table and spec.reads_table)
            own |= {f"{member}__{name}": values for name, values in inside.items()}
        prefix = f"{role}__" * is_pipeline
        space |= {prefix + name: own[name] for name in own if name not in step.params}
    return space
