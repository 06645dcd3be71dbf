"""Keeps an executor busy and gathers its outcomes on the calling thread."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from queue import Empty, SimpleQueue

from imbbench.runner.evaluation.task import Task
from imbbench.runner.workers.backlog import Backlog
from imbbench.runner.workers.executors import Executor
from imbbench.store.outcome import Outcome

TIMEOUTS_TO_GIVE_UP = 2
IDLE_SECONDS = 0.1

Event = tuple[Task, Outcome] | Exception | None


def dispatch(
    waiting: Backlog,
    executor: Executor,
    timeout: float,
    receive: Callable[[Task, Outcome], None],
    tick: Callable[[], None],
) -> None:
    """Call `receive` with every outcome, and `tick` several times a second."""
    running = 0
    events: SimpleQueue[Event] = SimpleQueue()
    patience = _Patience(timeout)

    def work(task: Task) -> None:
        try:
            for outcome in executor.run(task):
                events.put((task, outcome))
            events.put(None)
        except Exception as error:
            events.put(error)

    while waiting or running:
        while waiting and running < (workers := executor.capacity()):
            task = waiting.take(workers)
            skipped = {outcome.spec: outcome for outcome in patience.exhausted(task)}
            for outcome in skipped.values():
                receive(task, outcome)
            if jobs := tuple(job for job in task.jobs if job.spec not in skipped):
                running += 1
                threading.Thread(target=work, args=(replace(task, jobs=jobs),), daemon=True).start()
        tick()
        try:
            event = events.get(timeout=IDLE_SECONDS)
        except Empty:
            continue
        if isinstance(event, Exception):
            raise event
        if event is None:
            running -= 1
        else:
            patience.count(*event)
            waiting.count(*event)
            receive(*event)


class _Patience:
    """Gives up on a pipeline that times out on a data set more often than it finishes."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._seen: Counter[tuple[str, str, str]] = Counter()

    def count(self, task: Task, outcome: Outcome) -> None:
        self._seen[task.dataset, outcome.spec, outcome.status] += 1

    def exhausted(self, task: Task) -> Iterator[Outcome]:
        for job in task.jobs:
            timeouts = self._seen[task.dataset, job.spec, "timeout"]
            if timeouts >= max(TIMEOUTS_TO_GIVE_UP, self._seen[task.dataset, job.spec, "ok"] + 1):
                note = f"not tried: {timeouts} other folds were stopped after {self._timeout:g} s"
                yield Outcome(job.spec, "timeout", note, limit=self._timeout)
