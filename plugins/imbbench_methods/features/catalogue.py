"""Registers the feature steps."""

from imbbench import Registry

_SCORES = "imbbench_methods.features.anomaly:AnomalyScores"
_SCORES_AS_FEATURES = (
    "Micenková, McWilliams and Assent (2014). Learning outlier ensembles: the best of both "
    "worlds, supervised and unsupervised. KDD ODD² workshop."
)


def register(registry: Registry) -> None:
    registry.features(
        "pca",
        "sklearn.decomposition:PCA",
        summary="Replaces the columns by the principal components that hold 95% of the variance",
        citation="Pearson (1901). On lines and planes of closest fit to systems of points in "
        "space. Philosophical Magazine 2(11).",
        defaults={"n_components": 0.95},
        space={"n_components": (0.8, 0.95, 0.99)},
        multiclass=True,
    )
    registry.features(
        "pca_score",
        _SCORES,
        summary="Adds each row's Mahalanobis distance along the principal components",
        citation="Shyu, Chen, Sarinnapakorn and Chang (2003). A novel anomaly detection scheme "
        "based on principal component classifier. ICDM workshop.",
        defaults={"detectors": ("pca",)},
        multiclass=True,
    )
    registry.features(
        "lof_score",
        _SCORES,
        summary="Adds each row's local outlier factor",
        citation="Breunig, Kriegel, Ng and Sander (2000). LOF: identifying density-based local "
        "outliers. SIGMOD.",
        defaults={"detectors": ("lof",)},
        space={"n_neighbors": (10, 20, 50)},
        multiclass=True,
    )
    registry.features(
        "hbos_score",
        _SCORES,
        summary="Adds each row's histogram-based outlier score",
        citation="Goldstein and Dengel (2012). Histogram-based outlier score (HBOS): a fast "
        "unsupervised anomaly detection algorithm. KI.",
        defaults={"detectors": ("hbos",)},
        space={"n_bins": (5, 10, 20)},
        multiclass=True,
    )
    registry.features(
        "mcd_score",
        _SCORES,
        summary="Adds each row's robust distance under the minimum covariance determinant",
        citation="Rousseeuw and Van Driessen (1999). A fast algorithm for the minimum covariance "
        "determinant estimator. Technometrics 41(3).",
        defaults={"detectors": ("mcd",)},
        multiclass=True,
    )
    registry.features(
        "anomaly_scores",
        _SCORES,
        summary="Adds the PCA, LOF, HBOS and MCD scores, or those of any pyod detectors",
        citation=_SCORES_AS_FEATURES,
        multiclass=True,
    )
    registry.features(
        "greedy_anomaly_scores",
        "imbbench_methods.features.greedy:GreedyAnomalyScores",
        summary="Adds those anomaly scores that raise a classifier's inner average precision",
        citation=_SCORES_AS_FEATURES,
        reconstruction="The description says only that a classifier picks features greedily; "
        "the classifier, the measure and the stopping rule are ours.",
        inner_folds=True,
    )
