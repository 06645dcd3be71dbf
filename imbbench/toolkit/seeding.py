"""Seeds from a `random_state`, and seeded copies of estimators."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state

type Seed = int | np.random.RandomState | None


def draw_seed(random_state: Seed) -> int:
    """The next integer of the stream that `random_state` is, or starts."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def as_seed(random_state: Any) -> int:
    """An integer as it is; otherwise, one drawn from it."""
    return int(random_state) if isinstance(random_state, Integral) else draw_seed(random_state)


def fresh(member: Any, random_state: Seed = None) -> Any:
    """A copy to fit, in which every unset `random_state` is seeded from the one given."""
    copy = clone(member)
    if random_state is not None:
        seed = as_seed(random_state)
        unset = [
            name
            for name, value in copy.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        copy.set_params(**dict.fromkeys(unset, seed))
    return copy
