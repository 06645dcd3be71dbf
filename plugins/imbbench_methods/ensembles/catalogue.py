"""Registers the ensembles."""

from imbbench import Registry

_PACKAGE = "imbbench_methods.ensembles"
_EXPLORATORY = (
    "Liu, Wu and Zhou (2009). Exploratory undersampling for class-imbalance learning. "
    "IEEE Transactions on Systems, Man, and Cybernetics, Part B 39(2)."
)
_FOREST_SPACE = {"max_features": ["sqrt", 0.5], "min_samples_leaf": [1, 3, 10]}
_BAGGING_SPACE = {"n_estimators": [10, 50], "min_samples_leaf": [1, 3, 10]}
_BOOSTING_SPACE = {"max_depth": [1, 3, 5], "learning_rate": [0.3, 1.0]}


def register(registry: Registry) -> None:
    _forests(registry)
    _bagging(registry)
    _boosting(registry)
    _resampling_boosters(registry)
    _cascades(registry)


def _forests(registry: Registry) -> None:
    registry.ensemble(
        "random_forest",
        f"{_PACKAGE}.forests:RandomForest",
        summary="100 trees on bootstrap samples, with random columns at each split",
        citation="Breiman (2001). Random forests. Machine Learning 45(1).",
        space=_FOREST_SPACE,
        multiclass=True,
        library="sklearn.ensemble.RandomForestClassifier",
    )
    registry.ensemble(
        "extra_trees",
        f"{_PACKAGE}.forests:ExtraTrees",
        summary="100 trees with random thresholds",
        citation="Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. "
        "Machine Learning 63(1).",
        space=_FOREST_SPACE,
        multiclass=True,
        library="sklearn.ensemble.ExtraTreesClassifier",
    )
    registry.ensemble(
        "balanced_random_forest",
        f"{_PACKAGE}.forests:BalancedRandomForest",
        summary="A random forest whose trees draw equally from every class",
        citation="Chen, Liaw and Breiman (2004). Using random forest to learn imbalanced data. "
        "Technical report 666, University of California, Berkeley.",
        space=_FOREST_SPACE,
        multiclass=True,
        library="imblearn.ensemble.BalancedRandomForestClassifier",
    )


def _bagging(registry: Registry) -> None:
    registry.ensemble(
        "bagging",
        f"{_PACKAGE}.bagging:Bagging",
        summary="10 full trees on bootstrap samples",
        citation="Breiman (1996). Bagging predictors. Machine Learning 24(2).",
        space=_BAGGING_SPACE,
        multiclass=True,
        library="sklearn.ensemble.BaggingClassifier",
    )
    registry.ensemble(
        "balanced_bagging",
        f"{_PACKAGE}.bagging:BalancedBagging",
        summary="Bagging with each bootstrap sample randomly undersampled",
        citation="Lemaître, Nogueira and Aridas (2017). Imbalanced-learn: a Python toolbox to "
        "tackle the curse of imbalanced datasets in machine learning. JMLR 18(17).",
        space=_BAGGING_SPACE,
        multiclass=True,
        library="imblearn.ensemble.BalancedBaggingClassifier",
    )
    registry.ensemble(
        "smote_bagging",
        f"{_PACKAGE}.bagging:SmoteBagging",
        summary="Bagging on samples balanced by a varying mix of copies and SMOTE",
        citation="Wang and Yao (2009). Diversity analysis on imbalanced data sets by using "
        "ensemble models. IEEE Symposium on Computational Intelligence and Data Mining.",
        space=_BAGGING_SPACE,
        multiclass=True,
    )
    registry.ensemble(
        "easy_ensemble",
        f"{_PACKAGE}.bagging:EasyEnsemble",
        summary="AdaBoost on each of 10 random undersamples",
        citation=_EXPLORATORY,
        space={"max_depth": [1, 3], "n_rounds": [10, 50]},
        multiclass=True,
        library="imblearn.ensemble.EasyEnsembleClassifier",
    )
    registry.ensemble(
        "partition_ensemble",
        f"{_PACKAGE}.bagging:PartitionEnsemble",
        summary="One tree for each minority-sized part of the majority",
        citation="Chan and Stolfo (1998). Toward scalable learning with non-uniform class and "
        "cost distributions: a case study in credit card fraud detection. KDD.",
        space={"min_samples_leaf": [1, 3, 10]},
    )
    registry.ensemble(
        "self_paced_ensemble",
        f"{_PACKAGE}.self_paced:SelfPacedEnsemble",
        summary="50 trees on undersamples that move from easy majority rows to hard ones",
        citation="Liu, Cao, Gao, Bian, Chen, Chang and Liu (2020). Self-paced ensemble for "
        "highly imbalanced massive data classification. ICDE.",
        space={"k_bins": [5, 10, 20], "min_samples_leaf": [1, 3]},
    )


