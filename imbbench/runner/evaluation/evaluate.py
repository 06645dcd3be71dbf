"""Evaluates pipelines on one fold, doing once whatever they share."""

import hashlib
import random
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.context import FoldContext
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
from imbbench.toolkit.members import rows_of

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
    """Walks the tree of the jobs' steps, so that a prefix which they share is fitted once.

    Where a method takes `spare`, that says that no later step will read the rows.
    """

    def __init__(self, task: Task, state: WorkerState) -> None:
        data = self.data = StagedFold(task.data, task.fold)
        self.state, self.dataset, self.fold = state, data.dataset, data.fold
        self.test_labels = data.dataset.y[data.fold.test].astype(np.int64)
        self.settings = Context(
            data.fold.seed, state.setup.scale, data.dataset.copies, data.dataset.amount
        )
        self.fitted: dict[tuple[bytes, str], _Stage] = {}
        self.compares_rows = False

    def outcomes(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        raw = [job for job in jobs if job.raw_input and not (job.features or job.sampler)]
        for job in raw:
            table = _Stage(self.table())
            yield self.outcome(job, self.apply(table, job.model, [job], self.predict(job), True))
        if jobs := [job for job in jobs if job not in raw]:
            prepared = self.attempt(_Stage(None), PREPROCESSING, jobs, self.preprocess)
            for features, sharing, last in _grouped(jobs, lambda job: job.features):
                keep = self.is_context_read(sharing, 0) if features else True
                action = partial(steps.transform, keep_context=keep)
                stage = self.apply(prepared, features, sharing, action, last)
                self.fitted.clear()
                self.compares_rows = len({job.sampler for job in sharing}) > 1
                yield from self.sample(stage, sharing, 0, last or bool(features))

    def sample(
        self, before: _Stage, jobs: Sequence[Job], done: int, spare: bool
    ) -> Iterator[Outcome]:
        """The outcomes of jobs whose first `done` samplers have made `before`."""
        for sampler, sharing, last in _grouped(jobs, lambda job: (*job.samplers, "")[done]):
            if sampler:
                keep = self.is_context_read(sharing, done + 1)
                action = partial(steps.resample, keep_context=keep)
                sampled = self.apply(before, sampler, sharing, action, spare and last)
                yield from self.sample(sampled, sharing, done + 1, True)
                del sampled
                continue
            rows = _digest(before.value) if self.compares_rows and not before.error else b""
            for job in sharing:
                is_last = spare and last and job is sharing[-1]
                yield self.outcome(job, self.fit(before, rows, job, is_last))

    def is_context_read(self, jobs: Sequence[Job], done: int) -> bool:
        """Whether a step after the first `done` samplers of these jobs reads the context."""
        later = {text for job in jobs for text in (*job.samplers[done:], job.model)}
        return any(map(self.state.wants_context, later))

    def fit(self, before: _Stage, rows: bytes, job: Job, spare: bool) -> _Stage:
        """The model's stage. Samplers that return the very same rows share one fit."""
        if before.error:
            return before
        if (rows, job.model) not in self.fitted:
            alone = _Stage(before.value, before.seconds)
            stage = self.apply(alone, job.model, [job], self.predict(job), spare)
            self.fitted[rows, job.model] = replace(stage, seconds=stage.seconds - before.seconds)
        own = self.fitted[rows, job.model]
        return replace(own, seconds=before.seconds + own.seconds, notes=before.notes + own.notes)

    def predict(self, job: Job) -> Callable[[Any, Rows], Prediction]:
        def action(model: Any, rows: Rows) -> Prediction:
            # A method that is told the amounts or costs may alert by them.
            step = self.state.step(job.model)
            return steps.predict(model, rows, not (step.reads_table or step.reads_costs))

        return action

    def table(self) -> Rows:
        """The fold as it was read."""
        train = self.data.train()
        return self.rows(train, self.data.test(), self.context(train))

    def preprocess(self) -> Rows:
        preprocessor, train = self.settings.preprocessor(), self.data.train()
        X = preprocessor.fit_transform(train)
        context = replace(self.context(train), categories=preprocessor.one_hot_blocks_)
        del train
        if X.nbytes > LARGE_BYTES:
            return_freed_memory()
        return self.rows(X, preprocessor.transform(self.data.test()), context)

    def rows(self, X: Any, X_test: Any, context: FoldContext) -> Rows:
        y = self.dataset.y[self.fold.train].astype(np.int64)
        return Rows(X, y, X_test, context, self.dataset.n_classes)

    def context(self, train: pd.DataFrame) -> FoldContext:
        dataset = self.dataset
        groups, time = (rows_of(v, self.fold.train) for v in (dataset.groups, dataset.time))
        amounts = train[dataset.amount].to_numpy(copy=True) if dataset.amount else None
        return FoldContext(groups, time, amounts, copies=dataset.copies, gap=self.data.gap)

    def apply(
        self,
        before: _Stage,
        text: str,
        jobs: Sequence[Job],
        action: Callable[[Any, Rows], Any],
        spare: bool,
    ) -> _Stage:
        """Run a step on its own copy of the rows, unless nothing else will read them."""
        if not text or before.error:
            return before

        def work() -> Any:
            step, rows = self.state.step(text), before.value if spare else before.value.copy()
            is_table = isinstance(rows.X, pd.DataFrame)
            estimator = build_step(step, replace(self.settings, table=is_table))
            if rows.context:
                # The costs belong to a result's identity only if it declares that it reads them.
                costs = self.state.setup.costs if step.reads_costs else None
                rows = replace(rows, context=replace(rows.context, costs=costs))
            with self.state.validating_once(text):
                return action(estimator, rows)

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
        return Outcome(
            job.spec, "ok", note, "", metrics, found.scores, found.labels.astype(np.uint8)
        )


def _grouped(
    jobs: Sequence[Job], step_of: Callable[[Job], str]
) -> Iterator[tuple[str, list[Job], bool]]:
    """Each distinct step, the jobs that share it, and whether it is the last."""
    groups: dict[str, list[Job]] = {}
    for job in jobs:
        groups.setdefault(step_of(job), []).append(job)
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
