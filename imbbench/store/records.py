"""What the store keeps about a run, and which results a series of runs amounts to."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from imbbench.metrics.info import MetricInfo
from imbbench.store.results import DatasetInfo, MethodInfo, PipelineInfo, RunInfo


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

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> RunRecord:
        fields = json.loads(text)
        fields["info"] = RunInfo(**fields["info"])
        for name, kind in _LISTS.items():
            fields[name] = [
                kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in item.items()})
                for item in fields[name]
            ]
        return cls(**fields)


_LISTS: dict[str, type] = {
    "datasets": DatasetInfo,
    "pipelines": PipelineInfo,
    "methods": MethodInfo,
    "metrics": MetricInfo,
}


def read_records(connection: sqlite3.Connection) -> list[RunRecord]:
    rows = connection.execute("SELECT record FROM runs ORDER BY number")
    return [RunRecord.from_json(text) for (text,) in rows]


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