def _boosting(registry: Registry) -> None:
    registry.ensemble(
        "adaboost",
        f"{_PACKAGE}.boosting:AdaBoost",
        summary="Discrete AdaBoost on 50 stumps",
        citation="Freund and Schapire (1997). A decision-theoretic generalization of on-line "
        "learning and an application to boosting. Journal of Computer and System Sciences 55(1).",
        space=_BOOSTING_SPACE,
        multiclass=True,
        library="sklearn.ensemble.AdaBoostClassifier",
    )
    registry.ensemble(
        "adacost",
        f"{_PACKAGE}.boosting:AdaCost",
        summary="AdaBoost in which a minority row's errors cost more",
        citation="Fan, Stolfo, Zhang and Chan (1999). AdaCost: misclassification cost-sensitive "
        "boosting. ICML.",
        space=_BOOSTING_SPACE,
    )
    registry.ensemble(
        "gradient_boosting",
        "sklearn.ensemble:GradientBoostingClassifier",
        summary="scikit-learn's gradient boosting: 100 trees of depth 3",
        citation="Friedman (2001). Greedy function approximation: a gradient boosting machine. "
        "Annals of Statistics 29(5).",
        space={"max_depth": [2, 3, 5], "learning_rate": [0.03, 0.1, 0.3]},
        multiclass=True,
    )


def _resampling_boosters(registry: Registry) -> None:
    booster = f"{_PACKAGE}.boosting:ResamplingBoost"
    registry.ensemble(
        "smote_boost",
        booster,
        defaults={"resampling": "smote"},
        summary="Boosting with fresh SMOTE rows in every round",
        citation="Chawla, Lazarevic, Hall and Bowyer (2003). SMOTEBoost: improving prediction of "
        "the minority class in boosting. PKDD.",
        space=_BOOSTING_SPACE,
        multiclass=True,
    )
    registry.ensemble(
        "msmote_boost",
        booster,
        defaults={"resampling": "msmote"},
        summary="Boosting with fresh MSMOTE rows in every round",
        citation="Hu, Liang, Ma and He (2009). MSMOTE: improving classification performance when "
        "training data is imbalanced. Workshop on Computer Science and Engineering.",
        space=_BOOSTING_SPACE,
        multiclass=True,
    )
    registry.ensemble(
        "rus_boost",
        booster,
        defaults={"resampling": "under"},
        summary="Boosting on a fresh random undersample in every round",
        citation="Seiffert, Khoshgoftaar, Van Hulse and Napolitano (2010). RUSBoost: a hybrid "
        "approach to alleviating class imbalance. IEEE Transactions on Systems, Man, and "
        "Cybernetics, Part A 40(1).",
        space=_BOOSTING_SPACE,
        multiclass=True,
        library="imblearn.ensemble.RUSBoostClassifier",
    )
    registry.ensemble(
        "gan_adaboost",
        booster,
        defaults={"resampling": "gan"},
        summary="GAN-AdaBoost-DT: boosting with fresh rows from a GAN in every round",
        citation="Mo, Gai and Fan (2019). GAN-AdaBoost-DT. "
        "doi:10.11772/j.issn.1001-9081.2018061382",
        space=_BOOSTING_SPACE,
        requires={"torch": 'pip install ".[gan]"'},
        reconstruction="The description available to us gives neither the networks nor the weight "
        "update. We train the `gan` sampler's networks once and boost as SMOTEBoost does.",
    )


def _cascades(registry: Registry) -> None:
    variants = {
        "balance_cascade": ("adaboost", False, False),
        "xbc": ("xgboost", False, False),
        "abbc": ("adaboost", True, False),
        "bcascade": ("xgboost", True, False),
        "bs_abc": ("adaboost", True, True),
        "bs_bc": ("xgboost", True, True),
    }
    for name, (booster, bootstrap, borderline) in variants.items():
        stages = "AdaBoost" if booster == "adaboost" else "XGBoost"
        is_original = name == "balance_cascade"
        registry.ensemble(
            name,
            f"{_PACKAGE}.cascade:BalanceCascade",
            defaults={"booster": booster, "bootstrap": bootstrap, "borderline": borderline},
            summary=f"{stages} stages that drop the easy majority rows"
            + ", on a bootstrapped minority" * bootstrap
            + " doubled by Borderline-SMOTE" * borderline,
            citation=_EXPLORATORY
            + ("" if is_original else " The variant is from M. Zhang's thesis."),
            space={"n_estimators": [4, 10], "max_depth": [1, 3]},
        )
