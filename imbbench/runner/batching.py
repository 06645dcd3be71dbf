"""Cuts pending work into tasks, longest first."""

import math
from collections.abc import Mapping, Sequence

from imbbench.runner.evaluation.task import Job, Task
from imbbench.runner.planning.describe import samples_before_inner_folds
from imbbench.runner.planning.plan import Pending
from imbbench.runner.planning.prepare import Prepared
from imbbench.spec.steps import Spec

TASKS_PER_WORKER = 4
LARGE_CELLS = 200_000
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


def make_tasks(work: Sequence[Pending], jobs: Mapping[str, Job], workers: int) -> list[Task]:
    """One task a fold, unless that would leave workers idle behind a few long ones."""
    total = sum(cost(item.data) * len(item.specs) for item in work)
    tasks = []
    for item in work:
        share = cost(item.data) * len(item.specs) / total
        parts = math.ceil(share * workers * TASKS_PER_WORKER) if workers > 1 else 1
        if item.data.cells < LARGE_CELLS and len(work) >= workers:
            parts = 1
        for part in _divide([jobs[spec] for spec in item.specs], parts):
            task = Task(item.data.info.name, item.data.staged, item.fold, part)
            tasks.append((cost(item.data) * len(part), task))
    return [task for _, task in sorted(tasks, key=lambda pair: -pair[0])]


def _divide(jobs: Sequence[Job], parts: int) -> list[tuple[Job, ...]]:
    """Jobs that share a feature step or a sampler stay together."""
    sharing: dict[str, list[Job]] = {}
    for job in jobs:
        sharing.setdefault(job.features or (*job.samplers, job.spec)[0], []).append(job)
    bins: list[list[Job]] = [[] for _ in range(min(parts, len(sharing)))]
    for group in sorted(sharing.values(), key=len, reverse=True):
        min(bins, key=len).extend(group)
    return [tuple(jobs) for jobs in bins]
