"""What a user asks a run to do, from the command line or from Python."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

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
    "split": ("auto", "shuffled"),
}
_LIST_FLAGS = {
    "datasets": "dataset",
    "exclude": "exclude",
    "data": "data",
    "pipelines": "pipeline",
    "features": "features",
    "samplers": "sampler",
    "classifiers": "classifier",
    "sweeps": "sweep",
    "plugins": "plugin",
}
# These change where and how fast a run goes, not what it finds.
_NOT_REPEATED = ("table", "jobs", "scheduler", "retry_failed")
_TIME_RULES = ("gap", "window", "horizon")


@dataclass(frozen=True)
class Request:
    """The fields are the flags of `imbbench run`, in the plural where a flag repeats.

    Attributes:
        data: Files or DataFrames, all read as `table` says.
        test: A file or DataFrame to score the winner on, read as the one table is.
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
    sweeps: Sequence[str] = ()
    baseline: str | None = None
    grid: str = "default"
    split: str = "auto"
    gap: str | None = None
    window: str | None = None
    horizon: str | None = None
    test: Any = None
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
    def of(cls, **options: Any) -> Self:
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
        given |= {name: str(given[name]) for name in given.keys() & {"cost", *_TIME_RULES}}
        request = cls(table=TableOptions(**table), **given)
        folds = str(request.folds)
        return replace(
            request, out=Path(request.out), folds=int(folds) if folds.isdecimal() else folds
        )

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(f"--{name}", str(getattr(self, name)), choices)
        folds, least = str(self.folds), 1 if self.horizon else 2
        if folds != OFFICIAL and not (folds.isdecimal() and least <= int(folds) <= MAX_FOLDS):
            raise InputError(
                f"--folds takes 2 to {MAX_FOLDS}, {OFFICIAL}, or 1 with --horizon, not {folds}"
            )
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
        if self.split == "shuffled" and self.table.time:
            raise InputError("--time makes folds go forward, so it cannot go with --split shuffled")
        if self.baseline and self.table.baseline_column:
            raise InputError("a run has one baseline: give --baseline or --baseline-column")

    def protocol(self, repeats: int) -> dict[str, Any]:
        """What must be equal for results to be ranked together."""
        asked = {name: getattr(self, name) for name in ("folds", "seed", "scale", "copies")}
        unusual = {name: value for name, value in _given(self) if name in ("split", *_TIME_RULES)}
        return {**asked, "repeats": repeats, "time_folds": "forward", **unusual}

    def options(self) -> dict[str, Any]:
        """The keywords that repeat this run, less those left at their defaults."""
        return dict((*_given(self.table), *_given(self)))

    def command(self) -> str:
        """The command line that repeats this run."""
        return shlex.join(["imbbench", "run", *_flags(self.table), *_flags(self)])


def listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _table_value(value: Any, default: Any) -> Any:
    if isinstance(default, tuple):
        return tuple(map(str, listed(value)))
    return value if isinstance(default, bool) else str(value)


def _given(options: Request | TableOptions) -> Iterator[tuple[str, Any]]:
    for field in fields(options):
        value = getattr(options, field.name)
        # Types first, since a DataFrame cannot be compared with a default.
        usual = type(value) is type(field.default) and value == field.default
        if not usual and field.name not in _NOT_REPEATED:
            yield field.name, value


def _flags(options: Request | TableOptions) -> list[str]:
    words = []
    for name, value in _given(options):
        flag = _LIST_FLAGS.get(name, name).replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{'' if value else 'no-'}{flag}")
            continue
        for item in listed(value):
            typed = isinstance(item, str | int | float | os.PathLike)
            words += [f"--{flag}", str(item) if typed else f"<{type(item).__name__}>"]
    return words
