"""Methods that misbehave, each in one way."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.naive_bayes import GaussianNB

import imbbench


def hang():
    """Spins in C without releasing the interpreter, so no Python handler can stop it."""
    if "ROGUE_LOG" in os.environ:
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        with Path(os.environ["ROGUE_LOG"]).open("a") as file:
            file.write(f"{os.getpid()} {child.pid}\n")
    re.match(r"(a+)+$", "a" * 80 + "b")


def fail_until_mended():
    if not Path(os.environ["ROGUE_MENDED"]).exists():
        raise RuntimeError("not mended")


def chatter():
    print("rogue chatter" * 20_000)
    print("rogue chatter", file=sys.stderr)
    os.write(1, b"rogue chatter")
    sys.stdin.read()


def compile_slowly():
    import numba
    from numba.extending import overload

    def stub():
        pass

    overload(stub)(lambda: (time.sleep(3), lambda: 1)[1])
    numba.njit(lambda: stub())()


ACTS = {
    "hangs": hang,
    "segfaults": lambda: ctypes.string_at(0),
    "exits": lambda: os._exit(3),
    "quits": lambda: sys.exit(0),
    "starves": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "raises": lambda: 1 / 0,
    "flaky": fail_until_mended,
    "prints": chatter,
    "dawdles": lambda: time.sleep(1.2),
    "compiles": compile_slowly,
}
RESAMPLINGS = {
    "loses_minority": lambda X, y: (X[y == 0], y[y == 0]),
    "loses_column": lambda X, y: (X[:, 1:], y),
    "loses_label": lambda X, y: (X, y[1:]),
    "makes_nan": lambda X, y: (X * np.nan, y),
    "relabels": lambda X, y: (X, y + 1),
    "returns_nothing": lambda X, y: None,
}
SCORINGS = {
    "short_scores": lambda p: p[1:],
    "nan_scores": lambda p: p * np.nan,
    "flipped_scores": lambda p: p[:, ::-1],
    "percent_scores": lambda p: 100 * p,
}


class Model:
    def __init__(self, act=lambda: None, scoring=lambda p: p):
        self.act, self.scoring = act, scoring

    def fit(self, X, y):
        self.act()
        self.model = GaussianNB().fit(X, y)
        return self

    def predict_proba(self, X):
        return self.scoring(self.model.predict_proba(X))

    def predict(self, X):
        return self.model.predict(X)


class Backwards(Model):
    """Honest, but lists the positive class first."""

    classes_ = (1, 0)

    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::-1]


class Sampler:
    def __init__(self, act=lambda: None, resampling=lambda X, y: (X, y)):
        self.act, self.resampling = act, resampling

    def fit_resample(self, X, y):
        self.act()
        return self.resampling(X, y)


class Vandal(Model):
    """Wrecks whatever it is handed, in any role."""

    def fit(self, X, y):
        super().fit(X, y)
        X[:], y[:] = 0, 0
        return self

    def predict_proba(self, X):
        scores = super().predict_proba(X)
        X[:] = 0
        return scores

    def fit_resample(self, X, y):
        kept = X.copy(), y.copy()
        X[:], y[:] = 0, 0
        return kept

    def fit_transform(self, X, y):
        return self.fit_resample(X, y)[0]

    def transform(self, X):
        return self.fit_resample(X, np.zeros(1))[0]


class DropsRows:
    def fit_transform(self, X, y):
        return X[1:]

    def transform(self, X):
        return X


@imbbench.hookimpl
def imbbench_register(registry):
    for name, act in ACTS.items():
        registry.classifier(name, partial(Model, act))
        registry.sampler(f"sampler_{name}", partial(Sampler, act))
    for name, resampling in RESAMPLINGS.items():
        registry.sampler(name, partial(Sampler, resampling=resampling))
    for name, scoring in SCORINGS.items():
        registry.classifier(name, partial(Model, scoring=scoring))
    registry.classifier("backwards", Backwards)
    registry.classifier("a_vandal", Vandal)
    registry.sampler("a_vandal_sampler", Vandal)
    registry.features("a_vandal_features", Vandal)
    registry.features("drops_rows", DropsRows)
