"""Caches parsed steps and times fits in one worker process."""

import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

import sklearn
from numba.core import event

from imbbench.errors import first_line
from imbbench.plugins.entries import MetricEntry
from imbbench.plugins.loading import load_registry
from imbbench.runner.evaluation.task import Clock, Pause, Setup
from imbbench.spec.build import Context, build_step
from imbbench.spec.parse import parse_any_step
from imbbench.spec.steps import Step
from imbbench.toolkit.fitting import wants_context


class WorkerState(event.Listener):
    """Caches parsed steps and times fits in one worker process.

    Imports and numba's compilation are paid once, so they count towards no pipeline's time.
    """

    def __init__(self, setup: Setup, send: Callable[[object], None]) -> None:
        self.setup = setup
        self._send = send
        self._steps: dict[str, Step] = {}
        self._wants_context: dict[str, bool] = {}
        self._validated: set[str] = set()
        self._pauses = 0
        self._paused_at = self._paused_for = 0.0
        event.register("numba:compiler_lock", self)
        self._registry = load_registry(setup.files)
        for name, pickled in setup.methods.items():
            try:
                entry = pickle.loads(pickled)
                if isinstance(entry, MetricEntry):
                    self._registry.metrics[entry.name] = entry
                else:
                    self._registry.methods[entry.name] = entry
            except Exception as error:
                self._registry.broken_plugins[name] = first_line(error)

    def step(self, text: str) -> Step:
        if text not in self._steps:
            self.on_start()
            try:
                with warnings.catch_warnings(action="ignore"):
                    step = parse_any_step(text, self._registry)
                    for nested in step.walk():
                        for package in nested.method.requires:
                            import_module(package)
                        if nested.members:
                            import_module("imbbench.toolkit.pipeline")
            finally:
                self.on_end()
            self._steps[text] = step
        return self._steps[text]

    def wants_context(self, text: str) -> bool:
        """Whether the step reads its rows' context. One that cannot be built fails later."""
        if text not in self._wants_context:
            try:
                self._wants_context[text] = wants_context(build_step(self.step(text), Context(0)))
            except Exception:
                return False
        return self._wants_context[text]

    @contextmanager
    def validating_once(self, text: str) -> Iterator[None]:
        """scikit-learn need not check again the parameters of a step that has worked."""
        with sklearn.config_context(skip_parameter_validation=text in self._validated):
            yield
        self._validated.add(text)

    def start_clock(self, specs: tuple[str, ...], spent: float) -> Callable[[], float]:
        """Announce a step. The returned function gives its seconds so far."""
        self._send(Clock(specs, spent))
        start = time.perf_counter() - self._paused_for
        return lambda: time.perf_counter() - self._paused_for - start

    def on_start(self, _: object = None) -> None:
        self._pauses += 1
        if self._pauses == 1:
            self._paused_at = time.perf_counter()
            self._send(Pause(begun=True))

    def on_end(self, _: object = None) -> None:
        self._pauses -= 1
        if self._pauses == 0:
            self._send(Pause(begun=False))
            self._paused_for += time.perf_counter() - self._paused_at
