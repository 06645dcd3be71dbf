"""Runs tasks on Dask. Each Dask thread supervises a worker process, just as a local run does."""

import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, get_worker

from imbbench.errors import InputError, first_line
from imbbench.runner.evaluation.task import Setup, Task
from imbbench.runner.planning.fingerprint import Code, installed
from imbbench.runner.workers.executors import LocalExecutor
from imbbench.runner.workers.process import Stopped, WorkerPool
from imbbench.store.outcome import Outcome

CONNECT_SECONDS = 15
ATTEMPTS = 5


def connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {first_line(error)}") from error


class DaskExecutor:
    """Needs no shared files: data and plugin files travel through the scheduler."""

    def __init__(self, client: Client, setup: Setup, code: Code) -> None:
        self._client, self._setup, self._code = client, setup, code
        self._sent: dict[Path, Any] = {}
        self._lock = threading.Lock()
        self._threads, self._counted_at = 0, -1.0
        self._closed = False
        for address, found in client.run(installed, code.packages()).items():
            _refuse_mismatch(address, code, found)

    def capacity(self) -> int:
        """More than the cluster can run just now, since an adaptive one grows only for a queue."""
        return 2 * self.threads() + 1

    def threads(self) -> int:
        """Follows the cluster as workers join and leave."""
        if time.monotonic() - self._counted_at > 1:
            if self._client.status != "running":
                raise InputError("the Dask scheduler has gone; the same command resumes")
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._threads

    def run(self, task: Task) -> Iterator[Outcome]:
        lost = None
        for _ in range(ATTEMPTS):
            data = self._data(task.data, lost)
            future = self._client.submit(_run, self._setup, self._code, task, data, pure=False)
            try:
                yield from future.result()
                return
            except CancelledError, KilledWorker:
                # The data went with the only worker that held it.
                lost = data
        raise InputError(f"Dask lost the work on {task.dataset} {ATTEMPTS} times")

    def close(self) -> None:
        self._closed = True
        self._sent.clear()
        if self._client.status == "running":
            self._client.run(_leave, self._setup.token, on_error="ignore")

    def _data(self, path: Path, lost: Any) -> Any:
        """Dask copies it to a worker when a task there first needs it, and keeps it there."""
        with self._lock:
            if self._closed:
                raise Stopped
            if self._sent.get(path, lost) is lost:
                # Data needs a worker to go to, and a pending task makes a cluster start one.
                if not self._client.nthreads():
                    self._client.submit(int, pure=False).result()
                (self._sent[path],) = self._client.scatter([path.read_bytes()], hash=False)
            return self._sent[path]


def _refuse_mismatch(address: str, code: Code, found: Code) -> None:
    if difference := code.difference(found):
        raise InputError(f"the Dask worker at {address} differs from this machine: {difference}")


# The rest runs in Dask's worker processes.


@dataclass(frozen=True)
class _Visit:
    pool: WorkerPool
    executor: LocalExecutor


_visits: dict[str, _Visit] = {}
_visits_lock = threading.Lock()


def _run(setup: Setup, code: Code, task: Task, data: bytes) -> list[Outcome]:
    with _visits_lock:
        if setup.token not in _visits:
            _refuse_mismatch(get_worker().address, code, installed(code.packages()))
            _visits[setup.token] = _arrive(setup)
        visit = _visits[setup.token]
        path = visit.pool.folder / task.data.name
        if not path.exists():
            path.with_suffix(".part").write_bytes(data)
            path.with_suffix(".part").replace(path)
    return list(visit.executor.run(replace(task, data=path)))


def _arrive(setup: Setup) -> _Visit:
    pool = WorkerPool()
    files = []
    for file in setup.files:
        folder = pool.folder / file.module
        _write_all(folder, file.sources)
        files.append(replace(file, path=folder / file.path.name))
    return _Visit(pool, LocalExecutor(replace(setup, files=tuple(files)), pool, workers=1))


def _write_all(folder: Path, sources: Mapping[str, bytes]) -> None:
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(source)


def _leave(token: str) -> None:
    with _visits_lock:
        if visit := _visits.pop(token, None):
            visit.pool.close()
