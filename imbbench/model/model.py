"""`imbbench.Model`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from imbbench.data.copies import columns_of, row_hashes
from imbbench.data.dataset import Dataset
from imbbench.data.frames import as_frame
from imbbench.data.table import Chunk, TableSchema
from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import find_metric
from imbbench.model import archive
from imbbench.model.card import Card
from imbbench.model.importance import importances
from imbbench.model.trust import Trust
from imbbench.plugins.registry import Registry
from imbbench.toolkit.members import class_scores, gives_probabilities


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted pipeline with its threshold, which reads new tables as the first one was read.

    Each method takes a file, a DataFrame or an array.

    Attributes:
        estimator: The scikit-learn pipeline, preprocessing included.
        card: What was fitted and measured.

    >>> import imbbench
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> results = imbbench.run(X=X, y=X[:, 0] > 1, pipelines="naive_bayes", jobs=1, quiet=True)
    >>> results.fit().predict([[1.5, 0.0], [-1.0, 0.0]]).tolist()
    [1, 0]
    """

    estimator: Any
    card: Card
    registry: Registry = field(repr=False)
    trust: Trust = field(repr=False)

    @property
    def threshold(self) -> float | None:
        return self.card.threshold

    @cached_property
    def schema(self) -> TableSchema:
        whole = TableSchema.from_json(self.card.schema)
        # The run may have found that a column only names rows.
        return replace(
            whole, features=tuple(f for f in whole.features if f.name in self.card.features)
        )

    def scores(self, source: Any) -> np.ndarray:
        """The positive class's score for each row or, of more than two classes, a column each."""
        return self._whole(source)[0]

    def predict_proba(self, source: Any) -> np.ndarray:
        """A column a class, the positive one last. Decision values go through a fitted sigmoid."""
        scores = self.scores(source)
        if self.card.sigmoid:
            slope, intercept = self.card.sigmoid
            logits = slope * scores + intercept
            scores = softmax(logits, axis=1) if self.card.classes else expit(logits)
        return scores if self.card.classes else np.column_stack([1 - scores, scores])

    def predict(self, source: Any) -> np.ndarray:
        """1 for an alert and otherwise 0 or, of more than two classes, each row's label."""
        predictions = self._whole(source)[1]
        if not self.card.classes:
            return predictions
        numbers = pd.to_numeric(pd.Series(self.card.classes), errors="coerce")
        is_numbered = list(numbers.astype(str)) == list(self.card.classes)
        return np.array(numbers if is_numbered else self.card.classes)[predictions]

    def stream(
        self, source: Any, ids: Sequence[str] = ()
    ) -> Iterator[tuple[Chunk, np.ndarray, np.ndarray]]:
        """Each chunk of rows in turn, with its scores and its predicted classes' numbers."""
        for chunk in self.schema.chunks(_table(source), ids):
            yield chunk, *self.outputs(chunk.X)

    def outputs(self, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The scores and the predicted classes' numbers of features that are already read."""
        try:
            scores = class_scores(self.estimator, X, len(self.card.classes) or 2)
            decided = self.estimator.predict(X) if self.threshold is None else None
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{self.card.pipeline} failed: {first_line(error)}") from error
        scores = np.asarray(scores, dtype=np.float64)
        return scores, np.asarray(scores > self.threshold if decided is None else decided, np.int64)

    def explain(
        self, source: Any, y: Any = None, *, metric: str | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """What the metric loses when each column is shuffled: `column, importance, low, high`.

        Args:
            source: Labelled rows, best those that it was not trained on.
            y: Their labels, if `source` lacks them.
            metric: By default, the one that the run ranked by.
        """
        table = _table(source)
        if y is not None:
            table = as_frame(table).assign(**{self.schema.labels.column: pd.Series(y).array})
        return self.explain_rows(self.schema.dataset(table), metric, seed)

    def explain_rows(self, data: Dataset, metric: str | None = None, seed: int = 0) -> pd.DataFrame:
        """As `explain`, of rows that are already read."""
        chosen = find_metric(metric or self.card.metric, self.registry)
        costs = Costs.parse(self.card.cost) if self.card.cost else None
        probabilities = gives_probabilities(self.estimator)
        return importances(self.outputs, data, chosen, costs, probabilities, seed)

    def save(self, path: Path | str) -> None:
        """Write the one file that `imbbench.load_model` and `imbbench predict` read."""
        archive.write(Path(path), self.card, self.estimator, self.trust)

    def _whole(self, source: Any) -> tuple[np.ndarray, np.ndarray]:
        parts = [outputs for _, *outputs in self.stream(source)]
        if not parts:
            raise InputError("the table has no rows to score")
        scores, predictions = map(np.concatenate, zip(*parts, strict=True))
        return scores, predictions

    def __repr__(self) -> str:
        return "\n".join(self.card.lines())

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def digest_of(X: pd.DataFrame) -> str:
    """A hash of the rows, in any order."""
    return f"{int(row_hashes(columns_of(X)).sum()):016x}"


def _table(source: Any) -> Path | str | pd.DataFrame:
    return source if isinstance(source, Path | str) else as_frame(source)
