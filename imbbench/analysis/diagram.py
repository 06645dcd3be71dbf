"""Demšar's critical-difference diagram, drawn to be legible in one column of a paper."""

from collections.abc import Callable, Sequence
from math import ceil, floor
from textwrap import wrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from imbbench.analysis.figures import COLUMN
from imbbench.analysis.findings import scope
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import broken, share_text
from imbbench.errors import InputError

# Lengths are in inches, from the figure's top left corner.
_LINE, _BAR, _GAP, _SHORTEST_AXIS = 0.13, 0.06, 0.08, 1.1
_LABEL_CHARACTERS, _LABEL_SIZE = 28, 7
# More methods than this would be taller than a page in one column.
_MOST_IN_A_COLUMN = 36
_CAPTION_SIZE, _CAPTION_LINE, _CAPTION_CHARACTERS_AN_INCH = 6.5, 0.11, 18


def diagram(table: Standings, shown: Sequence[int], nemenyi: bool = False) -> Figure:
    """Methods on an axis of mean rank; a bar joins those that the test does not tell apart.

    Labels stand on both sides where that leaves room for the axis, and otherwise on the left.
    """
    if len(shown) < 2 or len(table.unit_ranks) < 2:
        raise InputError("a critical-difference diagram needs two methods and two units or more")
    ranks, bars = table.mean_ranks[list(shown)], table.cliques(nemenyi, shown)
    labels = [_label(table, column) for column in shown]
    on_left, left, right, width = _layout(labels)
    low, high = 1, len(table.methods)
    if len(shown) < len(table.methods):
        low, high = floor(ranks[0]), floor(ranks[-1]) + 1
    high = max(high, ceil(low + table.critical_difference * nemenyi))

    def x(rank: float) -> float:
        return left + (rank - low) / (high - low) * (right - left)

    axis = 0.5 if nemenyi else 0.24
    top = axis + _BAR * (len(bars) + 1)
    heights = _LINE * np.array([label.count("\n") + 1.15 for label in labels])
    # On each side the outermost rank has the first row, so that no lines cross.
    ends = np.append(heights[:on_left].cumsum(), heights[on_left:][::-1].cumsum()[::-1]) + top
    caption = wrap(_caption(table, len(shown), nemenyi), int(width * _CAPTION_CHARACTERS_AN_INCH))
    height = ends.max() + _GAP + _CAPTION_LINE * len(caption)

    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    _draw_axis(axes, x, axis, low, high)
    for place, (label, rank, y) in enumerate(zip(labels, ranks, ends - heights / 2, strict=True)):
        edge, outwards = (left, -_GAP) if place < on_left else (right, _GAP)
        axes.plot([x(rank), x(rank), edge + outwards / 2], [axis, y, y], color="0.35", lw=0.6)
        side = "right" if outwards < 0 else "left"
        axes.text(edge + outwards, y, label, ha=side, va="center", size=_LABEL_SIZE)
    for level, (first, last) in enumerate(bars, 1):
        # The overhang keeps a bar between equal ranks visible.
        span = [x(ranks[first]) - 0.015, x(ranks[last]) + 0.015]
        axes.plot(span, [axis + _BAR * level] * 2, "k", lw=2, solid_capstyle="butt")
    if nemenyi:
        span = [left, x(low + table.critical_difference)]
        axes.plot(span, [0.2] * 2, "k", marker="|", markersize=4, lw=0.8)
        axes.text(left, 0.15, f"CD = {table.critical_difference:.2f}", va="bottom")
    text = "\n".join(caption)
    axes.text(width / 2, ends.max() + _GAP / 2, text, ha="center", va="top", size=_CAPTION_SIZE)
    return figure


def _label(table: Standings, column: int) -> str:
    name = table.methods[column]
    if table.failed is not None and table.failed[column] > 0:
        name += f" [{share_text(table.failed[column])} failed]"
    return "\n".join(broken(name, _LABEL_CHARACTERS)) + f" ({table.mean_ranks[column]:.2f})"


def _layout(labels: Sequence[str]) -> tuple[int, float, float, float]:
    """How many labels go on the left, where the axis starts and ends, and the figure's width."""
    font = FontProperties(size=_LABEL_SIZE)
    widths = [
        max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines) / 72
        for lines in (label.split("\n") for label in labels)
    ]
    on_left = ceil(len(labels) / 2)
    left, right = (max(side) + 1.5 * _GAP for side in (widths[:on_left], widths[on_left:]))
    if len(labels) > _MOST_IN_A_COLUMN:
        width = left + right + min(len(labels) / 15, 12)
    elif left + right + _SHORTEST_AXIS <= COLUMN:
        width = COLUMN
    else:
        on_left, left, right = len(labels), max(left, right), 1.5 * _GAP
        width = max(COLUMN, left + right + _SHORTEST_AXIS * 0.7)
    return on_left, left, width - right, width


def _draw_axis(axes: Axes, x: Callable[[float], float], y: float, low: int, high: int) -> None:
    axes.plot([x(low), x(high)], [y, y], "k", lw=0.8)
    room = max(int((x(high) - x(low)) / 0.22), 2)
    ticks = MaxNLocator(room, integer=True, steps=[1, 2, 5, 10]).tick_values(low, high)
    for tick in [low, *(tick for tick in ticks if x(low) + 0.13 < x(tick) and tick <= high)]:
        axes.plot([x(tick)] * 2, [y, y - 0.04], "k", lw=0.8)
        axes.text(x(tick), y - 0.06, f"{tick:g}", ha="center", va="bottom", size=_LABEL_SIZE)


def _caption(table: Standings, shown: int, nemenyi: bool) -> str:
    count = len(table.methods)
    test = "Nemenyi" if nemenyi else f"{table.corrected_test}, all pairs"
    caption = f"Mean ranks of {scope(table)}{f'; {shown} shown' * (shown < count)}."
    caption += f" Bars: no significant difference ({test}, α = {table.alpha:g})."
    too_few = None if nemenyi else table.too_few(count * (count - 1) // 2)
    return f"{caption} {too_few or ''}"
