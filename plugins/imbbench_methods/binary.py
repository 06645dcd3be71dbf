"""What the two-class estimators share: labels in, labels and probabilities out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d


def encode_labels(y: ArrayLike) -> tuple[np.ndarray, int, np.ndarray]:
    """The two labels in order, the place of the positive one, and y with 1 for that label.

    Of 0/1 or -1/1, the positive label is 1. Of any other two it is the rarer, or on a tie the
    greater.
    """
    labels = column_or_1d(y, warn=True)
    if labels.dtype.kind not in "biu":
        check_classification_targets(labels)
    classes, counts = np.unique(labels, return_counts=True)
    if len(classes) > 2:
        raise ValueError(f"Only binary classification is supported; y has {len(classes)} classes")
    if len(classes) < 2:
        raise ValueError("the training rows hold only one class")
    positive = int(classes[1] == 1 or counts[1] <= counts[0])
    return classes, positive, (labels == classes[positive]).astype(np.intp)


class TwoClassEstimator(ClassifierMixin, BaseEstimator):
    """Lets a subclass work with 1 for the positive label and 0 for the other."""

    def _encoded(self, y: ArrayLike) -> np.ndarray:
        self.classes_, self.positive_, encoded = encode_labels(y)
        return encoded

    def _labels(self, is_positive: np.ndarray) -> np.ndarray:
        return self.classes_[np.where(is_positive, self.positive_, 1 - self.positive_)]

    def _both_columns(self, probability: Any) -> np.ndarray:
        columns = np.empty((len(probability), 2))
        columns[:, self.positive_] = probability
        columns[:, 1 - self.positive_] = 1 - columns[:, self.positive_]
        return columns

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
