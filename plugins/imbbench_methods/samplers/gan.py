"""An oversampler that draws minority rows from a generative adversarial network."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from imbbench.toolkit import require_count
from imbbench_methods.samplers.adapt import note
from imbbench_methods.samplers.generators import RowGenerator
from imbbench_methods.samplers.oversampler import Oversampler

_FEWEST_TO_TRAIN = 5


@dataclass
class GanGenerator(RowGenerator):
    """A GAN trained on the standardised minority rows alone. It draws inside their range."""

    n_steps: int = 1000
    batch_size: int = 64
    hidden_units: int = 64
    noise_size: int = 16
    learning_rate: float = 2e-3

    fewest_rows = 1

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        for name in ("n_steps", "batch_size", "hidden_units", "noise_size"):
            require_count(name, getattr(self, name))
        check_scalar(
            self.learning_rate, "learning_rate", Real, min_val=0, include_boundaries="neither"
        )
        self.low_, self.high_ = self.minority_.min(axis=0), self.minority_.max(axis=0)
        self.varying_ = np.flatnonzero(self.low_ < self.high_)
        self.network_ = None
        if len(self.minority_) < _FEWEST_TO_TRAIN or not len(self.varying_):
            note("too few distinct minority rows to train a GAN: copied them instead")
            return
        # Imported here, because PyTorch is optional and slow to load.
        from imbbench_methods.samplers.gan_training import train

        rows = self.minority_[:, self.varying_]
        self.mean_, self.scale_ = rows.mean(axis=0), rows.std(axis=0)
        self.network_ = train((rows - self.mean_) / self.scale_, self, rng)

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.network_ is None:
            return rng.choice(self.minority_, count)
        rows = np.tile(self.low_, (count, 1))
        rows[:, self.varying_] = self.network_.sample(count, rng) * self.scale_ + self.mean_
        return rows.clip(self.low_, self.high_, out=rows)


class GANOversampler(Oversampler):
    """Balances the classes with rows from a GAN. Needs PyTorch.

    The architecture is a reconstruction, as Mo, Gai and Fan (2019) were available only as an
    excerpt: two LeakyReLU layers in each network, the non-saturating loss, Adam, and samples from a
    moving average of the generator's weights. The discriminator judges rows in pairs, the
    generator's loss includes its error in the mean, and its `learning_rate` falls to zero. Fewer
    than five minority rows are copied instead.

    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> GANOversampler().fit_resample(X, y)[1]
    [0, 0, 0, 0, 1, 1, 1, 1]
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        n_steps: int = 1000,
        batch_size: int = 64,
        hidden_units: int = 64,
        noise_size: int = 16,
        learning_rate: float = 2e-3,
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.n_steps = n_steps
        self.batch_size = batch_size
        self.hidden_units = hidden_units
        self.noise_size = noise_size
        self.learning_rate = learning_rate

    def _generator(self) -> GanGenerator:
        return GanGenerator(
            self.n_steps, self.batch_size, self.hidden_units, self.noise_size, self.learning_rate
        )
