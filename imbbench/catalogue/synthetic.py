"""Generates two-class tables whose difficulty is chosen, and whose best score is known."""

from dataclasses import dataclass, fields

import numpy as np

from imbbench.catalogue.labelled import labelled, numbered
from imbbench.data.dataset import Dataset
from imbbench.errors import InputError

MAX_CELLS = 50_000_000
MIN_POSITIVES = 5
_RANGES = {
    "ratio": (1, 100_000),
    "overlap": (0, 1),
    "noise": (0, 0.5),
    "subclusters": (1, 20),
    "rows": (10, 5_000_000),
    "columns": (2, 2_000),
    "seed": (0, 2**32 - 1),
}
# The distance at overlap 0, in standard deviations. The classes then share two billionths.
_FARTHEST = 12.0


@dataclass(frozen=True)
class Recipe:
    """A normal cloud of negatives, with clouds of positives spaced evenly on a circle around it.

    Every cloud has unit variance. The circle lies in a random plane, so all columns carry some
    of the signal, and every direction outside the plane is noise.

    Attributes:
        ratio: Negative rows for each positive one.
        overlap: The share of their densities that the classes have in common. It sets the
            circle's radius. Without noise, the best balanced accuracy is 1 - overlap / 2.
        noise: The share of the positives that swap labels with as many negatives.
        subclusters: How many clouds the positives form.

    >>> dataset = Recipe(ratio=9, rows=200, columns=3).generate("example")
    >>> dataset.X.shape, int(dataset.y.sum())
    ((200, 3), 20)
    """

    ratio: float = 10
    overlap: float = 0.3
    noise: float = 0
    subclusters: int = 1
    rows: int = 2000
    columns: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, (low, high) = getattr(self, field.name), _RANGES[field.name]
            if type(value) not in (int, field.type) or not low <= value <= high:
                kind = "a whole number" if field.type is int else "a number"
                raise InputError(
                    f"{field.name} of synthetic takes {kind} from {low} to {high:,}, not {value!r}"
                )
        if self.rows * self.columns > MAX_CELLS:
            raise InputError(
                f"synthetic makes at most {MAX_CELLS:,} cells, "
                f"not {self.rows:,} rows of {self.columns:,} columns"
            )
        if self.positives < (least := max(MIN_POSITIVES, self.subclusters)):
            raise InputError(
                f"synthetic needs {least} positive rows, and ratio={self.ratio} leaves "
                f"{self.positives} of rows={self.rows}; give more rows"
            )

    @property
    def positives(self) -> int:
        return round(self.rows / (self.ratio + 1))

    def generate(self, name: str) -> Dataset:
        """Recipes with the same seed and shape share their random draws."""
        random = np.random.default_rng(self.seed)
        plane = np.linalg.qr(random.standard_normal((self.columns, 2))).Q
        X = random.standard_normal((self.rows, self.columns))
        order = random.permutation(self.rows)
        positive, negative = order[: self.positives], order[self.positives :]
        centres = _radius(self.overlap, self.subclusters) * _circle(self.subclusters) @ plane.T
        X[positive] += centres[np.arange(self.positives) % self.subclusters]
        y = np.zeros(self.rows, np.int64)
        y[positive] = 1
        swaps = round(self.noise * self.positives)
        y[positive[:swaps]], y[negative[:swaps]] = 0, 1
        # Rounding hides the last bits, in which machines' linear algebra differs.
        return labelled(name, numbered(X.round(4, out=X), y), "label", 1)


def _circle(points: int) -> np.ndarray:
    angles = 2 * np.pi * np.arange(points) / points
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _radius(overlap: float, subclusters: int) -> float:
    """The distance at which the classes' densities have `overlap` in common."""
    from scipy.optimize import brentq

    # Beyond 8 standard deviations the negatives have no density to share.
    axis, step = np.linspace(-8, 8, 321, retstep=True)

    def density(centres: np.ndarray) -> np.ndarray:
        across, along = np.exp(-0.5 * (axis - centres.T[..., None]) ** 2)
        return across.T @ along / (2 * np.pi * len(centres))

    def excess(radius: float) -> float:
        shared = np.minimum(density(np.zeros((1, 2))), density(radius * _circle(subclusters)))
        return float(shared.sum() * step**2 - overlap)

    if excess(_FARTHEST) >= 0:
        return _FARTHEST
    return round(brentq(excess, 0, _FARTHEST), 4) if excess(0) > 0 else 0.0
