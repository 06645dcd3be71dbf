"""What a worker keeps between tasks: its steps, and the clock that it reports."""

import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

import sklearn
from numba.core import event

from imbbench.errors import first_line
from imbbench.plugins.loading import load_registry
from imbbench.runner.evaluation.task import Clock, Pause, Setup
from imbbench.spec.parse import parse_any_step
from imbbench.spec.steps import Step


class WorkerState(event.Listener):
    """Imports and numba's compilation are paid once, so they count towards no pipeline."""

    def __init__(self, setup: Setup, send: Callable[[object], None]) -> None:
        self.setup = setup
        self._send = send
        self._steps: dict[str, Step] = {}
        self._validated: set[str] = set()
        self._pauses = 0
        self._paused_at = self._paused_for = 0.0
        event.register("numba:compiler_lock", self)
        self._registry = load_registry(setup.files)
        for name, pickled in setup.methods.items():
            try:
                self._registry.methods[name] = pickle.loads(pickled)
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
            finally:
                self.on_end()
            self._steps[text] = step
        return self._steps[text]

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
