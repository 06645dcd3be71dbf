"""Demšar's critical-difference diagram, as a figure for a paper."""

from math import ceil
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from imbbench.analysis.findings import scope
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import share_text
from imbbench.errors import InputError

# No date in the file, so that the same results give the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".png": {},
}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "imbbench",
    "pdf.fonttype": 42,
    "font.size": 9,
}
_ROW_INCHES = 0.2
_BAR_ROWS = 0.4


def save_diagram(table: Standings, path: Path, nemenyi: bool = False) -> None:
    """Methods on an axis of mean rank; a bar joins those that the test does not tell apart."""
    suffix = path.suffix.lower()
    if suffix not in _METADATA:
        raise InputError(f"the diagram's file must end in .svg, .pdf or .png: {path}")
    if len(table.methods) < 2 or len(table.unit_ranks) < 2:
        raise InputError("a critical-difference diagram needs two methods and two units or more")
    with rc_context(_STYLE):
        figure = _figure(table, nemenyi)
        try:
            figure.savefig(path, bbox_inches="tight", dpi=200, metadata=_METADATA[suffix])
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error


def _figure(table: Standings, nemenyi: bool) -> Figure:
    count, ranks = len(table.methods), table.mean_ranks
    bars = table.cliques(nemenyi)
    on_left = ceil(count / 2)
    first_row = 1 + _BAR_ROWS * len(bars)
    depth = first_row + on_left
    figure = Figure(figsize=(min(4 + count / 15, 12), _ROW_INCHES * depth))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(1, count), ylim=(depth, 0), yticks=[])
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.xaxis.tick_top()
    ticks = MaxNLocator(integer=True).tick_values(1, count)
    axes.set_xticks([1, *(tick for tick in ticks if 1 + count / 25 < tick <= count)])

    overhang = (count - 1) * 0.03
    for place, (name, rank) in enumerate(zip(table.methods, ranks, strict=True)):
        left = place < on_left
        row = first_row + (place if left else count - 1 - place)
        edge = 1 - overhang if left else count + overhang
        axes.plot([rank, rank, edge], [0, row, row], color="0.35", linewidth=0.6, clip_on=False)
        if table.failed is not None and table.failed[place] > 0:
            name += f" [{share_text(table.failed[place])} failed]"
        label = f"{name} ({rank:.2f}) " if left else f" ({rank:.2f}) {name}"
        axes.text(edge, row, label, ha="right" if left else "left", va="center")
    for level, (first, last) in enumerate(bars):
        # The markers keep a bar between equal ranks visible.
        height = [0.5 + _BAR_ROWS * level] * 2
        axes.plot(ranks[[first, last]], height, "ks-", linewidth=2.5, markersize=2, clip_on=False)

    if nemenyi:
        gap = table.critical_difference
        axes.plot([1, 1 + gap], [-1.8] * 2, color="black", marker="|", linewidth=1, clip_on=False)
        axes.text(1 + gap / 2, -2.1, f"CD = {gap:.2f}", ha="center", va="bottom")
    test = "Nemenyi" if nemenyi else "Wilcoxon with Holm, all pairs"
    caption = [scope(table), f"Bars: no significant difference ({test}, α = {table.alpha:g})"]
    if not nemenyi:
        caption += filter(None, [table.too_few(count * (count - 1) // 2)])
    axes.text((1 + count) / 2, depth, "\n".join(caption), ha="center", va="top", fontsize=7)
    return figure
