import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier

from imbbench.data.preprocess import Preprocessor
from imbbench_suites import keel


@pytest.fixture(scope="session")
def skewed():
    """270 majority rows and 30 minority rows that overlap."""
    rng = np.random.default_rng(0)
    y = (rng.permutation(300) < 30).astype(int)
    return rng.normal(size=(300, 6)) + 0.6 * y[:, None], y


@pytest.fixture(scope="session")
def pima():
    """Training and test halves of a real table."""
    dataset = keel.load("pima")
    X, y = Preprocessor().fit_transform(dataset.X), dataset.y.astype(int)
    return X[::2], y[::2], X[1::2], y[1::2]


@pytest.fixture(scope="session")
def four_classes():
    """Training and test rows of four overlapping classes, of 60, 200, 20 and 100 rows in each."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1, 2, 3], [60, 200, 20, 100]))
    X, X_test = rng.normal(size=(2, len(y), 6)) + 1.5 * np.eye(6)[y]
    return X, y, X_test, y


@pytest.fixture
def spy():
    """A small tree, and the list to which its clones add each fit's (X, y, weights)."""
    fits = []

    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            fits.append((X, y, np.ones(len(y)) if sample_weight is None else sample_weight))
            self.tree_ = DecisionTreeClassifier(max_depth=2, random_state=0)
            self.tree_.fit(X, y, sample_weight)
            return self

        def predict_proba(self, X):
            return self.tree_.predict_proba(X)

        def predict(self, X):
            return self.tree_.predict(X)

    return Spy(), fits
