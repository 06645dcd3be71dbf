"""Registers `auto_blend`."""

from imbbench import Registry


def register(registry: Registry) -> None:
    registry.ensemble(
        "auto_blend",
        "imbbench_methods.blend.estimator:AutoBlend",
        summary="The one to try first: boosting, trees and smooth models, blended on inner folds",
        citation="After Breiman (1996), Stacked regressions, Machine Learning 24; Prokhorenkova et "
        "al. (2018), CatBoost: unbiased boosting with categorical features, NeurIPS",
        inner_folds=True,
        raw_input=True,
        multiclass=True,
        metric_parameters=("scoring",),
        costs="optional",
    )
