"""What a spec needs of the data, so that a run can refuse it before any work."""

from sklearn.utils import get_tags

from imbbench.errors import InputError
from imbbench.spec.build import Context, build_step
from imbbench.spec.factories import DOTTED
from imbbench.spec.steps import Spec, Step
from imbbench.toolkit.samplers import SampleAdapter


def needs_amount(spec: Spec) -> bool:
    """Whether it can be fitted only with an amount column or with `--cost`."""
    return any(
        (step.method.costs == "required" and "amount" not in step.params) or step.scores_by_cost
        for step in spec.walk()
    )


def reads_costs(spec: Spec) -> bool:
    """Whether `--cost` can change its result. No other spec is told the costs."""
    return any(step.reads_costs for step in spec.steps)


def two_class_step(spec: Spec) -> Step | None:
    """The first step that would be given many classes and takes only two, if there is one."""
    for step in spec.steps:
        if not _takes_many(step):
            return step
        for nested in () if step.method.role == "decomposition" else step.nested:
            if found := two_class_step(nested):
                return found
    return None


def require_multiclass(spec: Spec) -> None:
    """Refuse a spec that takes only two classes, and name the remedy."""
    if step := two_class_step(spec):
        raise InputError(
            f"{step.text} takes only two classes: write one_vs_rest({spec.text}) or "
            "one_vs_one(...), or name the positive class with --positive"
        )


def _takes_many(step: Step) -> bool:
    """Its entry must claim so, and its scikit-learn tags must not deny it."""
    if not (step.method.multiclass or step.method.owner == DOTTED):
        return False
    try:
        built = build_step(step, Context(seed=0))
        tags = get_tags(built.sampler if isinstance(built, SampleAdapter) else built)
    except AttributeError:
        return step.method.multiclass
    except Exception:
        # `check_buildable` says what is wrong with it.
        return True
    return tags.classifier_tags is None or tags.classifier_tags.multi_class
