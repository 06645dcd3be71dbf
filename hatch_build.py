"""Keeps an installed `xgboost`, whose files `xgboost-cpu` would overwrite.

A requirement cannot say "either of these", so the choice is made when pip builds the wheel.
"""

import sysconfig
from importlib.metadata import distributions
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KeepXGBoost(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip hides the environment's packages from `sys.path` while it builds, but not its folders.
        if any(distributions(name="xgboost", path=[sysconfig.get_path("platlib")])):
            required = self.metadata.core.dependencies
            required[:] = [line.replace("xgboost-cpu", "xgboost") for line in required]
