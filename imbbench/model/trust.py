"""Which classes and functions a model file may name."""

import dataclasses
import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from imbbench.errors import InputError
from imbbench.plugins.loading import FILE_MODULE_PREFIX
from imbbench.plugins.registry import Registry

# Of these, a file may name estimators and plain records, whose constructors only store.
LIBRARIES = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost")
_CORE = ("imbbench.toolkit.", "imbbench.data.", "imbbench.metrics.costs.")
# Besides those, what fitted estimators hold: numbers, and functions of numbers.
_PARTS = (
    "builtins.range",
    "collections.OrderedDict",
    "collections.defaultdict",
    "collections.Counter",
    "imbbench.toolkit.handover.Handover",
    "numpy.dtype",
    "sklearn._loss.",
    "sklearn.calibration.",
    "sklearn.ensemble._hist_gradient_boosting.",
    "sklearn.feature_selection._univariate_selection.",
    "sklearn.feature_selection._mutual_info.",
    "sklearn.metrics._dist_metrics.",
    "sklearn.model_selection._split.",
    "sklearn.neighbors._ball_tree.",
    "sklearn.neighbors._kd_tree.",
    "sklearn.neural_network._stochastic_optimizers.",
    "sklearn.tree._tree.",
    "sklearn.utils._bunch.",
    "xgboost.core.Booster",
    "lightgbm.basic.Booster",
)


@dataclass(frozen=True)
class Trust:
    """All that `packages` define may load: those of plugins, and any that the user named."""

    packages: frozenset[str]

    @classmethod
    def of(cls, registry: Registry, named: Iterable[str] = ()) -> Self:
        beside = (Path(part).parts[0] for file in registry.files.values() for part in file.sources)
        packages = {*registry.packages.values(), *(name.removesuffix(".py") for name in beside)}
        return cls(frozenset(packages - {"imbbench"} | set(named)))

    def require(self, name: str) -> None:
        """Refuse a dotted name unless it is safe. No other than a trusted package is imported."""
        package = name.partition(".")[0]
        is_part = any(
            name == part or (part[-1] == "." and name.startswith(part)) for part in _PARTS
        )
        if package in self.packages or is_part:
            if _defined_as(name):
                return
        elif package in LIBRARIES or name.startswith(_CORE):
            found = _defined_as(name)
            if inspect.isclass(found) and (
                hasattr(found, "get_params") or dataclasses.is_dataclass(found)
            ):
                return
        elif package.startswith(FILE_MODULE_PREFIX):
            file = f"{package.removeprefix(FILE_MODULE_PREFIX)}.py"
            raise InputError(f"it needs the plugin {file}; name that with --plugin")
        else:
            raise InputError(
                f"it needs {name}, which no installed plugin defines. Install the plugin or, if "
                f"you trust both the file and that package, add --trust {package}"
            )
        raise InputError(f"it holds {name}, which is no estimator and could run code")


def _defined_as(name: str) -> Any:
    """What is defined under this very name; None for what a module merely imported."""
    module, _, attribute = name.rpartition(".")
    # These act when they are imported.
    if any(part.startswith(("__", "test", "conftest")) for part in module.split(".")[1:]):
        return None
    try:
        found = getattr(import_module(module), attribute, None)
    except ImportError as error:
        raise InputError(f"it needs {error.name or module}, which is not installed") from error
    return found if getattr(found, "__module__", None) == module else None
