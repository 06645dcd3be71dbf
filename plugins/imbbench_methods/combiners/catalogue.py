"""Registers the combiners, and the wrappers that go round any spec."""

from imbbench import Registry

_PACKAGE = "imbbench_methods.combiners"
_THESIS = "X. Y. Xu, thesis on classifying imbalanced data"
_THREE_MEMBERS = "[knn, decision_tree, random_forest]"


def register(registry: Registry) -> None:
    _register_combiners(registry)
    _register_wrappers(registry)


def _register_combiners(registry: Registry) -> None:
    registry.ensemble(
        "stacking",
        f"{_PACKAGE}.stacking:Stacking",
        summary="Logistic regression over its members' out-of-fold scores",
        citation="Wolpert (1992). Stacked generalization. Neural Networks 5(2)",
        members={"estimators": _THREE_MEMBERS},
        multiclass=True,
        passes_tables=True,
        inner_folds=True,
    )
    registry.ensemble(
        "voting",
        f"{_PACKAGE}.voting:Voting",
        summary="The mean of its members' probabilities",
        citation="Kittler, Hatef, Duin and Matas (1998). On combining classifiers. "
        "IEEE TPAMI 20(3)",
        members={"estimators": _THREE_MEMBERS},
        multiclass=True,
        passes_tables=True,
        inner_folds=True,
    )
    registry.ensemble(
        "cmaes_ensemble",
        f"{_PACKAGE}.voting:CMAESEnsemble",
        summary="A mean of its members' probabilities, weighted by CMA-ES for out-of-fold F1",
        citation=f"{_THESIS}; Hansen and Ostermeier (2001). Completely derandomized "
        "self-adaptation in evolution strategies. Evolutionary Computation 9(2)",
        reconstruction="The description names no members, objective or budget; these are ours.",
        members={
            "estimators": "[logistic_regression, knn, naive_bayes, decision_tree, random_forest]"
        },
        passes_tables=True,
        inner_folds=True,
    )
    for name, oversample, second_stage in (
        ("tempc", False, "classifies inside it"),
        ("tempc_safe_level", True, "classifies inside it after Safe-Level-SMOTE"),
    ):
        registry.ensemble(
            name,
            f"{_PACKAGE}.tempc:TempC",
            summary=f"One model finds the region round the minority, a second {second_stage}",
            citation=_THESIS,
            reconstruction="The description gives the idea of a temporary class; the region "
            "(each minority row's 5 nearest majority rows) and the product of the stages are ours.",
            defaults={"oversample": True} if oversample else {},
            space={"k_neighbors": (3, 5, 10, 20)},
            members={"estimator": "random_forest"},
        )


def _register_wrappers(registry: Registry) -> None:
    def wrapper(name: str, factory: str, **options: object) -> None:
        options |= {"wrapper": True, "members": {"estimator": None}, "passes_tables": True}
        registry.classifier(name, f"{_PACKAGE}.{factory}", **options)

    wrapper(
        "cost_sensitive",
        "weighting:CostSensitive",
        summary="Weights its model's training rows so that all classes count the same",
        citation="Elkan (2001). The foundations of cost-sensitive learning. IJCAI",
        multiclass=True,
    )
    wrapper(
        "tuned_threshold",
        "threshold:TunedThreshold",
        summary="Moves its model's threshold to the best F1 on inner folds",
        citation="Sheng and Ling (2006). Thresholding for making classifiers cost-sensitive. AAAI",
        metric_parameters=("scoring",),
        role="threshold",
        inner_folds=True,
    )
    wrapper(
        "calibrated",
        "calibration:Calibrated",
        summary="Turns its model's scores into probabilities, by a sigmoid fitted on inner folds",
        citation="Platt (1999). Probabilistic outputs for support vector machines and comparisons "
        "to regularized likelihood methods. Advances in Large Margin Classifiers",
        multiclass=True,
        inner_folds=True,
    )
    wrapper(
        "tuned",
        "search:Tuned",
        summary="Searches its steps' registered spaces for average precision, on inner folds",
        citation="Bergstra and Bengio (2012). Random search for hyper-parameter optimization. "
        "JMLR 13",
        role="tuning",
        multiclass=True,
        metric_parameters=("scoring",),
        inner_folds=True,
    )
    wrapper(
        "min_risk",
        "threshold:MinRisk",
        summary="Alerts where its model's probability times the amount exceeds an alert's cost",
        citation="Correa Bahnsen, Stojanovic, Aouada and Ottersten (2013). Cost sensitive credit "
        "card fraud detection using Bayes minimum risk. ICMLA",
        raw_input=True,
        costs="required",
        role="cost",
    )
    wrapper(
        "one_vs_rest",
        "decomposition:OneVsRest",
        summary="Fits its two-class model for each class against all the others",
        citation="Rifkin and Klautau (2004). In defense of one-vs-all classification. JMLR 5",
        multiclass=True,
        role="decomposition",
    )
    wrapper(
        "one_vs_one",
        "decomposition:OneVsOne",
        summary="Fits its two-class model for each pair of classes, and lets them vote",
        citation="Fürnkranz (2002). Round robin classification. JMLR 2",
        multiclass=True,
        role="decomposition",
    )
