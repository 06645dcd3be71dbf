"""Methods that write what they are given to the file named by SPY_LOG."""

import json
import os
import time

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB

import imbbench


def log(who, **facts):
    with open(os.environ["SPY_LOG"], "a") as file:  # noqa: PTH123
        file.write(json.dumps({"who": who, "pid": os.getpid(), **facts}) + "\n")


class Features(BaseEstimator):
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit_transform(self, X, y):
        log("features", seed=self.random_state, first=X[:, 0].tolist())
        return X

    def transform(self, X):
        return X


class Sampler(BaseEstimator):
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit_resample(self, X, y):
        log("sampler", seed=self.random_state, first=X[:, 0].tolist())
        return X, y


class Model(ClassifierMixin, BaseEstimator):
    def __init__(self, tag=0, pause=0.0, random_state=None):
        self.tag = tag
        self.pause = pause
        self.random_state = random_state

    def fit(self, X, y):
        log("model", seed=self.random_state, tag=self.tag, first=X[:, 0].tolist())
        time.sleep(self.pause)
        self.model_ = GaussianNB(var_smoothing=0.01 * (1 + self.tag)).fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(X)

    def predict(self, X):
        return self.model_.predict(X)


class Threads(Model):
    def fit(self, X, y):
        import numba
        import threadpoolctl
        import torch
        import xgboost  # noqa: F401

        pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
        log("threads", counts=[*pools, numba.get_num_threads(), torch.get_num_threads()])
        return super().fit(X, y)


class Unseeded:
    """Has no `get_params`, and draws from NumPy's global generator."""

    def fit_resample(self, X, y):
        return X + np.random.normal(size=X.shape), y


@imbbench.hookimpl
def imbbench_register(registry):
    registry.features("spy_features", Features)
    registry.sampler("spy_sampler", Sampler)
    registry.sampler("unseeded", Unseeded)
    registry.classifier("spy", Model)
    registry.classifier("threads", Threads)
