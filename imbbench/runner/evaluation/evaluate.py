"""Evaluates pipelines on one fold, doing once whatever they share."""

import hashlib
import random
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from imbbench.errors import Adaptation, first_line
from imbbench.metrics.fold import fold_metrics
from imbbench.runner.evaluation import steps
from imbbench.runner.evaluation.staging import StagedFold
from imbbench.runner.evaluation.state import WorkerState
from imbbench.runner.evaluation.steps import BadOutput, Prediction, Rows
from imbbench.runner.evaluation.task import Job, Task
from imbbench.runner.resources import return_freed_memory
from imbbench.spec.build import Context, build_step
from imbbench.store.outcome import Outcome

MAX_NOTES = 5
LARGE_BYTES = 20 * 2**20
PREPROCESSING = "preprocessing"


@dataclass(frozen=True, eq=False)
class _Stage:
    """What a chain of steps has produced, or why it stopped, and what it cost."""

    value: Any
    seconds: float = 0.0
    notes: tuple[str, ...] = ()
    error: str = ""
    traceback: str = ""


def evaluate(task: Task, state: WorkerState) -> Iterator[Outcome]:
    """Each job's outcome, as soon as it is known."""
    yield from _FoldRun(task, state).outcomes(task.jobs)


class _FoldRun:
    def __init__(self, task: Task, state: WorkerState) -> None:
        data = self.data = StagedFold(task.data, task.fold)
        self.state, self.dataset, self.fold = state, data.dataset, data.fold
        self.train_labels = data.dataset.y[data.fold.train]
        self.test_labels = data.dataset.y[data.fold.test].astype(np.int64)
        self.context = Context(
            data.fold.seed, state.setup.scale, data.dataset.copies, data.dataset.amount
        )
        self.fitted: dict[tuple[bytes, str], _Stage] = {}

    def outcomes(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        for job in jobs:
            if job.raw_input:
                yield self.outcome(job, self.fit_raw(job))
        if jobs := [job for job in jobs if not job.raw_input]:
            prepared = self.attempt(_Stage(None), PREPROCESSING, jobs, self.preprocess)
            for features, sharing, last in _grouped(jobs, "features"):
                stage = self.apply(prepared, features, sharing, steps.transform, last)
                yield from self.sample_and_fit(stage, sharing, last or bool(features))

    def sample_and_fit(self, before: _Stage, jobs: Sequence[Job], spare: bool) -> Iterator[Outcome]:
        """`spare` says, here and below, that no later step will read these rows."""
        self.fitted.clear()
        context = self.following(before.value)
        groups = list(_grouped(jobs, "sampler"))
        for sampler, sharing, last in groups:
            sampled = self.apply(before, sampler, sharing, steps.resample, spare and last, context)
            rows = _digest(sampled.value) if len(groups) > 1 and not sampled.error else b""
            owned = bool(sampler) or (spare and last)
            for job in sharing:
                stage = self.fit(sampled, rows, job, owned and job is sharing[-1], context)
                yield self.outcome(job, stage)
            del sampled

    def fit(self, before: _Stage, rows: bytes, job: Job, spare: bool, context: Context) -> _Stage:
        """The model's stage. Samplers that return the very same rows share one fit."""
        if before.error:
            return before
        if (rows, job.model) not in self.fitted:
            alone = _Stage(before.value, before.seconds)
            stage = self.apply(alone, job.model, [job], steps.predict, spare, context)
            self.fitted[rows, job.model] = replace(stage, seconds=stage.seconds - before.seconds)
        own = self.fitted[rows, job.model]
        return replace(own, seconds=before.seconds + own.seconds, notes=before.notes + own.notes)

    def fit_raw(self, job: Job) -> _Stage:
        def predict(model: Any, rows: Rows) -> Prediction:
            return steps.predict(model, rows, labels_follow_scores=False)

        # Inner folds recognise rows by their values, and will see them preprocessed.
        context = self.following(self.preprocess()) if self.is_ordered else self.context
        raw = Rows(self.data.train(), self.train_labels.astype(np.int64), self.data.test())
        return self.apply(_Stage(raw), job.model, [job], predict, True, context)

    def preprocess(self) -> Rows:
        preprocessor = self.context.preprocessor()
        X = preprocessor.fit_transform(self.data.train())
        if X.nbytes > LARGE_BYTES:
            return_freed_memory()
        return Rows(X, self.train_labels.astype(np.int64), preprocessor.transform(self.data.test()))

    @property
    def is_ordered(self) -> bool:
        return self.dataset.groups is not None or self.dataset.time is not None

    def following(self, rows: Rows | None) -> Context:
        """The context for steps whose inner folds must respect these rows' groups or times."""
        if rows is None or not self.is_ordered:
            return self.context
        groups, time = (
            None if values is None else values[self.fold.train]
            for values in (self.dataset.groups, self.dataset.time)
        )
        X = rows.X.copy()
        return replace(self.context, follow=lambda folds: folds.following(X, groups, time))

    def apply(
        self,
        before: _Stage,
        text: str,
        jobs: Sequence[Job],
        action: Callable[[Any, Rows], Any],
        spare: bool,
        context: Context | None = None,
    ) -> _Stage:
        """Run a step on its own copy of the rows, unless nothing else will read them."""
        if not text or before.error:
            return before

        def work() -> Any:
            step = self.state.step(text)
            estimator = build_step(step, context or self.following(before.value))
            with self.state.validating_once(text):
                return action(estimator, before.value if spare else before.value.copy())

        return self.attempt(before, text, jobs, work)

    def attempt(
        self, before: _Stage, name: str, jobs: Sequence[Job], work: Callable[[], Any]
    ) -> _Stage:
        # A step that draws from the global generators must not depend on what ran before it.
        np.random.seed(self.fold.seed)
        random.seed(self.fold.seed)
        value, error, trace = None, "", ""
        elapsed = self.state.start_clock(tuple(job.spec for job in jobs), before.seconds)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                value = work()
            except (Exception, SystemExit, KeyboardInterrupt) as raised:
                cause = str(raised) if isinstance(raised, BadOutput) else first_line(raised)
                error, trace = f"{name}: {cause}", traceback.format_exc()
        notes = before.notes + tuple(filter(None, map(_note, caught)))
        return _Stage(value, before.seconds + elapsed(), notes, error, trace)

    def outcome(self, job: Job, stage: _Stage) -> Outcome:
        notes = list(dict.fromkeys(filter(None, (stage.error, job.note, *stage.notes))))
        note = "; ".join(notes[:MAX_NOTES])
        if stage.error:
            return Outcome(job.spec, "failed", note, stage.traceback)
        if stage.seconds > self.state.setup.timeout:
            return Outcome.timed_out(job.spec, self.state.setup.timeout)
        found: Prediction = stage.value
        metrics = fold_metrics(self.test_labels, found.scores, found.labels, found.probabilities)
        metrics["fit_seconds"] = stage.seconds
        return Outcome(job.spec, "ok", note, "", metrics, found.scores, found.labels.astype(bool))


def _grouped(jobs: Sequence[Job], role: str) -> Iterator[tuple[str, list[Job], bool]]:
    """Each step in this role, the jobs that share it, and whether it is the last."""
    groups: dict[str, list[Job]] = {}
    for job in jobs:
        groups.setdefault(getattr(job, role), []).append(job)
    for position, (text, sharing) in enumerate(groups.items(), 1):
        yield text, sharing, position == len(groups)


def _digest(rows: Rows) -> bytes:
    digest = hashlib.sha256(rows.X.data)
    digest.update(rows.y.data)
    return digest.digest()


def _note(warning: warnings.WarningMessage) -> str:
    category, message = warning.category, warning.message
    if issubclass(category, Adaptation):
        return " ".join(str(message).split())
    # Other categories speak of the code or of compiling it, not of this fit.
    about_the_fit = issubclass(category, UserWarning | RuntimeWarning)
    return first_line(message, 120) if about_the_fit and isinstance(message, Warning) else ""
