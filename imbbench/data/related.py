"""Tests a table for related rows, which shuffled folds would put on both sides of a split."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from imbbench.data.candidates import ROW_ORDER, Candidate, candidates
from imbbench.data.dataset import Dataset
from imbbench.data.forward import Spans, forward_folds
from imbbench.data.partition import by_size, is_chained, linked, most_folds, numbered
from imbbench.data.probe import Probe
from imbbench.data.sample import is_category

_LEAST_GAP, _GAP_IF_HALVED, _GAP_IF_DOUBTFUL = 0.05, 0.02, 0.2
_DEVIATIONS, _ERRORS, _ERRORS_TO_END_EARLY = 3, 4, 8
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 7


@dataclass(frozen=True, eq=False)
class _Trial:
    """A probe's scores, one a round, with the candidate regrouped at random and kept together."""

    probe: Probe
    at_random: tuple[float, ...] = ()
    together: tuple[float, ...] = ()

    def extended(self) -> _Trial:
        at_random, together = self.probe.at_random(), self.probe.together()
        return _Trial(self.probe, (*self.at_random, at_random), (*self.together, together))

    @property
    def gap(self) -> float:
        return float(np.mean(self.at_random) - np.mean(self.together))

    @property
    def is_wide(self) -> bool:
        enough = _GAP_IF_DOUBTFUL if self.probe.candidate.doubtful else _LEAST_GAP
        return bool(self.gap > np.clip(np.mean(self.together), _GAP_IF_HALVED, enough))

    def exceeds_noise(self, errors: float) -> bool:
        """Whether the gap is 3 deviations of random regrouping, and so many standard errors."""
        variances = np.var([self.at_random, self.together], axis=1, ddof=1)
        error = np.sqrt(variances.sum() / len(self.together))
        return bool(self.gap > max(_DEVIATIONS * np.sqrt(variances[0]), errors * error))


def examine(dataset: Dataset, seed: int = 0) -> tuple[Dataset, tuple[str, ...]]:
    """The data set, with groups or a time if its rows need them, and a caution for each.

    A candidate needs them if keeping it together costs a quick model over 0.05 of average precision
    (or over 0.02 and half of it), and over three standard deviations of random regrouping.
    """
    if np.ptp(dataset.y) == 0 or dataset.X.shape[1] == 0:
        return dataset, ()
    rng = np.random.default_rng(seed)
    cautions: list[str] = []
    remaining = candidates(dataset)
    while remaining:
        trials = [_Trial(Probe(dataset, candidate, rng)).extended() for candidate in remaining]
        trials = [trial for trial in trials if trial.is_wide]
        if not trials:
            break
        # Several candidates often show one cause; the order of preference then names it best.
        widest = max(trial.gap for trial in trials)
        chosen = next(trial for trial in trials if trial.gap >= 0.8 * widest)
        remaining = [trial.probe.candidate for trial in trials if trial is not chosen]
        if confirmed := _confirmed(chosen):
            dataset, caution = _stricter(dataset, confirmed)
            cautions.append(caution)
            remaining = [other for other in remaining if other.time is None or dataset.time is None]
    return dataset, tuple(cautions)


def _confirmed(trial: _Trial) -> _Trial | None:
    """The trial after more rounds, if its gap holds. Only a very clear gap ends them early."""
    while trial.is_wide:
        rounds = len(trial.together)
        if rounds == _MOST_ROUNDS:
            return trial if trial.exceeds_noise(_ERRORS) else None
        if rounds >= _FEWEST_ROUNDS and trial.exceeds_noise(_ERRORS_TO_END_EARLY):
            return trial
        trial = trial.extended()
    return None


def _stricter(dataset: Dataset, trial: _Trial) -> tuple[Dataset, str]:
    """The data set with folds that keep the trial's candidate together, and the caution."""
    candidate = trial.probe.candidate
    name = candidate.name
    if candidate.time is not None:
        stricter = replace(dataset, time=candidate.time, dated=name != ROW_ORDER)
        related, kept = f"Rows that are neighbours in {name}", "stretches of it"
        remedy = f"The folds go forward in {name}"
    else:
        stricter = replace(dataset, groups=_groups(dataset, candidate))
        related, kept = f"Rows with the same {name}", "they"
        remedy = f"The folds keep each {name} together"
    finding = (
        f"{related} are related: a quick model's average precision is "
        f"{np.mean(trial.at_random):.2f} when they are shuffled, "
        f"but {np.mean(trial.together):.2f} when {kept} stay together."
    )
    if not _can_be_split(stricter, dataset):
        option = "--group" if candidate.time is None else "--time"
        return dataset, (
            f"{finding} No folds allow both that and the present groups or time, so the scores "
            f"may be too high; try {option} on it alone."
        )
    if candidate.time is None and _only_names_rows(dataset, name):
        stricter = replace(stricter, X=dataset.X.drop(columns=name))
        remedy += ", and it is no feature"
    return stricter, f"{finding} {remedy}; --split shuffled overrides this."


def _groups(dataset: Dataset, candidate: Candidate) -> np.ndarray:
    if dataset.groups is None:
        return candidate.units
    return linked(numbered(dataset.groups), candidate.units)


def _can_be_split(stricter: Dataset, before: Dataset) -> bool:
    y, groups = by_size(stricter.y), stricter.groups
    if groups is None:
        return True
    groups = numbered(groups)
    if before.groups is not None and is_chained(groups, numbered(before.groups)):
        return False
    if stricter.time is None:
        return most_folds(y, groups) > 1
    return bool(forward_folds(y, stricter.time, groups, 2, Spans(), np.random.default_rng(0)))


def _only_names_rows(dataset: Dataset, name: str) -> bool:
    """Whether the key is a feature that says nothing of unseen groups, unlike a fixed income."""
    if name not in dataset.X or name == dataset.amount or dataset.X.shape[1] == 1:
        return False
    column = dataset.X[name]
    if is_category(column):
        return True
    if (column % 1 > 0).any():
        return False
    # Each value counts once, in ascending order: does the share of rare rows rise or fall along it?
    shares = pd.Series(by_size(dataset.y) > 0).groupby(column.to_numpy()).mean().to_numpy()
    trend = np.corrcoef(np.arange(len(shares)), shares)[0, 1] if np.ptp(shares) else 0
    return bool(abs(trend) * np.sqrt(len(shares)) < _DEVIATIONS)
