"""The messages between the process that plans a run and those that fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.plugins.loading import PluginFile
from imbbench.spec.spelling import split_chain

if TYPE_CHECKING:
    from imbbench.metrics.costs import Costs


@dataclass(frozen=True)
class Setup:
    """What a worker is told once.

    Attributes:
        methods: Pickles of the methods and metrics that came from objects in memory. A worker
            finds all others as the planner did, through installed plugins and `files`.
    """

    token: str
    files: tuple[PluginFile, ...]
    methods: Mapping[str, bytes] = field(repr=False)
    scale: str
    timeout: float
    costs: Costs | None = None


@dataclass(frozen=True)
class Job:
    """A pipeline as the texts of its steps; empty where it has no such step.

    Attributes:
        sampler: One sampler, or a chain such as `smote+enn`.
        raw_input: The spec's `reads_table`.
    """

    spec: str
    features: str
    sampler: str
    model: str
    raw_input: bool = False
    note: str = ""

    @property
    def samplers(self) -> tuple[str, ...]:
        return split_chain(self.sampler)


@dataclass(frozen=True)
class Task:
    """Some pipelines on one fold. `fold` is its position in the staged file `data`."""

    dataset: str
    data: Path
    fold: int
    jobs: tuple[Job, ...]


@dataclass(frozen=True)
class Trial:
    """A step to fit on a toy table, to learn whether it accepts its parameters."""

    step: str


@dataclass(frozen=True)
class Clock:
    """A step that these pipelines need has begun, and they had spent so long before it."""

    specs: tuple[str, ...]
    spent: float


@dataclass(frozen=True)
class Pause:
    """Importing or compiling, which is on no pipeline's clock, has begun or ended."""

    begun: bool


@dataclass(frozen=True)
class Done:
    """The request is finished; `answer` is a trial's objection, if it has one."""

    answer: str = ""
