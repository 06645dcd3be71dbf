"""A pipeline that hands the fold's context from step to step."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn import pipeline

from imbbench.data.context import FoldContext
from imbbench.data.dataset import Copies
from imbbench.errors import InputError
from imbbench.metrics.costs import Costs
from imbbench.toolkit.fitting import call_with_context, wants_context
from imbbench.toolkit.tracking import after_features, after_sampling


class Pipeline(pipeline.Pipeline):
    """imbalanced-learn's pipeline, whose `fit` also takes a `FoldContext`.

    Each step that asks gets the context of the rows that reach it.

    Args:
        amount: The column of X that holds each row's amount, where the context has none.
        costs, copies: As in `FoldContext`, where the context leaves them unset.

    >>> import imbbench
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) % 5 == 0
    >>> model = imbbench.pipeline("tuned_threshold(smote+knn)")
    >>> model.fit(X, y, context=FoldContext(groups=np.arange(100) // 10)).classes_.tolist()
    [False, True]
    """

    steps: list[tuple[str, Any]]

    def __init__(
        self,
        steps: list[tuple[str, Any]],
        *,
        amount: str | None = None,
        costs: Costs | None = None,
        copies: Copies = "auto",
        transform_input: list[str] | None = None,
        memory: Any = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, transform_input=transform_input, memory=memory, verbose=verbose)
        self.amount = amount
        self.costs = costs
        self.copies = copies

    def fit(self, X: Any, y: Any = None, context: FoldContext | None = None, **params: Any) -> Self:
        """Fit every step. `params` are keywords of their own, as `model__sample_weight` is."""
        if not any(wants_context(step) for _, step in self.steps):
            return super().fit(X, y, **params)
        self.steps = list(self.steps)
        self._validate_steps()
        if strays := [key for key in params if key.partition("__")[0] not in self.named_steps]:
            raise InputError(f"{strays[0]} names no step; write it as in model__{strays[0]}")

        def own(name: str) -> dict[str, Any]:
            prefix = f"{name}__"
            return {k.removeprefix(prefix): v for k, v in params.items() if k.startswith(prefix)}

        context = self._completed(context or FoldContext(), X)
        *earlier, (last_name, model) = self.steps
        for place, (name, step) in enumerate(earlier):
            if step is None or step == "passthrough":
                continue
            is_read = any(wants_context(later) for _, later in self.steps[place + 1 :])
            before = X
            if hasattr(step, "fit_resample"):
                X, y = call_with_context(step, "fit_resample", X, y, context, **own(name))
                context = after_sampling(context, step, before, X) if is_read else FoldContext()
            else:
                X = call_with_context(step, "fit_transform", X, y, context, **own(name))
                context = after_features(context, step, before, X) if is_read else FoldContext()
        call_with_context(model, "fit", X, y, context, **own(last_name))
        return self

    def __sklearn_is_fitted__(self) -> bool:
        # A model needs only `fit` and `predict`, and then scikit-learn cannot tell.
        return not hasattr(self.steps[-1][1], "__sklearn_tags__") or super().__sklearn_is_fitted__()

    def _completed(self, context: FoldContext, X: Any) -> FoldContext:
        amounts = context.amounts
        if amounts is None and isinstance(X, pd.DataFrame) and self.amount in X.columns:
            amounts = X[self.amount].to_numpy(dtype=np.float64, na_value=np.nan)
        copies = self.copies if context.copies == "auto" else context.copies
        return replace(context, amounts=amounts, costs=context.costs or self.costs, copies=copies)
