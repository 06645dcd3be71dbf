"""Where tasks run. The local executor is here, and the Dask one in `cluster`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from imbbench.runner.evaluation.task import Setup, Task
from imbbench.runner.workers.process import WorkerPool
from imbbench.runner.workers.supervisor import Supervisor
from imbbench.store.outcome import Outcome


class Executor(Protocol):
    def capacity(self) -> int:
        """How many tasks may run at once just now."""

    def run(self, task: Task) -> Iterator[Outcome]:
        """Blocks while the task runs; called from one thread a task."""


class LocalExecutor:
    """Worker processes on this machine, which stay warm between tasks."""

    def __init__(self, setup: Setup, pool: WorkerPool, workers: int) -> None:
        self.setup, self._pool, self._workers = setup, pool, workers
        self._idle: list[Supervisor] = []

    def capacity(self) -> int:
        return self._workers

    def run(self, task: Task) -> Iterator[Outcome]:
        with self._supervisor() as supervisor:
            yield from supervisor.run(task)

    def objection(self, step: str) -> str:
        with self._supervisor() as supervisor:
            return supervisor.objection(step)

    @contextmanager
    def _supervisor(self) -> Iterator[Supervisor]:
        try:
            supervisor = self._idle.pop()
        except IndexError:
            supervisor = Supervisor(self.setup, self._pool)
        yield supervisor
        self._idle.append(supervisor)
