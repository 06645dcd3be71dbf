"""The GAN's two networks and their training, in PyTorch.

All randomness comes from the caller's NumPy generator, so PyTorch's global seed plays no part.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adam import adam

_LEAK = 0.2
_BETAS = (0.5, 0.999)
_AVERAGE_DECAY = 0.99
_ROWS_PER_PASS = 4096
# A discriminator that judges rows in pairs (PacGAN) can see that a cluster is missing. One that
# judges single rows often lets the generator settle on one of two clusters.
_PACK = 2
_DISCRIMINATOR_PACE = 1.5
# Over this last share of the steps the generator slows to a stop, which damps its oscillation.
_COOLING_SHARE = 0.7
# A pull of the fakes' mean towards the data's, which is zero, keeps the clusters' shares right.
_MEAN_PENALTY = 3


class Settings(Protocol):
    n_steps: int
    batch_size: int
    hidden_units: int
    noise_size: int
    learning_rate: float


@dataclass(frozen=True)
class Network:
    """A perceptron with a linear output. `parameters` alternates weights and biases."""

    parameters: list[torch.Tensor]

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        for layer in range(0, len(self.parameters), 2):
            if layer:
                rows = functional.leaky_relu_(rows, _LEAK)
            rows = torch.addmm(self.parameters[layer + 1], rows, self.parameters[layer])
        return rows

    def noise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        shape = (count, len(self.parameters[0]))
        return torch.from_numpy(rng.standard_normal(shape, dtype=np.float32))

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        batches = self.noise(count, rng).split(_ROWS_PER_PASS)
        return torch.cat([self(batch) for batch in batches]).numpy()


def train(rows: np.ndarray, settings: Settings, rng: np.random.Generator) -> Network:
    """The moving average of a generator that is trained to imitate the standardised `rows`."""
    data = rows.astype(np.float32)
    hidden, packs = [settings.hidden_units] * 2, math.ceil(settings.batch_size / _PACK)
    generator = _untrained([settings.noise_size, *hidden, data.shape[1]], rng)
    discriminator = _untrained([_PACK * data.shape[1], *hidden, 1], rng)
    average = Network([parameter.detach().clone() for parameter in generator.parameters])
    generator_optimiser, discriminator_optimiser = _Adam(generator), _Adam(discriminator)
    # softplus(-logit) is the loss of a pack that should pass as real, softplus(logit) of a fake.
    real_then_fake = torch.cat([-torch.ones(packs, 1), torch.ones(packs, 1)])
    for steps_left in range(settings.n_steps, 0, -1):
        cooling = min(1, steps_left / (_COOLING_SHARE * settings.n_steps))
        real = torch.from_numpy(data[rng.integers(len(data), size=_PACK * packs)]).view(packs, -1)
        fake = generator(generator.noise(_PACK * packs, rng))
        logits = discriminator(torch.cat([real, fake.detach().view(packs, -1)]))
        confusion = functional.softplus(logits * real_then_fake).mean()
        discriminator_optimiser.descend(confusion, _DISCRIMINATOR_PACE * settings.learning_rate)
        detection = functional.softplus(-discriminator(fake.view(packs, -1))).mean()
        drift = fake.mean(dim=0).square().mean()
        loss = detection + _MEAN_PENALTY * drift
        generator_optimiser.descend(loss, cooling * settings.learning_rate)
        with torch.no_grad():
            for mean, parameter in zip(average.parameters, generator.parameters, strict=True):
                mean.lerp_(parameter, 1 - _AVERAGE_DECAY)
    return average


def _untrained(sizes: list[int], rng: np.random.Generator) -> Network:
    values = [
        rng.uniform(-1, 1, shape) / np.sqrt(inputs)
        for inputs, outputs in pairwise(sizes)
        for shape in ((inputs, outputs), (outputs,))
    ]
    return Network([torch.tensor(v, dtype=torch.float32, requires_grad=True) for v in values])


class _Adam:
    """The state of PyTorch's functional Adam. Its optimiser class takes seconds to import."""

    def __init__(self, network: Network) -> None:
        self._parameters = network.parameters
        self._means = [torch.zeros_like(each) for each in network.parameters]
        self._squares = [torch.zeros_like(each) for each in network.parameters]
        self._steps = [torch.zeros(()) for _ in network.parameters]

    def descend(self, loss: torch.Tensor, learning_rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, self._parameters))
        with torch.no_grad():
            adam(
                self._parameters,
                gradients,
                self._means,
                self._squares,
                [],
                self._steps,
                fused=True,
                amsgrad=False,
                beta1=_BETAS[0],
                beta2=_BETAS[1],
                lr=learning_rate,
                weight_decay=0,
                eps=1e-8,
                maximize=False,
            )
