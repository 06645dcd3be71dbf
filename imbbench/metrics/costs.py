"""What misses and alerts cost."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from imbbench.errors import InputError

DEFAULT_ALERT_COST = 10.0


@dataclass(frozen=True)
class Costs:
    """`--cost FN:FP`.

    >>> Costs.parse("20:1")
    Costs(miss=20.0, alert=1.0)
    """

    miss: float = 1.0
    alert: float = DEFAULT_ALERT_COST

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            miss, alert = map(float, text.split(":"))
        except ValueError:
            miss = alert = math.nan
        if not (0 < miss < math.inf and 0 < alert < math.inf):
            raise InputError(f"--cost takes two positive numbers as FN:FP, like 20:1, not {text!r}")
        return cls(miss, alert)


def row_costs(
    labels: np.ndarray, amounts: np.ndarray | None, costs: Costs | None
) -> tuple[np.ndarray, np.ndarray] | None:
    """What each row costs if it passes, and if it is alerted; None without amounts or costs.

    Without amounts a miss costs FN and a false alarm FP. With them a miss costs FN × its amount
    (nothing where that is missing) and every alert, right or wrong, costs FP.
    """
    positive = labels == 1
    if amounts is not None:
        costs = costs or Costs()
        return costs.miss * np.nan_to_num(amounts) * positive, np.full(len(labels), costs.alert)
    return None if costs is None else (costs.miss * positive, costs.alert * ~positive)
