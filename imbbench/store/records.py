"""What the store keeps about a run, and which results a series of runs amounts to."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from imbbench.metrics.info import MetricInfo
from imbbench.store.migration import upgrade_records
from imbbench.store.results import DatasetInfo, HeldOutScore, MethodInfo, PipelineInfo, RunInfo


@dataclass(frozen=True)
class RunRecord:
    """A run asks for every one of its pipelines on every fold of its data sets.

    Attributes:
        fold_ids: By data set.
        pipeline_ids: By spec.
        derived: The key in the `derived` table of each metric that is kept there.
    """

    info: RunInfo
    datasets: Sequence[DatasetInfo]
    fold_ids: Mapping[str, Sequence[int]]
    pipelines: Sequence[PipelineInfo]
    pipeline_ids: Mapping[str, int]
    methods: Sequence[MethodInfo]
    metrics: Sequence[MetricInfo]
    derived: Mapping[str, str]
    held_out: Sequence[HeldOutScore] = ()

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """From parsed JSON."""
        parts: dict[str, Any] = {
            name: [kind(**{k: _frozen(v) for k, v in item.items()}) for item in fields[name]]
            for name, kind in _LISTS.items()
            if name in fields
        }
        parts["info"] = RunInfo(**fields["info"])
        return cls(**fields | parts)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


_LISTS: dict[str, type] = {
    "datasets": DatasetInfo,
    "pipelines": PipelineInfo,
    "methods": MethodInfo,
    "metrics": MetricInfo,
    "held_out": HeldOutScore,
}


def read_records(connection: sqlite3.Connection) -> list[RunRecord]:
    rows = connection.execute("SELECT record FROM runs ORDER BY number")
    records = [json.loads(text) for (text,) in rows]
    upgrade_records(records)
    return list(map(RunRecord.of, records))


def current_cells(records: Sequence[RunRecord]) -> dict[str, dict[str, RunRecord]]:
    """By data set and spec, the run that last asked for it under the last run's protocol.

    Of a data set that has changed, only the runs on its newest version count.
    """
    cells: dict[str, dict[str, RunRecord]] = {}
    folds: dict[str, Sequence[int]] = {}
    for record in records:
        if record.info.protocol != records[-1].info.protocol:
            continue
        asked = dict.fromkeys(record.pipeline_ids, record)
        for name, ids in record.fold_ids.items():
            cells[name] = (cells[name] if folds.get(name) == ids else {}) | asked
            folds[name] = ids
    return cells
