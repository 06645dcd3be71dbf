"""What is known about a fold's training rows beyond their features and labels."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from imbbench.data.dataset import Copies

if TYPE_CHECKING:
    from imbbench.metrics.costs import Costs


@dataclass(frozen=True, eq=False)
class FoldContext:
    """Facts about the rows that a method is fitted on. Each array has one value a row.

    Attributes:
        groups: Rows that share a number share an inner fold.
        time: Inner folds go forward in this order.
        amounts: The cost of missing each row, were it positive.
        categories: The one-hot blocks of X, as ranges of columns.
        copies: Whether identical rows share an inner fold.
        gap: How long a label takes to arrive, in the units of `time`.
        costs: The run's `--cost`, if it was given.
        synthetic: Marks the rows that a sampler made, or None if there are none. Their group is
            -1, and their time and amount are NaN.

    >>> context = FoldContext(time=np.array([10.0, 20.0, 30.0]))
    >>> context.take([2, 0, -1]).time.tolist()
    [30.0, 10.0, nan]
    """

    groups: np.ndarray | None = None
    time: np.ndarray | None = None
    amounts: np.ndarray | None = None
    categories: tuple[range, ...] = ()
    copies: Copies = "auto"
    gap: float = 0.0
    costs: Costs | None = None
    synthetic: np.ndarray | None = None

    def take(self, rows: ArrayLike) -> Self:
        """The context of the rows at these positions, where -1 stands for a synthetic row."""
        positions = np.asarray(rows)
        made = positions < 0

        def taken(values: np.ndarray | None, unknown: np.generic) -> np.ndarray | None:
            return None if values is None else np.where(made, unknown, values[positions])

        synthetic = made if self.synthetic is None else made | self.synthetic[positions]
        return replace(
            self,
            groups=taken(self.groups, np.int64(-1)),
            time=taken(self.time, np.float64("nan")),
            amounts=taken(self.amounts, np.float64("nan")),
            synthetic=synthetic if synthetic.any() else None,
        )
