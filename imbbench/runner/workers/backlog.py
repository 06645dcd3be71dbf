"""The work that no worker has yet, handed out so that all of them finish together."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from imbbench.runner.evaluation.task import Job, Task
from imbbench.store.outcome import Outcome

# A task is at most one of so many equal parts of a worker's share of what is left.
PARTS = 2


class Backlog:
    """Gives whole folds while much is left, and then ever smaller parts, the slowest first.

    This is guided self-scheduling (Polychronopoulos and Kuck 1987), on the times measured so far.

    Args:
        tasks: The largest first.
        cost: The relative cost of one fit on each data set.
    """

    def __init__(self, tasks: Sequence[Task], cost: Mapping[str, int]) -> None:
        self._waiting = deque((task, _sharing(task.jobs)) for task in tasks)
        self._cost = cost
        self._left: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._seconds: dict[str, float] = {}
        for task in tasks:
            self._left.update({job.spec: cost[task.dataset] for job in task.jobs})

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def count(self, task: Task, outcome: Outcome) -> None:
        seconds = outcome.metrics.get("fit_seconds") or outcome.limit or 0.0
        self._done[outcome.spec] += self._cost[task.dataset]
        self._seconds[outcome.spec] = self._seconds.get(outcome.spec, 0.0) + seconds

    def take(self, workers: int) -> Task:
        rates = self._rates()

        def seconds(task: Task, jobs: Sequence[Job]) -> float:
            return self._cost[task.dataset] * sum(rates[job.spec] for job in jobs)

        front = islice(self._waiting, PARTS * workers)
        slowest = [max(seconds(task, group) for group in groups) for task, groups in front]
        at = slowest.index(max(slowest))
        task, groups = self._waiting[at]
        room = sum(rates[spec] * cost for spec, cost in self._left.items()) / (PARTS * workers)
        taken: list[Job] = []
        rest = []
        for group in sorted(groups, key=lambda group: -seconds(task, group)):
            needed = seconds(task, group)
            if taken and workers > 1 and needed > room:
                rest.append(group)
            else:
                taken += group
                room -= needed
        if rest:
            self._waiting[at] = task, rest
        else:
            del self._waiting[at]
        self._left.subtract({job.spec: self._cost[task.dataset] for job in taken})
        chosen = {job.spec for job in taken}
        return replace(task, jobs=tuple(job for job in task.jobs if job.spec in chosen))

    def _rates(self) -> dict[str, float]:
        """Seconds for a unit of cost. A pipeline that has yet to finish counts as the slowest."""
        known = {spec: seconds / self._done[spec] for spec, seconds in self._seconds.items()}
        unknown = 2 * max(known.values(), default=0.0) or 1.0
        return {spec: known.get(spec, unknown) for spec in self._left}


def _sharing(jobs: Sequence[Job]) -> list[list[Job]]:
    """Jobs that share a feature step or a sampler stay together."""
    groups: dict[str, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.features or (*job.samplers, job.spec)[0], []).append(job)
    return list(groups.values())
