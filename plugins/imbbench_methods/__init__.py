"""The built-in methods. Each is a scikit-learn estimator that also works on its own."""

import imbbench
from imbbench_methods.blend import catalogue as blend
from imbbench_methods.classifiers import catalogue as classifiers
from imbbench_methods.combiners import catalogue as combiners
from imbbench_methods.ensembles import catalogue as ensembles
from imbbench_methods.features import catalogue as features
from imbbench_methods.samplers import catalogue as samplers

UNDEFINED = {
    "RIFBoost": "Known from an abstract alone, which gives no algorithm.",
    "N-SMOTE": "Named in a survey of fraud detection; no definition could be found.",
    "kNN-SMOTE-LSTM": (
        "Its LSTM reads each card's history, and the public data has no card identifiers. "
        "The sampling half is knn_smote."
    ),
}


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    registry.sampler(
        "none", "imblearn:FunctionSampler", summary="Leaves the rows as they are", multiclass=True
    )
    for name, reason in UNDEFINED.items():
        registry.undefined(name, reason)
    for catalogue in (features, samplers, classifiers, ensembles, combiners, blend):
        catalogue.register(registry)
