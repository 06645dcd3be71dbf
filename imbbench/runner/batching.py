"""Cuts pending work into tasks, longest first."""

import math
from collections.abc import Mapping, Sequence

from imbbench.runner.evaluation.task import Job, Task
from imbbench.runner.planning.describe import samples_before_inner_folds
from imbbench.runner.planning.plan import Pending
from imbbench.runner.planning.prepare import Prepared
from imbbench.spec.steps import Spec

# What a fit costs however small the table, in the units of `cost`; fitted to KEEL's timings.
OVERHEAD = 3000
LEAK_NOTE = "resampled before its inner folds, which may then hold relatives of their test rows"


def job_of(spec: Spec) -> Job:
    features, sampler = (step.text if step else "" for step in (spec.features, spec.sampler))
    note = LEAK_NOTE if samples_before_inner_folds(spec) else ""
    return Job(spec.text, features, sampler, spec.model.text, spec.reads_table, note)


def cost(data: Prepared) -> int:
    """The relative cost of one fit, for ordering the work and estimating the time left."""
    return math.isqrt(data.info.rows * data.cells) + OVERHEAD


def make_tasks(work: Sequence[Pending], jobs: Mapping[str, Job]) -> list[Task]:
    """One task a fold, the largest first."""
    return [
        Task(item.data.info.name, item.data.staged, item.fold, tuple(jobs[s] for s in item.specs))
        for item in sorted(work, key=lambda item: -cost(item.data) * len(item.specs))
    ]
