"""Sweeps as a figure: a curve with its band for one parameter, a heat map for two."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from imbbench.analysis.figures import COLUMN
from imbbench.analysis.sweeps import Sweep, number
from imbbench.analysis.words import broken, score_text
from imbbench.errors import InputError

MOST_PANELS = 48
# Values that span more than this factor get a logarithmic axis.
_WIDE_RANGE = 30
_MOST_TICKS, _MOST_ANNOTATED = 12, 7


def sweep_figure(sweeps: Sequence[Sweep], metric: str, lower_is_better: bool) -> Figure:
    """A panel a sweep: up to three in one column, and more in two."""
    if not sweeps:
        raise InputError("these results have no sweep to draw; `imbbench run --sweep` makes one")
    if len(sweeps) > MOST_PANELS:
        raise InputError(
            f"{len(sweeps)} sweeps are more than the {MOST_PANELS} that a figure holds; "
            "choose pipelines with --only"
        )
    across = 1 if len(sweeps) <= 3 else 2
    down = -(-len(sweeps) // across)
    figure = Figure(figsize=(COLUMN * across, 2 * down), layout="constrained")
    for place, sweep in enumerate(sweeps, 1):
        axes = figure.add_subplot(down, across, place)
        axes.set_title("\n".join(broken(sweep.title, 45)))
        if len(sweep.parameters) == 1:
            _curve(axes, sweep, metric)
        else:
            _heat_map(axes, sweep, metric, lower_is_better)
    return figure


def _curve(axes: Axes, sweep: Sweep, metric: str) -> None:
    (texts,) = sweep.values
    x = np.array([number(text) for text in texts], dtype=float)
    numeric = np.isfinite(x).all()
    if not numeric:
        x = np.arange(len(texts))
    elif x[0] > 0 and x[-1] > _WIDE_RANGE * x[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.fill_between(x, sweep.low, sweep.high, color="0.85", lw=0)
    axes.plot(x, sweep.means, "ko-" if numeric else "ko", markersize=3, lw=1)
    axes.plot(x[sweep.best], sweep.means[sweep.best], "ko", markersize=8, fillstyle="none")
    step = -(-len(texts) // _MOST_TICKS)
    crowded = sum(map(len, texts[::step])) > 30
    axes.set_xticks(x[::step], texts[::step], rotation=45 * crowded)
    axes.set(xlabel=sweep.parameters[0], ylabel=metric)
    axes.spines[["top", "right"]].set_visible(False)


def _heat_map(axes: Axes, sweep: Sweep, metric: str, lower_is_better: bool) -> None:
    """The first parameter runs across. Darker is better, and the best cell has a frame."""
    image = axes.pcolormesh(sweep.means.T, cmap="Greys_r" if lower_is_better else "Greys")
    for axis, name, texts in zip(
        (axes.xaxis, axes.yaxis), sweep.parameters, sweep.values, strict=True
    ):
        step = -(-len(texts) // _MOST_TICKS)
        axis.set_ticks(np.arange(len(texts))[::step] + 0.5, texts[::step])
        axis.set_label_text(name)
    axes.figure.colorbar(image, label=metric)
    if max(sweep.means.shape) <= _MOST_ANNOTATED:
        for (across, up), mean in np.ndenumerate(sweep.means):
            dark = np.isfinite(mean) and image.to_rgba(np.array([mean]))[0][0] < 0.5
            style = {"color": "white" if dark else "black", "size": 6.5}
            axes.text(across + 0.5, up + 0.5, score_text(mean), style, ha="center", va="center")
    corner = (sweep.best[0] + 0.04, sweep.best[1] + 0.04)
    axes.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, edgecolor="white", lw=1))
