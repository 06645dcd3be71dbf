"""Benchmarks for imbalanced classification."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from imbbench.errors import Adaptation, InputError
from imbbench.plugins.hookspecs import hookimpl
from imbbench.plugins.registry import Registry

if TYPE_CHECKING:
    from imbbench.api.comparing import compare
    from imbbench.api.functions import leaderboard, pipeline, run, study
    from imbbench.api.model import load_model
    from imbbench.api.paper import bibliography, paper, table
    from imbbench.api.plotting import plot
    from imbbench.api.reporting import report
    from imbbench.api.results import Results, load
    from imbbench.data.dataset import Dataset
    from imbbench.model.model import Model

__version__ = "0.1.0"
__all__ = [
    "Adaptation",
    "Dataset",
    "InputError",
    "Model",
    "Registry",
    "Results",
    "bibliography",
    "compare",
    "hookimpl",
    "leaderboard",
    "load",
    "load_model",
    "paper",
    "pipeline",
    "plot",
    "report",
    "run",
    "study",
    "table",
]

# Imported on first use, so that `imbbench list` and plugin hooks never wait for NumPy.
_LAZY = {
    "Model": "imbbench.model.model",
    "load_model": "imbbench.api.model",
    "report": "imbbench.api.reporting",
    "bibliography": "imbbench.api.paper",
    "paper": "imbbench.api.paper",
    "plot": "imbbench.api.plotting",
    "table": "imbbench.api.paper",
    "compare": "imbbench.api.comparing",
    "leaderboard": "imbbench.api.functions",
    "pipeline": "imbbench.api.functions",
    "run": "imbbench.api.functions",
    "study": "imbbench.api.functions",
    "Dataset": "imbbench.data.dataset",
    "load": "imbbench.api.results",
    "Results": "imbbench.api.results",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'imbbench' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
