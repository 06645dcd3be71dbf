"""Registers the classifiers."""

from functools import partial

from imbbench import Registry

_CART = "Breiman, Friedman, Olshen and Stone (1984). Classification and Regression Trees"
_TREE_SPACE = {"max_depth": (None, 3, 6), "min_samples_leaf": (1, 5, 10)}


def register(registry: Registry) -> None:
    classifier = partial(registry.classifier, multiclass=True)
    classifier(
        "constant",
        "sklearn.dummy:DummyClassifier",
        summary="Gives every row the training share of positives: the floor for any metric",
        role="baseline",
    )
    classifier(
        "logistic_regression",
        "sklearn.linear_model:LogisticRegression",
        summary="Logistic regression with an L2 penalty",
        citation="Cox (1958). The regression analysis of binary sequences. JRSS B 20(2)",
        defaults={"max_iter": 1000},
        space={"C": (0.01, 0.1, 1.0, 10.0, 100.0)},
    )
    classifier(
        "knn",
        "imbbench_methods.classifiers.adapted:KNN",
        summary="A vote among the 5 nearest training rows",
        citation="Cover and Hart (1967). Nearest neighbor pattern classification. "
        "IEEE Transactions on Information Theory 13(1)",
        space={"n_neighbors": (1, 3, 5, 11, 21), "weights": ("uniform", "distance")},
    )
    classifier(
        "naive_bayes",
        "imbbench_methods.classifiers.adapted:NaiveBayes",
        summary="Gaussian naive Bayes",
        citation="John and Langley (1995). Estimating continuous distributions in Bayesian "
        "classifiers. UAI",
        space={"var_smoothing": (1e-9, 1e-6, 1e-3, 1e-1)},
    )
    classifier(
        "decision_tree",
        "sklearn.tree:DecisionTreeClassifier",
        summary="One unpruned CART tree",
        citation=_CART,
        space=_TREE_SPACE,
    )
    classifier(
        "cart",
        "imbbench_methods.ensembles.forests:RandomForest",
        library="sklearn.tree.DecisionTreeClassifier",
        summary="decision_tree on the ensembles' compiled tree, which suits long tables",
        citation=_CART,
        defaults={"n_estimators": 1, "bootstrap": False, "max_features": None},
        space=_TREE_SPACE,
    )
    classifier(
        "svm",
        "imbbench_methods.classifiers.adapted:SVM",
        summary="Support vector machine with an RBF kernel; gives scores, not probabilities",
        citation="Cortes and Vapnik (1995). Support-vector networks. Machine Learning 20(3)",
        space={"C": (0.1, 1.0, 10.0, 100.0), "gamma": ("scale", 0.01, 1.0)},
    )
    classifier(
        "linear_svm",
        "sklearn.svm:LinearSVC",
        summary="Linear support vector machine; gives scores, not probabilities",
        citation="Fan, Chang, Hsieh, Wang and Lin (2008). LIBLINEAR: a library for large linear "
        "classification. JMLR 9",
        space={"C": (0.01, 0.1, 1.0, 10.0, 100.0)},
    )
    classifier(
        "mlp",
        "sklearn.neural_network:MLPClassifier",
        summary="A neural network with one hidden layer of 100 units",
        citation="Rumelhart, Hinton and Williams (1986). Learning representations by "
        "back-propagating errors. Nature 323",
        space={"alpha": (1e-4, 1e-2, 1.0), "learning_rate_init": (1e-3, 1e-2)},
    )
    classifier(
        "xgboost",
        "imbbench_methods.classifiers.xgb:XGBoost",
        library="xgboost.XGBClassifier",
        summary="Gradient-boosted trees: 100 rounds of depth 6",
        citation="Chen and Guestrin (2016). XGBoost: a scalable tree boosting system. KDD",
        space={
            "max_depth": (6, 3),
            "learning_rate": (0.3, 0.1),
            "min_child_weight": (1, 0.1),
        },
    )
    classifier(
        "lightgbm",
        "imbbench_methods.classifiers.lgbm:LightGBM",
        library="lightgbm.LGBMClassifier",
        summary="Gradient-boosted trees grown leaf by leaf: 100 rounds of 31 leaves",
        citation="Ke, Meng, Finley, Wang, Chen, Ma, Ye and Liu (2017). LightGBM: a highly "
        "efficient gradient boosting decision tree. NeurIPS",
        space={
            "num_leaves": (31, 7),
            "learning_rate": (0.1, 0.03),
            "min_child_samples": (20, 5),
        },
    )
    classifier(
        "catboost",
        "imbbench_methods.classifiers.cat:CatBoost",
        library="catboost.CatBoostClassifier",
        summary="Gradient-boosted symmetric trees: 1,000 rounds of depth 6",
        citation="Prokhorenkova, Gusev, Vorobev, Dorogush and Gulin (2018). CatBoost: unbiased "
        "boosting with categorical features. NeurIPS",
        requires={"catboost": "pip install '.[catboost]', on Python 3.14"},
        space={"depth": (6, 4, 8), "learning_rate": (None, 0.05)},
    )
