"""A data set before and after each sampler, side by side on one projection."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.decomposition import PCA

from imbbench.analysis.figures import COLUMN
from imbbench.analysis.words import broken, counted

type Rows = tuple[np.ndarray, np.ndarray]

#: Of each kind of row in a panel, a seeded sample of this many is drawn.
MOST_POINTS = 3000
# Shape and darkness tell the kinds apart in greyscale; colour only repeats that.
_MARKS: dict[str, dict[str, Any]] = {
    "majority": {"marker": "o", "markersize": 2, "color": "0.78", "markeredgewidth": 0},
    "added": {"marker": "^", "markersize": 3.5, "color": "#5aa5dc", "markeredgewidth": 0.4},
    "removed": {"marker": "x", "markersize": 3.2, "color": "#8a2500", "markeredgewidth": 0.6},
    "minority": {"marker": "o", "markersize": 2.8, "color": "black", "markeredgewidth": 0},
}
_MARKS["added"]["fillstyle"] = "none"


@dataclass(frozen=True, eq=False)
class Changes:
    """Which original rows a sampler removed, and which of its own rows it added."""

    removed: np.ndarray
    added: np.ndarray


def changes(before: Rows, after: Rows) -> Changes:
    """Rows are matched by their values and label. A further copy of a row is an added row."""
    keys = []
    for X, y in (before, after):
        # Some samplers return single precision; adding zero makes -0.0 equal to 0.0.
        cells = pd.DataFrame(np.column_stack([X, y]).astype(np.float32) + 0)
        row = pd.util.hash_pandas_object(cells, index=False)
        keys.append(pd.MultiIndex.from_arrays([row, row.groupby(row.to_numpy()).cumcount()]))
    return Changes(removed=~keys[0].isin(keys[1]), added=~keys[1].isin(keys[0]))


def sampler_figure(name: str, before: Rows, resampled: Mapping[str, Rows]) -> Figure:
    """The original rows, then a panel a sampler. Every class but the largest is the minority."""
    X, y = before
    project, axis_names = _projection(X)
    points, common = project(X), y == np.bincount(y).argmax()
    count = len(resampled) + 1
    across = 2 if count == 2 else 3 if count in (3, 5, 6, 9) else 4
    down = -(-count // across)
    width = COLUMN if across == 2 else 2 * COLUMN
    figure = Figure(figsize=(width, (width / across + 0.2) * down + 0.55), layout="constrained")
    first = figure.add_subplot(down, across, 1)
    title = f"{common.sum():,} majority, {(~common).sum():,} minority"
    _panel(first, name, title, {"majority": points[common], "minority": points[~common]})
    for place, (sampler, after) in enumerate(resampled.items(), 2):
        found = changes(before, after)
        kinds = {
            "majority": points[common & ~found.removed],
            "added": project(after[0])[found.added],
            "removed": points[found.removed],
            "minority": points[~common & ~found.removed],
        }
        axes = figure.add_subplot(down, across, place, sharex=first, sharey=first)
        _panel(
            axes, sampler, f"{found.added.sum():,} added, {found.removed.sum():,} removed", kinds
        )
    handles = [
        Line2D([], [], linestyle="", label=kind, **_MARKS[kind])
        for kind in ("majority", "minority", "added", "removed")
    ]
    spacing = {"markerscale": 1.6, "handletextpad": 0.1, "columnspacing": 0.8}
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False, **spacing)
    low, high = _frame(points, common)
    outside = int(((points < low) | (points > high)).any(axis=1).sum())
    across_name = axis_names[0] + f"\n{counted(outside, 'outlier')} not shown" * bool(outside)
    first.set(xlabel=across_name, ylabel=axis_names[1])
    first.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    return figure


def _projection(X: np.ndarray) -> tuple[Any, tuple[str, str]]:
    """The original rows' first two principal components; up to two columns stay as they are."""
    if X.shape[1] <= 2:
        padding = ((0, 0), (0, 2 - X.shape[1]))
        return lambda rows: np.pad(rows, padding), ("column 1", "column 2" * (X.shape[1] - 1))
    pca = PCA(2, random_state=0).fit(X)
    first, second = pca.explained_variance_ratio_
    return pca.transform, (f"component 1 ({first:.0%})", f"component 2 ({second:.0%})")


def _frame(points: np.ndarray, common: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Corners around the middle 98% of each class, so that a few outliers squash nothing."""
    low = np.min(
        [np.quantile(points[rows], 0.01, axis=0, method="lower") for rows in (common, ~common)],
        axis=0,
    )
    high = np.max(
        [np.quantile(points[rows], 0.99, axis=0, method="higher") for rows in (common, ~common)],
        axis=0,
    )
    room = np.where(high > low, high - low, 1) * 0.12
    return low - room, high + room


def _panel(axes: Axes, name: str, counts: str, kinds: Mapping[str, np.ndarray]) -> None:
    for kind, points in kinds.items():
        drawn = np.random.default_rng(0).permutation(points)[:MOST_POINTS]
        axes.plot(*drawn.T, linestyle="", label=kind, **_MARKS[kind])
    lines = [*broken(name, 24), *broken(counts, 28)]
    axes.set_title("\n".join(lines), size=7.5)
    axes.set(xticks=[], yticks=[])
