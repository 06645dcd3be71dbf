"""Watches one worker from outside, so that a hang or a crash costs only the step at fault."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from imbbench.errors import InputError
from imbbench.runner.evaluation.task import Clock, Done, Pause, Setup, Task, Trial
from imbbench.runner.workers.process import Process, Stopped, WorkerPool
from imbbench.store.outcome import Outcome

# For starting, reading the data, importing and compiling, which no pipeline's limit covers.
OFF_CLOCK_SECONDS = 900.0
TRIAL_SECONDS = 5.0
POLL_SECONDS = 0.05
# A step that ends this soon after its limit reports its own timeout, which saves the worker.
GRACE_SECONDS = 0.2
KILLED = -9
# The suspect when a worker dies between steps.
NOBODY = ""


@dataclass(frozen=True)
class _Death:
    """How a worker ended, and the pipelines that needed the step it was in."""

    specs: tuple[str, ...]
    timed_out: bool
    code: int
    log: str

    @property
    def cause(self) -> str:
        if self.code == KILLED:
            return "the worker was killed, most likely for want of memory"
        if self.code < 0:
            return f"the worker crashed: {signal.strsignal(-self.code)}"
        return f"the worker exited with code {self.code}"


class Supervisor:
    """Runs tasks in one worker process, which it replaces whenever it must."""

    def __init__(self, setup: Setup, pool: WorkerPool) -> None:
        self._setup = setup
        self._pool = pool
        self._process: Process | None = None
        self._known_to_crash: set[str] = set()
        self._deadline = math.inf
        self._timed_out = False

    def run(self, task: Task) -> Iterator[Outcome]:
        """One outcome for each of the task's jobs, whatever they do."""
        for outcome in self._outcomes(task):
            if outcome.traceback:
                outcome = replace(outcome, traceback=self._without_folders(outcome.traceback))
            yield outcome

    def _without_folders(self, traceback: str) -> str:
        """Name files as they are imported, since sites and stores get passed on."""
        roots = {*filter(None, sys.path), *(str(file.path.parent) for file in self._setup.files)}
        for root in sorted(roots, key=len, reverse=True):
            traceback = traceback.replace(f'File "{root}{os.sep}', 'File "')
        return traceback

    def _outcomes(self, task: Task) -> Iterator[Outcome]:
        waiting = {job.spec: job for job in task.jobs}
        excused: set[str] = set()
        while waiting:
            request = replace(task, jobs=tuple(waiting.values()))
            death = None
            for message in self._exchange(request, self._setup.timeout):
                if isinstance(message, Outcome):
                    del waiting[message.spec]
                    excused.discard(NOBODY)
                    yield message
                elif isinstance(message, _Death):
                    death = message
            if death:
                for outcome in self._blame(death, excused):
                    del waiting[outcome.spec]
                    yield outcome

    def objection(self, step: str) -> str:
        *_, last = self._exchange(Trial(step), TRIAL_SECONDS)
        return last.answer if isinstance(last, Done) else ""

    def close(self) -> None:
        if self._process:
            self._pool.release(self._process)
        self._process = None

    def _blame(self, death: _Death, excused: set[str]) -> list[Outcome]:
        if death.timed_out and death.specs:
            return [Outcome.timed_out(spec, self._setup.timeout, death.log) for spec in death.specs]
        # A worker may die of what an earlier step did to it, or of another process's hunger,
        # so a first death is tried again in a fresh one.
        suspects = set(death.specs) or {NOBODY}
        known = suspects <= self._known_to_crash and death.code != KILLED
        if not known and not suspects <= excused:
            excused |= suspects
            return []
        if not death.specs:
            detail = death.log.strip().rpartition("\n")[2]
            raise InputError(f"no fit could start: {death.cause}. {detail}".strip())
        self._known_to_crash |= suspects
        return [Outcome(spec, "failed", death.cause, death.log) for spec in death.specs]

    def _exchange(self, request: Task | Trial, limit: float) -> Iterator[Outcome | Done | _Death]:
        """The worker's answers to a request, which end with `Done` or its death."""
        if self._process is None:
            self._process = self._pool.take()
            threading.Thread(target=self._watch, args=(self._process,), daemon=True).start()
            self._process.send(self._setup)
        process = self._process
        self._timed_out = False
        self._allow(OFF_CLOCK_SECONDS)
        process.send(request)
        specs = yield from self._listen(process, limit)
        self._deadline = math.inf
        if self._pool.closed:
            raise Stopped
        if specs is not None:
            yield _Death(specs, self._timed_out, *process.post_mortem())
        if specs is not None or self._timed_out:
            self.close()

    def _listen(
        self, process: Process, limit: float
    ) -> Generator[Outcome | Done, None, tuple[str, ...] | None]:
        """Relay results and keep the deadline. If the worker dies, return who was running."""
        specs: tuple[str, ...] = ()
        left = 0.0
        while (message := process.receive()) is not None:
            if isinstance(message, Clock) and not self._timed_out:
                specs = message.specs
                self._allow(limit - message.spent + GRACE_SECONDS)
            elif isinstance(message, Pause):
                if message.begun:
                    left = self._deadline - time.monotonic()
                self._allow(OFF_CLOCK_SECONDS if message.begun else left)
            elif isinstance(message, Outcome):
                specs = tuple(spec for spec in specs if spec != message.spec)
                self._allow(OFF_CLOCK_SECONDS)
                yield message
            elif isinstance(message, Done):
                yield message
                return None
        return specs

    def _allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def _watch(self, process: Process) -> None:
        while not process.has_exited():
            if time.monotonic() > self._deadline and self._process is process:
                self._timed_out = True
                process.dump_stack()
                break
            time.sleep(POLL_SECONDS)
        # Also after a crash: a child that it left would keep the pipe open.
        process.kill()
