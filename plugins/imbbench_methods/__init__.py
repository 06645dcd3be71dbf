"""The built-in methods. Each is a scikit-learn estimator that also works on its own."""

import imbbench
from imbbench_methods.classifiers import catalogue as classifiers
from imbbench_methods.combiners import catalogue as combiners
from imbbench_methods.ensembles import catalogue as ensembles
from imbbench_methods.features import catalogue as features
from imbbench_methods.samplers import catalogue as samplers


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    for catalogue in (features, samplers, classifiers, ensembles, combiners):
        catalogue.register(registry)
