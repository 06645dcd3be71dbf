"""What a user asks a run to do, from the command line or from Python."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from imbbench.data.table import TableOptions
from imbbench.errors import InputError, unknown
from imbbench.metrics.info import DEFAULT_METRIC

DEFAULT_OUT = Path("imbbench-results")
DEFAULT_TIMEOUT = 3600.0
OFFICIAL = "official"
MAX_FOLDS = MAX_REPEATS = 1000
_CHOICES = {
    "grid": ("default", "full"),
    "scale": ("standard", "minmax", "none"),
    "copies": ("auto", "together", "free"),
}
_LIST_FLAGS = {
    "datasets": "dataset",
    "exclude": "exclude",
    "data": "data",
    "pipelines": "pipeline",
    "features": "features",
    "samplers": "sampler",
    "classifiers": "classifier",
    "plugins": "plugin",
}
# These change where and how fast a run goes, not what it finds.
_NOT_REPEATED = ("table", "jobs", "scheduler", "retry_failed")


@dataclass(frozen=True)
class Request:
    """The fields are the flags of `imbbench run`, in the plural where a flag repeats.

    Attributes:
        data: Files or DataFrames, all read as `table` says.
        plugins: Files, or modules or other objects that have the hook.
        scheduler: A Dask scheduler's address, or a `distributed.Client`.
    """

    suite: str | Path | None = None
    datasets: Sequence[str] = ()
    exclude: Sequence[str] = ()
    data: Sequence[Any] = ()
    table: TableOptions = TableOptions()  # noqa: RUF009
    pipelines: Sequence[str] = ()
    features: Sequence[str] = ()
    samplers: Sequence[str] = ()
    classifiers: Sequence[str] = ()
    grid: str = "default"
    folds: int | str = 5
    repeats: int | None = None
    seed: int = 0
    scale: str = "standard"
    copies: str = "auto"
    metric: str = DEFAULT_METRIC
    cost: str | None = None
    plugins: Sequence[Any] = ()
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    scheduler: Any = None
    retry_failed: bool = False
    with_published: bool = False
    out: Path = DEFAULT_OUT

    @classmethod
    def of(cls, **options: Any) -> Request:
        """From flat, loosely typed options: one item may stand for a list, None for a default."""
        of_table = {field.name: field.default for field in fields(TableOptions)}
        known = [field.name for field in fields(cls) if field.name != "table"] + list(of_table)
        for name in options.keys() - set(known):
            raise unknown("option", name, known)
        given = {name: value for name, value in options.items() if value is not None}
        table = {
            name: _table_value(given.pop(name), default)
            for name, default in of_table.items()
            if name in given
        }
        given |= {name: listed(given[name]) for name in given.keys() & _LIST_FLAGS}
        request = cls(table=TableOptions(**table), **given)
        folds = str(request.folds)
        return replace(
            request, out=Path(request.out), folds=int(folds) if folds.isdecimal() else folds
        )

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(f"--{name}", str(getattr(self, name)), choices)
        folds = str(self.folds)
        if folds != OFFICIAL and not (folds.isdecimal() and 2 <= int(folds) <= MAX_FOLDS):
            raise InputError(f"--folds takes 2 to {MAX_FOLDS}, or {OFFICIAL}, not {folds}")
        if self.repeats is not None and not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"--repeats takes 1 to {MAX_REPEATS}, not {self.repeats}")
        if self.seed < 0:
            raise InputError(f"--seed cannot be negative, as {self.seed} is")
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise InputError(f"-j takes a positive number of workers, not {self.jobs}")
        if not self.timeout > 0:
            raise InputError(f"--timeout takes a positive number of seconds, not {self.timeout}")
        if self.table != TableOptions() and not self.data:
            raise InputError(f"{_flags(self.table)[0]} describes your own table: give --data FILE")

    def protocol(self, repeats: int) -> dict[str, Any]:
        """What must be equal for results to be ranked together."""
        asked = {name: getattr(self, name) for name in ("folds", "seed", "scale", "copies")}
        return {**asked, "repeats": repeats, "time_folds": "forward"}

    def command(self) -> str:
        """The command line that repeats this run."""
        return shlex.join(["imbbench", "run", *_flags(self.table), *_flags(self)])


def listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _table_value(value: Any, default: Any) -> Any:
    if isinstance(default, tuple):
        return tuple(map(str, listed(value)))
    return value if isinstance(default, bool) else str(value)


def _flags(options: Request | TableOptions) -> list[str]:
    words = []
    for field in fields(options):
        value = getattr(options, field.name)
        if field.name in _NOT_REPEATED or (not isinstance(value, tuple) and value == field.default):
            continue
        if isinstance(value, bool):
            words.append(f"--{'' if value else 'no-'}{field.name.replace('_', '-')}")
            continue
        for item in listed(value):
            typed = isinstance(item, str | int | float | os.PathLike)
            shown = str(item) if typed else f"<{type(item).__name__}>"
            words += [f"--{_LIST_FLAGS.get(field.name, field.name)}", shown]
    return words
