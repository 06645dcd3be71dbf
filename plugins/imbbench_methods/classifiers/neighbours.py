"""k nearest neighbours."""

import warnings
from typing import Self

from numpy.typing import ArrayLike
from sklearn.neighbors import KNeighborsClassifier

from imbbench import Adaptation


class KNN(KNeighborsClassifier):
    """scikit-learn's classifier, which here votes among all rows where there are fewer than k."""
