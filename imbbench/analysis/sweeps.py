"""How a score varies with the parameters that `--sweep` set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.analysis.blocks import Block, Code
from imbbench.analysis.scores import TIME
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import listed, score_text
from imbbench.metrics.info import DEFAULT_METRIC
from imbbench.stats.ttest import margin
from imbbench.store.results import PipelineInfo, Results

BAND = (
    "The band is a 95% interval for how each value compares with the others: what makes one "
    "unit harder than another is taken out."
)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One pipeline's mean score over one parameter, or over a grid of two.

    Attributes:
        spec: The pipeline before it was swept.
        parameters: Such as `("xgboost.max_depth",)`.
        values: Each parameter's values as text; numbers in rising order, and first.
        fixed: Any further swept parameters, with the value that each has here.
        specs, means, low, high: An axis a parameter. They hold "" and NaN where a combination
            has no result or always failed; one unit gives no band, so `low` and `high` are NaN.
        best: Where the best mean is in those arrays.
        warning: Names the best value, and says that its score is optimistic.
        offer: The spec that chooses among the same values without that bias, if one is installed.
    """

    spec: str
    parameters: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]
    fixed: tuple[tuple[str, str], ...]
    specs: np.ndarray
    means: np.ndarray
    low: np.ndarray
    high: np.ndarray
    best: tuple[int, ...]
    warning: str
    offer: str

    @property
    def note(self) -> str:
        return f"{self.warning} {self.offer}".strip()

    @property
    def blocks(self) -> list[Block]:
        """The note, with the offer on a line of its own."""
        return [self.warning, Code(self.offer)] if self.offer else [self.warning]

    @property
    def title(self) -> str:
        return ", ".join([self.spec, *(f"{name}={value}" for name, value in self.fixed)])


def sweeps(table: Standings, results: Results) -> list[Sweep]:
    """The sweeps among the ranked pipelines, in the order of their best-ranked members."""
    families: dict[tuple[str, ...], dict[int, dict[str, str]]] = {}
    for column in np.flatnonzero(~table.always_failed).tolist():
        info = results.pipelines.get(table.methods[column])
        if info and info.swept:
            families.setdefault((info.sweep, *dict(info.swept)), {})[column] = dict(info.swept)
    found = []
    for (spec, *names), settings in families.items():
        varying = [name for name in names if len({one[name] for one in settings.values()}) > 1]
        axes = tuple(varying[:2])
        slices: dict[tuple[tuple[str, str], ...], dict[int, dict[str, str]]] = {}
        for column, setting in settings.items():
            fixed = tuple(pair for pair in setting.items() if pair[0] not in axes)
            slices.setdefault(fixed, {})[column] = setting
        for fixed, members in slices.items():
            if axes and len(members) > 1:
                found.append(_sweep(table, results, spec, axes, fixed, members))
    return found


def number(text: str) -> float | None:
    """A swept value as a number, if it is one."""
    try:
        return float(text)
    except ValueError:
        return None


def _sweep(
    table: Standings,
    results: Results,
    spec: str,
    axes: tuple[str, ...],
    fixed: tuple[tuple[str, str], ...],
    members: Mapping[int, Mapping[str, str]],
) -> Sweep:
    columns = list(members)
    values = tuple(ordered(one[name] for one in members.values()) for name in axes)
    cells = tuple(
        [texts.index(one[name]) for one in members.values()]
        for name, texts in zip(axes, values, strict=True)
    )
    shape = tuple(map(len, values))
    specs = np.full(shape, "", dtype=object)
    means, margins = np.full(shape, np.nan), np.full(shape, np.nan)
    specs[cells] = [table.methods[column] for column in columns]
    means[cells] = table.means[columns]
    if len(table.values) > 1:
        # Cousineau's interval for repeated measures, with Morey's factor.
        scores = table.values[:, columns]
        centred = scores - scores.mean(axis=1, keepdims=True)
        factor = np.sqrt(len(columns) / (len(columns) - 1))
        margins[cells] = factor * margin(centred.T, table.test_to_train)

    at = np.nanargmin(means) if table.scores.lower_is_better else np.nanargmax(means)
    best = tuple(int(index) for index in np.unravel_index(at, shape))
    chosen = [f"{name}={texts[i]}" for name, texts, i in zip(axes, values, best, strict=True)]
    warning = (
        f"In {spec}, {listed([*chosen, *map('='.join, fixed)])} gives the best mean "
        f"{table.scores.metric}, {score_text(means[best])}. That score is optimistic, since the "
        f"same folds chose it from {len(columns)} settings and measured it."
    )
    space = {**dict(zip(axes, values, strict=True)), **{name: (text,) for name, text in fixed}}
    offer, metric = "", table.scores.metric
    if metric != TIME and (search := results.runs[-1].roles.get("tuning")):
        scoring = f', scoring="{metric}"' * (metric != DEFAULT_METRIC)
        offer = f"{search}({spec}{scoring}{_space(results.pipelines[specs[best]], space)})"
        warning += " For a fair score, run the pipeline that chooses within each training fold:"
    band = (means - margins, means + margins)
    return Sweep(spec, axes, values, fixed, specs, means, *band, best, warning, offer)


def ordered(texts: Iterable[str]) -> tuple[str, ...]:
    """The distinct values: numbers in rising order, then the others."""
    return tuple(sorted(set(texts), key=lambda text: (number(text) is None, number(text), text)))


def _space(info: PipelineInfo, space: Mapping[str, Iterable[str]]) -> str:
    """The argument that searches the same values; none for a step that is nested or chained."""
    steps = {"features": info.features, "sampler": info.sampler, "model": info.classifier}
    steps = {role: step for role, step in steps.items() if step != "none"}
    role_of = {step.partition("(")[0]: role for role, step in steps.items() if "+" not in step}
    entries = []
    for name, texts in space.items():
        step, _, parameter = name.rpartition(".")
        if step not in role_of or "+".join(steps.values()) != info.spec:
            return ""
        prefix = f"{role_of[step]}__" * (len(steps) > 1)
        entries.append(f'"{prefix}{parameter}": [{", ".join(texts)}]')
    return f", space={{{', '.join(entries)}}}"
